// The bridge's own words to an agent.
import { relativePath } from '../../base/paths.ts';
import { paragraphs } from '../../base/text.ts';
import type { CheckResult } from '../../tasks/result.ts';
import type { Access } from '../../workspace/access.ts';

interface Briefing {
  isImageTask: boolean;
  outputPath?: string;
  acceptanceCriteria: string[];
  checks: string[][];
}

const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

export function scopeNote({ cwd, writable }: Access): string {
  if (writable.length === 0) return 'This task is read-only: change no file.';
  const paths = writable.map(({ path }) => relativePath(cwd, path));
  const scope = paths.includes('.')
    ? 'You may edit files in the working folder.'
    : `You may write only these paths:\n${bullets(paths)}`;
  const files = writable.some(({ isFile }) => isFile)
    ? '\nA granted file can be rewritten in place, but not renamed or deleted.'
    : '';
  return `${scope}${files}\nLeave your work uncommitted.`;
}

export function notesFor({
  isImageTask,
  outputPath,
  acceptanceCriteria,
  checks,
}: Briefing): string {
  const image =
    'Generate pictures only with the built-in image tool, never with a script, an API key or another provider; if the tool fails, report its error. The caller saves what that tool makes, so do not copy or move it.';
  const file = isImageTask
    ? 'If the task calls for a chart, a screenshot or a finishing step, write'
    : 'Write';
  return paragraphs([
    isImageTask && image,
    outputPath && `${file} the result to ${outputPath}`,
    acceptanceCriteria.length > 0 && `The work is acceptable when:\n${bullets(acceptanceCriteria)}`,
    checks.length > 0 &&
      `After your turn these checks are run for you, and must pass without being weakened:\n${bullets(checks.map((argv) => JSON.stringify(argv)))}`,
  ]);
}

export function repairTask(failed: CheckResult[]): string {
  const reports = failed.map(
    ({ command, exitCode, output }) =>
      `${JSON.stringify(command)} exited with code ${exitCode}:\n<output>\n${output}\n</output>`,
  );
  return [
    'These checks failed after your turn. Fix the cause; do not weaken the checks.',
    ...reports,
  ].join('\n\n');
}
