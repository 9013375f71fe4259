// Small things that several views show.

import type { TaskSummary } from '../../jobs/query/list.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { withoutWorktree } from '../../tools/wording/facts.ts';
import { localTime, withLocalTimes } from '../../tools/wording/times.ts';
import { type Child, el, taskLink, withProps } from './dom.ts';

const TONES: Record<string, string> = {
  running: 'busy',
  asking: 'attention',
  'to apply': 'ready',
  'partly applied': 'ready',
  fixed: 'good',
  clean: 'good',
  open: 'bad',
  stalled: 'bad',
  unavailable: 'bad',
  disputed: 'attention',
  completed: 'good',
  applied: 'good',
  'applied earlier': 'good',
  winner: 'good',
  failed: 'bad',
  interrupted: 'bad',
};
const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

export function badge(state: string): HTMLElement {
  return el('span', `badge ${TONES[state] ?? 'plain'}`, state);
}

export function nameOf({ label, title }: TaskSummary): string {
  return label ?? title;
}

export function pathFrom(cwd: string, given: string): string {
  const path = withoutWorktree(given);
  const isBelow = path.startsWith(`${cwd}/`) || path.startsWith(`${cwd}\\`);
  return isBelow && cwd ? path.slice(cwd.length + 1) : path;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function lineCounts({ added, removed }: { added: number; removed: number }): Child {
  if (added + removed === 0) return undefined;
  return el('span', 'counts', el('b', 'good', `+${added}`), ' ', el('b', 'bad', `−${removed}`));
}

export function sizeOfChange(stat: TaskResult['diffStat']): Child {
  return !!stat?.files && el('span', '', counted(stat.files, 'file'), ' ', lineCounts(stat));
}

export function verdict(hasPassed: boolean | undefined): Child {
  if (hasPassed === undefined) return undefined;
  return hasPassed ? el('span', 'good', '✓ passed') : el('span', 'bad', '✗ failed');
}

function ageOf(iso: string): string {
  const ms = Date.now() - Date.parse(iso);
  const unit = UNITS.find(([, size]) => ms >= size);
  return unit ? `${Math.floor(ms / unit[1])} ${unit[0]} ago` : 'just now';
}

export function age(iso: string): HTMLElement {
  return withProps(el('time', '', ageOf(iso)), { dateTime: iso, title: localTime(iso) });
}

export function refreshAges(): void {
  for (const time of document.querySelectorAll('time')) time.textContent = ageOf(time.dateTime);
}

/** A race's cards have numbers, so its attempts are called by those. */
const attemptNumbers = new Map<string, string | undefined>();

export function learnAttempts(tasks: TaskSummary[]): void {
  for (const { taskId, raceId, label } of tasks)
    if (raceId) attemptNumbers.set(taskId, label?.match(/#(\d)$/)?.[1]);
}

function namedTask(words: string): Child {
  const [noun = '', taskId = ''] = words.split(' ');
  const number = attemptNumbers.get(taskId);
  if (!number) return [`${noun} `, taskLink(taskId, 'mono', taskId)];
  return taskLink(taskId, '', `${noun === 'task' ? 'attempt' : 'Attempt'} ${number}`);
}

/** The bridge's own sentences, with each task that they name as a link. */
export function sentence(text: string): Child {
  const parts = withLocalTimes(text).split(/\b((?:[Tt]ask|Attempt|Race) [0-9a-f]{12})\b/);
  return parts.map((part, index) => (index % 2 === 1 ? namedTask(part) : part));
}

export function notice(tone: string, ...lines: Child[]): HTMLElement {
  const shown = lines.filter(Boolean).map((line) => el('p', '', line));
  return el('div', `notice ${tone}`, shown);
}

export function warningsOf({ warnings = [] }: Pick<Outcome, 'warnings'>): Child {
  return warnings.map(({ message }) => notice('attention', sentence(message)));
}

export function failureOf({ failure, next }: Pick<Outcome, 'failure' | 'next'>): Child {
  if (!failure) return undefined;
  return notice('bad', el('strong', '', sentence(failure.message)), next && sentence(next));
}

export function factList(facts: [name: string, value: Child][]): HTMLElement {
  const given = facts.filter(([, value]) => value);
  return el(
    'dl',
    'facts',
    given.map(([name, value]) => [el('dt', '', name), el('dd', '', value)]),
  );
}

export function emptyPage(title: string, ...children: Child[]): HTMLElement {
  return el('div', 'empty', el('h1', '', title), children);
}
