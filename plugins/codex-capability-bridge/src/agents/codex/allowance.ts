import type { Allowance } from '../../tasks/result.ts';
import { allowanceOf } from '../allowance.ts';
import { isoTime } from '../failures.ts';
import type { RateLimits } from './protocol.ts';

/** Single models and the image tool have limits of their own, under other ids. */
export function allowanceIn({
  limitId,
  primary,
  secondary,
}: RateLimits = {}): Allowance | undefined {
  if (limitId && limitId !== 'codex') return undefined;
  const windows = [primary, secondary].flatMap((window) =>
    window
      ? {
          usedPercent: Math.round(window.usedPercent),
          windowMinutes: window.windowDurationMins ?? undefined,
          resetsAt: isoTime(window.resetsAt),
        }
      : [],
  );
  return allowanceOf(windows);
}
