import type { Diagnosis } from '../agents/diagnosis.ts';
import type { FailureKind } from '../base/errors.ts';
import { oneLine, paragraphs } from '../base/text.ts';
import type { Match } from '../catalog/lookup.ts';
import type { TaskSummary } from '../jobs/query/list.ts';
import type { Artifact, CheckResult, Finding } from '../tasks/result.ts';
import type { Outcome } from '../tools/tool.ts';
import { pathWithSize } from '../tools/wording/artifacts.ts';
import { type Colour, type Look, printableJson } from '../tools/wording/printable.ts';
import { withLocalTimes } from '../tools/wording/times.ts';
import { revealerFor } from '../tools/wording/unseen.ts';
import { wrap } from './layout.ts';
import { renderAttempts } from './race-view.ts';
import { renderTasks } from './task-list.ts';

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

const DIAGNOSIS_COLOURS: Record<string, Colour> = { ok: 'green', warn: 'yellow', fail: 'red' };
const CHANGE_COLOURS = { added: 'green', modified: 'yellow', deleted: 'red' } as const;
const SEVERITY_COLOURS = { critical: 'red', high: 'red', medium: 'yellow', low: 'bold' } as const;
const DIFF_COLOURS: Record<string, Colour> = { '+': 'green', '-': 'red', '@': 'cyan' };

export function exitCodeOf({ status, failure }: Outcome): number {
  if (failure) return EXIT_CODES[failure.kind] ?? 1;
  return status === 'cancelled' ? EXIT_CANCELLED : 0;
}

export function renderDiagnoses(checks: Diagnosis[], { isTerminal, columns, paint }: Look): string {
  const width = Math.max(14, ...checks.map(({ name }) => name.length + 1));
  const shaped = (text: string, lead: string): string =>
    wrap(isTerminal ? withLocalTimes(text) : text, columns, lead);
  const lines = checks.flatMap(({ name, status, detail, fix }) => {
    const lead = `${status.padEnd(5)} ${name.padEnd(width)} `;
    const line = shaped(detail, lead).replace(status, paint(DIAGNOSIS_COLOURS[status], status));
    return fix ? [line, shaped(`Fix: ${fix}`, ' '.repeat(lead.length))] : [line];
  });
  return lines.join('\n');
}

function renderFileDiff(diff: string, { paint }: Look): string[] {
  const lines = diff.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  const headerEnd = firstHunk < 0 ? lines.length : firstHunk;
  const reveal = revealerFor(lines.slice(headerEnd).filter((line) => /^[ +-]/.test(line)));
  return lines.map((line, index) =>
    paint(index < headerEnd ? 'bold' : DIFF_COLOURS[line.charAt(0)], reveal(line)),
  );
}

/** For a terminal. It makes the diff printable, and loses none of it. */
export function renderDiff(diff: string, look: Look): string {
  const files = diff.split(/(?<=\n)(?=diff --git )/);
  return files.flatMap((file) => renderFileDiff(file, look)).join('\n');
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

function matchLine({ id, description, reason }: Match, { columns, paint }: Look): string {
  const lines = [
    paint('bold', id),
    wrap(oneLine(description, 200), columns, '  '),
    reason && paint('yellow', wrap(`Cannot run. ${reason}`, columns, '  ')),
  ];
  return lines.filter(Boolean).join('\n');
}

function findingLine(finding: Finding, { columns, paint }: Look): string {
  const { severity, title, file, line, located, detail, code, state = 'open', by = [] } = finding;
  const notes = [state !== 'open' && state, by.length > 1 && 'from both'].filter(Boolean);
  const place = file
    ? ` (${file}${line ? `:${line}` : ''})${located ? '' : ', which does not exist'}`
    : '';
  const heading = wrap(
    `[${severity}] ${title}${place}${notes.map((note) => `, ${note}`).join('')}`,
    columns - 4,
  );
  const quoted = code?.trim() ? `> ${code.trim()}\n` : '';
  return `${paint(SEVERITY_COLOURS[severity], heading)}\n${quoted}${wrap(detail, columns - 4)}`;
}

function artifactLine(artifact: Artifact, all: Artifact[] = []): string {
  const { previousSavedAt, originalSavedAt } = artifact;
  const isLastOfPicture =
    all.findLast((each) => each.originalSavedAt === originalSavedAt) === artifact;
  const lines = [
    pathWithSize(artifact),
    originalSavedAt && isLastOfPicture && `The original is saved at ${originalSavedAt}`,
    previousSavedAt && `The file that was there is saved at ${previousSavedAt}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function checkLine(
  { passed, command, output }: CheckResult,
  { paint }: Look,
  passedWithOriginals?: boolean,
): string {
  if (passed && passedWithOriginals === false)
    return paint('red', `passed ${command.join(' ')}, with changed tests`);
  if (passed) return paint('green', `passed ${command.join(' ')}`);
  return `${paint('red', `FAILED ${command.join(' ')}`)}\n${output.trimEnd()}`;
}

/** The answer and what was measured, for stdout. */
export function renderBody(outcome: Outcome, look: Look): string {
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
  if (matches)
    return matches.map((match) => matchLine(match, look)).join('\n') || 'Nothing matches.';
  if (tasks) return renderTasks(tasks, look);
  return paragraphs([
    answer?.trimEnd(),
    plan && printableJson(plan),
    section('Findings', findings, (finding) => findingLine(finding, look)),
    section('Changed files', changedFiles, ({ change, path }) =>
      look.paint(CHANGE_COLOURS[change], `${change.padEnd(8)} ${path}`),
    ),
    section('Artifacts', artifacts, (artifact) => artifactLine(artifact, artifacts)),
    section(
      'Variants',
      outcome.variants,
      ({ number, status, threadId }) => `${number} ${status}, thread ${threadId ?? 'none'}`,
    ),
    section('Checks', checks, (check) => checkLine(check, look, outcome.passedWithOriginals)),
    section(
      'Violations',
      violations,
      ({ path, reverted }) => `${path} (${reverted ? 'reverted' : 'left as it is'})`,
    ),
    renderAttempts(outcome, look),
    section('Approved', outcome.approved, String),
    section('Declined', declined, String),
    section('Changed by others meanwhile', concurrentChanges, String),
  ]);
}
