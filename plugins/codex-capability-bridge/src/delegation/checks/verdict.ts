import { isAbsolute } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { ASK_USER, advise, inTurn, type Next, option, settling } from '../../base/next.ts';
import { listSome } from '../../base/text.ts';
import type { Access } from '../../workspace/access.ts';
import { placeToOpen, type Refusal } from './refusals.ts';
import type { CheckRound, CheckRun } from './run.ts';

const WITHOUT_SANDBOX = 'The user can name this check in config.json with "sandbox": false.';

interface Explanation {
  reason: string;
  next: Next;
}

function explainWrites(refusals: Refusal[], { cwd }: Access): Explanation {
  const places = refusals.flatMap((refusal) =>
    refusal.what === 'write' ? placeToOpen(refusal, cwd) : [],
  );
  const quoted = (paths: string[]): string =>
    listSome([...new Set(paths)].map((path) => `"${path}"`));
  const inside = places.filter((path) => !isAbsolute(path));
  const outside = places.filter(isAbsolute);
  return {
    reason: `It tried to write outside the grant: ${quoted(places)}.`,
    next: inTurn(
      inside.length > 0 &&
        advise`Add ${quoted(inside)} to ${option('writablePaths')}, or to ${option('scratchPaths')} if that is only a build's output, and continue the thread.`,
      outside.length > 0 &&
        advise`${ASK_USER} add ${quoted(outside)} to "scratchPaths" in the bridge's config.json, unless the check should not write there.`,
    ),
  };
}

function explain({ refusals, limitation }: CheckRound, access: Access): Explanation | undefined {
  const [first] = refusals;
  switch (first?.what) {
    case undefined:
      return undefined;
    case 'write':
      return explainWrites(refusals, access);
    case 'hidden':
      return {
        reason: `It reads ${first.path} in the user's own folder, and so cannot test the work in the worktree.`,
        next: advise`Make it use paths relative to its folder, or run the task without ${option('isolate')}.`,
      };
    case 'socket':
      return { reason: 'The sandbox refused it a Unix socket.', next: WITHOUT_SANDBOX };
    case 'network':
      return {
        reason: 'It needs the network, which the task does not have.',
        next: advise`Install what it needs beforehand, or give ${option('network')} and continue the thread.`,
      };
    case 'loopback':
      return {
        reason: `This may be the sandbox and not the code: checks got no loopback and no pipes to child processes here, because ${limitation}.`,
        next: 'Run the check yourself to judge the code, or remove that cause.',
      };
  }
}

/** Whether no edit could cure the failure, so that a repair round would be wasted. */
export function isBeyondRepair({ refusals }: CheckRound): boolean {
  return refusals.length > 0;
}

export function checkFailure(
  round: CheckRound,
  { plan, terms }: CheckRun,
): BridgeError | undefined {
  const failed = round.results.filter(({ passed }) => !passed);
  if (failed.length === 0) return undefined;
  const names = failed.map(
    ({ command, exitCode }) => `${command.join(' ')} (exit code ${exitCode})`,
  );
  const explained = explain(round, terms.access);
  const takeBack = settling(terms.taskId, plan.isolation ? 'discard' : 'undo');
  const needsService = failed.some(
    ({ output, sandboxed }) =>
      sandboxed !== false && /ECONNREFUSED|connection refused/i.test(output),
  );
  const usual = inTurn(
    advise`Read the output in "checks", then continue the thread with the same checks, or take the work back with ${takeBack}.`,
    needsService &&
      !terms.access.network &&
      `The sandbox hides this machine's own servers. ${WITHOUT_SANDBOX}`,
  );
  const message = `Failed: ${listSome(names, 5)}. ${explained?.reason ?? ''}`.trim();
  return new BridgeError('check_failed', message, explained?.next ?? usual, { phase: 'checks' });
}
