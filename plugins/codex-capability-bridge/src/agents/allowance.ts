import type { Allowance, AllowanceWindow } from '../tasks/result.ts';

export function allowanceOf(windows: AllowanceWindow[]): Allowance | undefined {
  const fullest = windows.toSorted((one, other) => other.usedPercent - one.usedPercent)[0];
  return fullest && { ...fullest, windows };
}

export function describeAllowance({ windows }: Allowance): string {
  const parts = windows.map(({ usedPercent, windowMinutes, resetsAt }) => {
    const span = windowMinutes ? ` of ${Math.round(windowMinutes / 60)} hours` : '';
    return `${usedPercent}% of the window${span} is used${resetsAt ? `, until ${resetsAt}` : ''}.`;
  });
  return parts.join(' ');
}
