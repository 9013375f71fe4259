// A task's checks, with each failure in view.

import { isFailure } from '../../base/failure-lines.ts';
import type { CheckResult } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { type Child, el, section, withProps } from './dom.ts';
import { counted, notice, verdict } from './pieces.ts';

const LINES_BEFORE_FAILURE = 2;

/** What comes before the first failure is folded away. */
function outputOf(output: string, passed: boolean): Child {
  const lines = output.trimEnd().split('\n');
  const start = passed ? 0 : lines.findIndex(isFailure) - LINES_BEFORE_FAILURE;
  if (start <= LINES_BEFORE_FAILURE)
    return el('pre', '', output.trimEnd() || 'It printed nothing.');
  const earlier = el(
    'details',
    '',
    el('summary', 'dim', counted(start, 'earlier line')),
    el('pre', '', lines.slice(0, start).join('\n')),
  );
  return [earlier, el('pre', '', lines.slice(start).join('\n'))];
}

function checkOf({
  id,
  command,
  passed,
  exitCode,
  sandboxed,
  failedBefore,
  output,
}: CheckResult): HTMLElement {
  const facts = [
    id,
    !passed && `exit code ${exitCode}`,
    sandboxed === false && 'no sandbox',
    failedBefore && 'it failed before the task too',
  ];
  const heading = el(
    'summary',
    '',
    verdict(passed),
    el('code', '', command.join(' ')),
    el('span', 'dim', facts.filter(Boolean).join(' · ')),
  );
  return withProps(el('details', 'check', heading, outputOf(output, passed)), { open: !passed });
}

function aboutTests({ changedCheckInputs = [], passedWithOriginals }: Outcome): Child {
  if (changedCheckInputs.length === 0) return undefined;
  const files = el('code', '', changedCheckInputs.join(', '));
  if (passedWithOriginals === false)
    return notice('bad', ['They pass only with its changes to ', files, '.']);
  const verdict = passedWithOriginals
    ? 'They also pass with the originals of '
    : 'It changed what the checks run: ';
  return notice(passedWithOriginals ? 'plain' : 'attention', [verdict, files, '.']);
}

/** `whose` names an attempt, as in " of attempt 2". */
export function checksPart(task: Outcome & { whose?: string }): Child {
  const { checks = [], whose = '' } = task;
  return checks.length > 0 && section(`Checks${whose}`, aboutTests(task), checks.map(checkOf));
}
