// Asks of a failed check whether the work is at fault, or the tree as the task found it, or the bridge's copy of that.

import { BridgeError } from '../../base/errors.ts';
import { isFailure } from '../../base/failure-lines.ts';
import { linkStats } from '../../base/files.ts';
import { advise, inTurn, option, settling } from '../../base/next.ts';
import { pacedFilter } from '../../base/pace.ts';
import { relocated } from '../../base/paths.ts';
import { oneLine } from '../../base/text.ts';
import { Tree } from '../../base/tree.ts';
import { listContents } from '../../checkout/contents.ts';
import { compose, invert } from '../../patch/patch.ts';
import { isConfined } from '../../plan/checks.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { readBase } from '../../work/base.ts';
import { type IsolatedWork, readIsolatedWork } from '../../work/worktree-state.ts';
import type { WorkSoFar } from '../work.ts';
import { rerunOf } from './judge.ts';
import type { CheckOutcome } from './outcome.ts';
import { type CheckRun, quietly, runChecks, type Sweep } from './run.ts';
import type { Site } from './site.ts';

/** What the checks do with none of the work. */
export interface Untouched {
  outcomes: CheckOutcome[];
  /** By the check's place in the list: the first error that it has in the worktree, and not in the user's folder. */
  faultsOfCopy: Map<number, string>;
}

function hasFailure(outcomes: CheckOutcome[]): boolean {
  return outcomes.some(({ result }) => !result.passed);
}

function firstDifferingError(inCopy: string, inFolder: string): string {
  const shared = new Set(inFolder.split('\n'));
  const own = inCopy.split('\n').filter((line) => line.trim() && !shared.has(line));
  return oneLine(own.find(isFailure) ?? own.at(-1) ?? 'It prints no error.', 300);
}

async function hasUserEdited({ source, baseline }: IsolatedWork, run: CheckRun): Promise<boolean> {
  const tree = new Tree(source);
  const { files, folders } = await listContents(source, { excluded: run.store.home });
  const since =
    linkStats(run.store.worktreeFile(run.worktreeId as string, 'tree'))?.ctimeMs ??
    baseline?.takenAt ??
    0;
  const isNewer = (path: string): boolean => (linkStats(tree.absolute(path))?.ctimeMs ?? 0) > since;
  return (await pacedFilter([...files, ...folders], isNewer)).length > 0;
}

/** The user's own folder, with nothing in it to write. */
function usersFolder({ access }: CheckRun, { source, root }: IsolatedWork): Site {
  const scratch = access.scratch && { ...access.scratch, paths: [] };
  const cwd = relocated(access.cwd, root, source);
  return { access: { ...access, cwd, reach: undefined, writable: [], scratch } };
}

/** What the checks do in a copy that equals the user's folder, where the worktree can be made one. */
async function withoutBase(
  run: CheckRun,
  work: WorkSoFar,
  untouched: CheckOutcome[],
  sweep: Sweep,
): Promise<CheckOutcome[] | undefined> {
  // A follow-up finds the work of earlier turns, which may be what fails.
  if (run.worktreeId !== run.id) return undefined;
  const { laid = [], head } = readBase(run.store, run.id) ?? {};
  // A branch is meant to lack the user's own files.
  if (head) return undefined;
  if (laid.length === 0) return untouched;
  run.control.report('Running the checks without the work that it stands on');
  const { outcomes } = await rerunOf(run, work, sweep)(invert(compose([laid, work.own])));
  return outcomes;
}

async function faultsOfCopy(
  run: CheckRun,
  work: WorkSoFar,
  untouched: CheckOutcome[],
  sweep: Sweep,
): Promise<Map<number, string>> {
  const faults = new Map<number, string>();
  const worktree = run.worktreeId && readIsolatedWork(run.store, run.worktreeId);
  const wasConfined = untouched.every(({ result }) => result.sandboxed !== false);
  if (!worktree || !hasFailure(untouched) || !wasConfined || (await hasUserEdited(worktree, run)))
    return faults;
  const outcomes = (await withoutBase(run, work, untouched, sweep)) ?? [];
  if (!hasFailure(outcomes)) return faults;
  run.control.report("Running the checks in the user's own folder, read-only");
  const inFolder = await runChecks(quietly(run), usersFolder(run, worktree)).finally(sweep);
  for (const [index, { result }] of outcomes.entries()) {
    const usual = inFolder.outcomes[index]?.result;
    if (!result.passed && usual?.passed)
      faults.set(index, firstDifferingError(result.output, usual.output));
  }
  return faults;
}

/** `failed` is a round with `work`. A check with no sandbox has real effects, and is not run for this. */
export async function tryUntouched(
  run: CheckRun,
  work: WorkSoFar,
  failed: CheckOutcome[],
  sweep: Sweep,
): Promise<Untouched | undefined> {
  let outcomes = failed;
  if (work.own.length > 0) {
    if (!run.checks.every(isConfined)) return undefined;
    run.control.report('Running the checks on the untouched tree');
    ({ outcomes } = await rerunOf(run, work, sweep)(invert(work.own)));
  }
  return { outcomes, faultsOfCopy: await faultsOfCopy(run, work, outcomes, sweep) };
}

export function withFailedBefore(
  results: CheckResult[],
  { outcomes, faultsOfCopy }: Untouched,
): CheckResult[] {
  return results.map((result, index) =>
    result.passed
      ? result
      : { ...result, failedBefore: !outcomes[index]?.result.passed && !faultsOfCopy.has(index) },
  );
}

/** The failure to report, where the copy is at fault for every check that has failed. */
export function failureOfCopy(
  run: CheckRun,
  results: CheckResult[],
  { faultsOfCopy }: Untouched,
): BridgeError | undefined {
  const failed = [...results.entries()].filter(([, { passed }]) => !passed);
  const [first] = failed;
  if (!first || !failed.every(([index]) => faultsOfCopy.has(index))) return undefined;
  const [index, { command }] = first;
  return new BridgeError(
    'check_failed',
    `${command.join(' ')} passes in the user's folder, and fails in the bridge's copy of it even with no change. The fault is the bridge's, so the work is unproven. The first differing error: ${faultsOfCopy.get(index)}`,
    inTurn(
      advise`Run the task without ${option('isolate')}, or give ${option('setup')} the commands that make what the copy lacks.`,
      advise`Or ${settling(run.id, 'apply')} this work, and run the check in the user's folder.`,
    ),
    { phase: 'checks' },
  );
}
