// How a task ended, and what that calls for.

import { AGENTS } from '../../agents/registry.ts';
import { BridgeError, toBridgeError, type Warning } from '../../base/errors.ts';
import {
  type Action,
  advise,
  guideModel,
  inTurn,
  type Next,
  option,
  settling,
  waitOrCancel,
} from '../../base/next.ts';
import { AGENT_NAMES, type AgentName } from '../../base/product.ts';
import { listSome } from '../../base/text.ts';
import { repositoryAround } from '../../git/repository.ts';
import { callerFor } from '../../kinds/request.ts';
import { isAtHand } from '../../plan/review.ts';
import type { Plan } from '../../plan/shape.ts';
import { CANCELLED, HOST_GONE, type Host } from '../../rpc/mcp-server.ts';
import type { Ending } from '../../tasks/events.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult, Violation } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';

function howToGoOn({ taskId, threadId, agent, changedFiles, branch }: TaskResult): Next {
  const goOn =
    threadId && agent
      ? advise`go on with ${{ action: 'continue', agent, threadId }}`
      : 'run the task again';
  if (!changedFiles?.length) return advise`If it is still wanted, ${goOn}.`;
  const takeBack = settling(taskId, branch ? 'discard' : 'undo');
  return advise`Look at the changed files, then ${goOn}, or take them back with ${takeBack}.`;
}

export function cancellation(soFar: TaskResult): Ending {
  return { status: 'cancelled', next: howToGoOn(soFar) };
}

export function interruption(
  soFar: TaskResult,
  phase: string | undefined,
  message: string,
): Ending {
  return {
    status: 'interrupted',
    failure: { kind: 'crashed', message, phase },
    next: howToGoOn(soFar),
  };
}

function scopeViolation(violations: Violation[], taskId?: string): BridgeError {
  const left = violations.filter(({ reverted }) => !reverted).map(({ path }) => path);
  return new BridgeError(
    'scope_violation',
    `Files outside the grant were changed: ${listSome(violations.map(({ path }) => path))}.`,
    left.length > 0
      ? advise`Look at ${listSome(left)}: the bridge could not tell who wrote them, and left them. ${settling(taskId, 'undo')} can undo the task.`
      : advise`They were restored, and the displaced bytes are at "savedAt". If the task needs them, add them to ${option('writablePaths')}.`,
    { phase: 'measure' },
  );
}

/** `fault` is why the task's work stopped early, if it did. A violation outranks it. */
export function endingOf(soFar: TaskResult, phase: string | undefined, fault: unknown): Ending {
  const { violations = [], taskId } = soFar;
  const cause = violations.length > 0 ? scopeViolation(violations, taskId) : fault;
  if (!cause) return { status: 'completed' };
  if (cause === CANCELLED) return cancellation(soFar);
  if (cause === HOST_GONE)
    return interruption(soFar, phase, 'The bridge was shut down before the task had finished.');
  const { failure, next } = toBridgeError(cause);
  return { status: 'failed', failure: { ...failure, phase: failure.phase ?? phase }, next };
}

/** What the caller should know before it trusts a finished task. */
export function closingWarnings(plan: Plan, soFar: TaskResult, fault: unknown): Warning[] {
  const { changedFiles, declined = [], violations = [], grant } = soFar;
  const warnings: Warning[] = [];
  const wasToWrite = !!grant?.writablePaths.length && !plan.terms.wantsImage;
  if (!fault && wasToWrite && changedFiles?.length === 0) {
    const message = 'This was a write task, and it changed no file, whatever the answer says.';
    warnings.push({ code: 'no_changes', message });
  }
  if (declined.length > 0) {
    const orNetwork =
      plan.terms.mayGetNetwork && !grant?.network ? advise` or give ${option('network')}` : '';
    const usual = advise`To allow it, widen ${option('writablePaths')}${orNetwork}.`;
    warnings.push({
      code: 'declined',
      message: 'What "declined" lists was refused, so the work may be incomplete.',
      next: AGENTS[plan.agent].adviseOnDeclined?.(declined, usual) ?? usual,
    });
  }
  if (violations.length > 0 && fault instanceof BridgeError)
    warnings.push({ code: fault.kind, message: fault.message });
  return warnings;
}

/** The record's next step, with what its present state adds. */
export function nextStepOf(store: Store, record: TaskRecord): Next {
  const { taskId, worktreeId, result } = record;
  if (result.status === 'running' && result.questions?.length)
    return advise`It has asked something, and works on meanwhile. Answer each with ${{ action: 'steer', taskId }} and ${option('questionId')}, if only to leave the choice to it. Until then, each wait returns at once.`;
  if (result.status === 'running') return inTurn('It is still running.', waitOrCancel(taskId));
  if (!worktreeId || result.settled) return record.next ?? '';
  const folder = store.worktreeFile(worktreeId, 'tree');
  const diff: Action = { action: 'diff', taskId };
  return inTurn(
    record.next,
    advise`The work is isolated in ${folder}. See it with ${diff}, then apply or discard it with ${settling(taskId, 'apply', 'discard')}.`,
  );
}

/** At a usage limit. Only the user can decide to spend the other agent's. */
export async function otherAgentsWay(
  { agent, terms, kinds, groupId, cwd }: Plan,
  host: Host,
): Promise<Next | false> {
  const other = AGENT_NAMES.find((name) => name !== agent) as AgentName;
  const isServed = host.isTerminal || terms.settings.agents.includes(other);
  const isPlainWork =
    !groupId &&
    !terms.wantsImage &&
    !kinds.some(({ name }) => name === 'review') &&
    !!repositoryAround(cwd);
  if (!isPlainWork || !(await isAtHand(other, callerFor(terms.settings, host)))) return false;
  if (!isServed)
    return `Or the user can have ${AGENTS[other].label} go on from here, in a terminal: codex-bridge run TASK --agent ${other} --from ${terms.taskId}`;
  const buildOn: Action = { action: 'build-on', agent: other, taskIds: [terms.taskId] };
  return advise`Or ${AGENTS[other].label} can go on from here, with ${buildOn} and the same contract. ${guideModel('Do that only if the user agrees.')}`;
}
