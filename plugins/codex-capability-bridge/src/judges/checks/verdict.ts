import { PIPES_BLOCKED } from '../../agents/check-sandbox.ts';
import { BridgeError } from '../../base/errors.ts';
import { ASK_USER, advise, inTurn, type Next, option, settling } from '../../base/next.ts';
import { listSome } from '../../base/text.ts';
import { describeDenials } from './denied-reads.ts';
import { type CheckRound, failuresOf, refusalsOf, suspectsOf } from './outcome.ts';
import type { CheckRun } from './run.ts';
import { explainWrites, WITHOUT_SANDBOX } from './write-advice.ts';

/** Wrong code gives these too, so the failure keeps its repair rounds. */
const NOT_LOADED = /ImportError|ModuleNotFoundError|unknown location|cannot find (module|package)/i;

interface Explanation {
  reason: string;
  next: Next;
}

function explain(round: CheckRound, { access, mayGetNetwork }: CheckRun): Explanation | undefined {
  const refusals = refusalsOf(round);
  const [first] = refusals;
  switch (first?.what) {
    case undefined:
      return undefined;
    case 'write':
      return explainWrites(
        refusals.filter((refusal) => refusal.what === 'write'),
        access.cwd,
      );
    case 'hidden':
      return {
        reason: `It reads ${first.path} in the user's own folder, which is hidden from it, and so cannot test the work in the worktree.`,
        next: advise`Make it use paths relative to its folder, or run the task without ${option('isolate')}.`,
      };
    case 'program':
      return {
        reason: `It starts ${first.program}, which cannot run in the sandbox.`,
        next: inTurn(
          first.program === 'Watchman' && 'For jest, add "--watchman=false".',
          WITHOUT_SANDBOX,
        ),
      };
    case 'socket':
      return { reason: 'The sandbox refused it a Unix socket.', next: WITHOUT_SANDBOX };
    case 'pipes':
      return { reason: PIPES_BLOCKED.reason, next: `${WITHOUT_SANDBOX} ${PIPES_BLOCKED.cure}` };
    case 'network':
      return {
        reason: 'It needs the network, which the task does not have.',
        next: mayGetNetwork
          ? advise`Install what it needs beforehand, or give ${option('network')} and continue the thread.`
          : advise`${ASK_USER} install what it needs, then continue the thread.`,
      };
    case 'loopback':
      return {
        reason: `This may be the sandbox and not the code: checks got no loopback and no pipes to child processes here, because ${round.limitation}.`,
        next: 'Run the check yourself to judge the code, or remove that cause.',
      };
  }
}

/** A guess from the output, so it never cancels the first repair round. */
export function seemsBeyondRepair(round: CheckRound): boolean {
  return refusalsOf(round).length > 0;
}

/** Names the hiding where it could be the cause, and the output does not prove that. */
function suspectHiding(round: CheckRound, usual: Next): Explanation | undefined {
  const { hidden = [] } = round;
  const couldNotLoad = failuresOf(round).some(
    ({ output, sandboxed }) => sandboxed !== false && NOT_LOADED.test(output),
  );
  if (hidden.length === 0 || !couldNotLoad) return undefined;
  return {
    reason: `It could not load a module, and the user's own ${listSome(hidden, 5)} was hidden from it.`,
    next: inTurn(
      usual,
      advise`If it loads from there, as an editable install outside the project does, run the task without ${option('isolate')}.`,
    ),
  };
}

function suspectDenials(round: CheckRound, usual: Next): Explanation | undefined {
  const suspects = suspectsOf(round);
  if (suspects.length === 0) return undefined;
  const cure =
    'If the check needs that, the user can narrow the rule, or commit a file that is no secret.';
  return { reason: describeDenials(suspects), next: inTurn(usual, `${cure} ${WITHOUT_SANDBOX}`) };
}

export function afterFailedCheck({ id, access, worktreeId }: CheckRun): Next {
  const { writable, isSandboxed } = access;
  if (writable.length === 0 && isSandboxed && !worktreeId)
    return advise`Read the output in "checks". This task could only read: a fix needs ${option('writablePaths')}.`;
  const takeBack = settling(id, worktreeId ? 'discard' : 'undo');
  return advise`Read the output in "checks", then continue the thread, or take the work back with ${takeBack}.`;
}

export function checkFailure(round: CheckRound, run: CheckRun): BridgeError | undefined {
  const { access } = run;
  const failed = failuresOf(round);
  if (failed.length === 0) return undefined;
  const names = failed.map(
    ({ command, exitCode }) => `${command.join(' ')} (exit code ${exitCode})`,
  );
  const needsService = failed.some(
    ({ output, sandboxed }) =>
      sandboxed !== false && /ECONNREFUSED|connection refused/i.test(output),
  );
  const usual = inTurn(
    afterFailedCheck(run),
    needsService &&
      process.platform === 'linux' &&
      !access.network &&
      `The sandbox hides this machine's own servers. ${WITHOUT_SANDBOX}`,
  );
  const explained =
    suspectDenials(round, usual) ?? explain(round, run) ?? suspectHiding(round, usual);
  const message = `Failed: ${listSome(names, 5)}. ${explained?.reason ?? ''}`.trim();
  return new BridgeError('check_failed', message, explained?.next ?? usual, { phase: 'checks' });
}
