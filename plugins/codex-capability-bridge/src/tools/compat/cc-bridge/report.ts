import type { AgentName } from '../../../base/product.ts';
import { listSome } from '../../../base/text.ts';
import type { Caller } from '../../../kinds/request.ts';
import { describeChanges, fit } from '../../compat-settings/foreign.ts';
import type { Outcome } from '../../tool.ts';

const DIRECTIONS = { codex: 'Claude → Codex', claude: 'Codex → Claude' };

interface ReportTerms {
  agent: AgentName;
  /** The start of the task, masked. */
  title?: string;
  maxChars: number;
}

function advice(outcome: Outcome): string {
  const { status, taskId, agent, branch, changedFiles, settled } = outcome;
  if (status === 'running') return `Call ${agent}_handoff_result with the handoff_id ${taskId}.`;
  if (status !== 'completed') return outcome.next || 'Run the task again.';
  const command = (name: string): string => `"codex-bridge ${name} ${taskId}"`;
  if (branch) {
    return `Your folder is unchanged. See the work with "codex-bridge show ${taskId} --diff", then run ${command('apply')} or ${command('discard')}, or call settle_bridge_task.`;
  }
  if (changedFiles?.length && !settled)
    return `Review the changed files. ${command('undo')} takes them back.`;
  return 'Read the answer. To follow up, call again with continue_session=true.';
}

function facts(outcome: Outcome, { agent, title }: ReportTerms): string {
  const { status, failure, taskId, usage, checks = [], warnings = [], durationMs = 0 } = outcome;
  const violations = outcome.violations?.map(
    ({ path, reverted }) => `${path} (${reverted ? 'restored' : 'left'})`,
  );
  const lines: [label: string, value: string | false | undefined][] = [
    ['Direction', DIRECTIONS[outcome.agent ?? agent]],
    ['Project', outcome.cwd],
    ['Task', title],
    ['Outcome', failure ? `${status} (${failure.kind}). ${failure.message}` : status],
    [
      'Changed files',
      taskId ? describeChanges(outcome.changedFiles) : 'none, as nothing was started',
    ],
    ['Outside the grant', listSome(violations ?? [])],
    ['Changed by others meanwhile', listSome(outcome.concurrentChanges ?? [])],
    ['Checks', listSome(checks.map(({ id, passed }) => `${id} ${passed ? 'passed' : 'failed'}`))],
    ['Declined', listSome(outcome.declined ?? [], 5)],
    ['Branch', outcome.branch],
    ...warnings.map(({ message }): [string, string] => ['Warning', message]),
    ['Task id', taskId],
    ['Session', outcome.threadId],
    ['Tokens', usage && `${usage.inputTokens} in, ${usage.outputTokens} out`],
    ['Next step', advice(outcome)],
    ['Duration', `${(durationMs / 1000).toFixed(1)} s`],
  ];
  return lines.flatMap(([label, value]) => (value ? `${label}: ${value}` : [])).join('\n');
}

/** The facts and then the answer, in at most `maxChars`. The answer keeps a third of them, however long the facts. */
export function report(outcome: Outcome, terms: ReportTerms, caller?: Caller): string {
  const { answer, taskId } = outcome;
  const { maxChars } = terms;
  const head = facts(outcome, terms);
  if (!answer) return fit(head, maxChars);
  const whole = `${head}\n\nAnswer:\n${answer}`;
  if (whole.length <= maxChars) return whole;
  const file = taskId && caller?.store.taskFile(taskId, 'answer');
  const heading = `\n\nAnswer${file && file.length < maxChars / 3 ? ` (whole in ${file})` : ''}:\n`;
  const body =
    heading +
    fit(answer, Math.max(maxChars - head.length - heading.length, Math.floor(maxChars / 3)));
  return fit(head, maxChars - body.length) + body;
}
