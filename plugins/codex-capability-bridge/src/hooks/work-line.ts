// One line on a task's work, for the person who must decide on it.

import { counted, oneLine } from '../base/text.ts';
import { currentRecord } from '../jobs/current-record.ts';
import { diffStatOf } from '../patch/diff.ts';
import { membersOf, shownMember } from '../tasks/group.ts';
import type { TaskResult } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { linesChanged } from '../tools/wording/facts.ts';
import { Work } from '../work/work.ts';

const NAME_CHARS = 50;

function verdictsOf({
  status,
  failure,
  checks,
  passedWithOriginals,
  review,
}: TaskResult): (string | false | undefined)[] {
  const passed = checks?.filter((check) => check.passed).length;
  const ofChecks =
    passed === checks?.length
      ? 'checks passed'
      : `checks FAILED (${passed} of ${checks?.length} passed)`;
  return [
    status !== 'completed' &&
      failure?.kind !== 'check_failed' &&
      [status.toUpperCase(), failure?.kind].filter(Boolean).join(': '),
    checks?.length ? ofChecks : 'no checks',
    passedWithOriginals === false && 'but FAILED with the original tests',
    review && `review ${review.verdict}`,
  ];
}

/** It speaks of all turns that settle together, and of a race's winner. */
export async function workLine(store: Store, taskId: string): Promise<string> {
  const named = await currentRecord(store, taskId);
  const work = new Work(store, store.read(shownMember(named.result) ?? taskId));
  const { result } = work.turns.at(-1) ?? work.record;
  const { title, result: first } = work.turns[0] ?? work.record;
  const attempt = membersOf(named.result).find((each) => each.taskId === work.record.taskId);
  const label = attempt ? named.result.label : (result.label ?? first.label);
  const name = `“${oneLine(label ?? title, NAME_CHARS)}”${attempt ? `, attempt ${attempt.number}` : ''}`;
  if (result.findings && !result.review)
    return `${name}: ${counted(result.findings.length, 'finding')}`;
  const changes = (await work.content()).changes.filter(({ reason }) => !reason);
  const size =
    changes.length > 0
      ? `${counted(changes.length, 'file')}, ${linesChanged(await diffStatOf(changes, work.blobs))}`
      : 'no changes';
  const base = first.from?.length && `on top of ${counted(first.from.length, 'other task')}`;
  const hasWork = changes.length > 0 || result.status !== 'completed' || result.checks;
  return `${name}: ${[size, base, ...(hasWork ? verdictsOf(result) : [])].filter(Boolean).join(', ')}`;
}
