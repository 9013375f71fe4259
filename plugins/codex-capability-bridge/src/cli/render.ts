import type { Diagnosis } from '../agents/diagnosis.ts';
import type { FailureKind } from '../base/errors.ts';
import { oneLine, paragraphs } from '../base/text.ts';
import type { Match } from '../catalog/lookup.ts';
import type { TaskSummary } from '../delegation/query/list.ts';
import type { Artifact, CheckResult, Finding } from '../tasks/result.ts';
import type { Outcome } from '../tools/tool.ts';
import { formatSize } from '../workspace/png/format.ts';

export const EXIT_CANCELLED = 130;
const EXIT_CODES: Partial<Record<FailureKind, number>> = {
  invalid_request: 2,
  not_found: 2,
  policy_denied: 3,
  approval_required: 3,
  agent_unavailable: 4,
  auth: 4,
  rate_limited: 5,
  project_busy: 5,
  timeout: 124,
};

export function exitCodeOf({ status, failure }: Outcome): number {
  if (failure) return EXIT_CODES[failure.kind] ?? 1;
  return status === 'cancelled' ? EXIT_CANCELLED : 0;
}

export function renderDiagnoses(checks: Diagnosis[]): string {
  const width = Math.max(14, ...checks.map(({ name }) => name.length + 1));
  const lines = checks.map(
    ({ name, status, detail, fix }) =>
      `${status.padEnd(5)} ${name.padEnd(width)} ${detail}${fix ? `\n${' '.repeat(width + 7)}Fix: ${fix}` : ''}`,
  );
  return lines.join('\n');
}

function section<T>(
  title: string,
  items: T[] | undefined,
  line: (item: T) => string,
): string | undefined {
  if (!items?.length) return undefined;
  return [`${title}:`, ...items.map((item) => `  ${line(item).replaceAll('\n', '\n    ')}`)].join(
    '\n',
  );
}

function matchLine({ id, description, reason }: Match): string {
  return `${id}\n  ${oneLine(description, 200)}${reason ? `\n  Cannot run. ${reason}` : ''}`;
}

function taskLine({ taskId, settled, status, createdAt, agent, title }: TaskSummary): string {
  const state = (settled ?? status).padEnd(11);
  return [taskId, state, `${createdAt.slice(0, 16)}Z`, agent?.padEnd(6), oneLine(title, 60)].join(
    '  ',
  );
}

function findingLine({ severity, title, file, line, located, detail }: Finding): string {
  const place = file
    ? ` (${file}${line ? `:${line}` : ''})${located ? '' : ', which does not exist'}`
    : '';
  return `[${severity}] ${title}${place}\n${detail}`;
}

export function pathWithSize({ path, width, height, transparent }: Artifact): string {
  if (!width || !height) return path;
  return `${path} (${formatSize({ width, height })}${transparent ? ', transparent' : ''})`;
}

function artifactLine(artifact: Artifact): string {
  const { previousSavedAt, originalSavedAt } = artifact;
  const lines = [
    pathWithSize(artifact),
    originalSavedAt && `The original is saved at ${originalSavedAt}`,
    previousSavedAt && `The file that was there is saved at ${previousSavedAt}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function checkLine({ passed, command, output }: CheckResult): string {
  return passed
    ? `passed ${command.join(' ')}`
    : `FAILED ${command.join(' ')}\n${output.trimEnd()}`;
}

/** The answer and what was measured, for stdout. */
export function renderBody(outcome: Outcome): string {
  const {
    answer,
    findings,
    changedFiles,
    artifacts,
    checks,
    violations,
    declined,
    concurrentChanges,
    plan,
  } = outcome;
  const matches = outcome.matches as Match[] | undefined;
  const tasks = outcome.tasks as TaskSummary[] | undefined;
  if (matches) return matches.map(matchLine).join('\n') || 'Nothing matches.';
  if (tasks) return tasks.map(taskLine).join('\n') || 'This project has no tasks.';
  return paragraphs([
    answer?.trimEnd(),
    plan && JSON.stringify(plan, null, 2),
    section('Findings', findings, findingLine),
    section('Changed files', changedFiles, ({ change, path }) => `${change.padEnd(8)} ${path}`),
    section('Artifacts', artifacts, artifactLine),
    section('Checks', checks, checkLine),
    section(
      'Violations',
      violations,
      ({ path, reverted }) => `${path} (${reverted ? 'reverted' : 'left as it is'})`,
    ),
    section('Approved', outcome.approved, String),
    section('Declined', declined, String),
    section('Changed by others meanwhile', concurrentChanges, String),
  ]);
}

/** The verdict, the warnings and the next step, for stderr. */
export function renderStatus(outcome: Outcome): string {
  const {
    status,
    settled,
    taskId,
    threadId,
    model,
    durationMs,
    failure,
    warnings = [],
    lastActivity,
    next,
  } = outcome;
  const facts = [
    taskId && `task ${taskId}`,
    threadId && `thread ${threadId}`,
    model,
    durationMs && `${(durationMs / 1000).toFixed(1)} s`,
    settled,
  ];
  return [
    ...warnings.map(({ message }) => `Warning: ${message}`),
    taskId
      ? `${status}: ${facts.filter(Boolean).join(', ')}`
      : status === 'cancelled' && 'cancelled',
    lastActivity && `Last activity: ${lastActivity.what}`,
    failure && `Error (${failure.kind}): ${failure.message}`,
    next && `Next: ${next}`,
  ]
    .filter(Boolean)
    .join('\n');
}
