import { dirname, posix, resolve } from 'node:path';
import type { Terms } from '../../agents/agent.ts';
import { BridgeError, type Warning, warningIf } from '../../base/errors.ts';
import { advise, type Next, option, settling } from '../../base/next.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { ChangedFile } from '../../tasks/result.ts';
import { type Access, mayWrite } from '../../workspace/access.ts';
import type { CheckRound } from './run.ts';

const REFUSED_WRITE = /read-only file system|operation not permitted/i;
const TEST_FILE =
  /(^|\/)(tests?|__tests__|specs?|__snapshots__)\/|[._-](test|spec)\.\w+$|(^|\/)(test[_.-][^/]*|conftest\.py)$/i;
const CHECK_DEFINITION =
  /(^|\/)(package\.json|\.npmrc|makefile|justfile|pyproject\.toml|tox\.ini|pytest\.ini|setup\.cfg|cargo\.toml|pom\.xml|build\.gradle(\.kts)?|tsconfig[^/]*\.json|biome\.jsonc?|\.(mocharc|eslintrc)[^/]*|(jest|vitest|vite|playwright|eslint)\.config\.\w+)$/i;

/** What to add to the grant, judged by the complaints of Node, Python, shells and the core utilities. */
function missingGrants(output: string, access: Access): string[] {
  const lines = output.split('\n').filter((line) => REFUSED_WRITE.test(line));
  return lines.flatMap((line) => {
    const quoted = [...line.matchAll(/['‘"]([^'‘’"]+)['’"]/g)].at(-1)?.[1];
    const named =
      quoted ??
      /(?:: |cannot create )(?!cannot )([^:]+): (?:read-only file|operation not)/i.exec(line)?.[1];
    const path = named && resolve(access.cwd, named);
    if (!path || !isInside(access.cwd, path) || mayWrite(access, path)) return [];
    const folder = /mkdir|create directory/.test(line) ? path : dirname(path);
    return [
      folder === access.cwd
        ? relativePath(access.cwd, path)
        : `${relativePath(access.cwd, folder)}/`,
    ];
  });
}

/** Whether the sandbox, not the code, may be why the checks failed. */
function isSandboxToBlame({ results, limitation }: CheckRound): boolean {
  return (
    !!limitation &&
    results.some(({ passed, output }) => !passed && /EPERM|not permitted|test failed/i.test(output))
  );
}

/** Whether no edit could cure the failure, so that a repair round would be wasted. */
export function isBeyondRepair(round: CheckRound): boolean {
  return isSandboxToBlame(round) || round.lacksProgram;
}

export function checkFailure(
  round: CheckRound,
  { access, taskId }: Terms,
): BridgeError | undefined {
  const failed = round.results.filter(({ passed }) => !passed);
  if (failed.length === 0) return undefined;
  const names = listSome(
    failed.map(({ command, exitCode }) => `${command.join(' ')} (exit code ${exitCode})`),
    5,
  );
  const fail = (reason: string, next: Next): BridgeError =>
    new BridgeError('check_failed', `Failed: ${names}.${reason}`, next, { phase: 'checks' });
  const wanted = [...new Set(failed.flatMap(({ output }) => missingGrants(output, access)))];
  if (wanted.length > 0) {
    return fail(
      ' It tried to write outside the grant.',
      advise`Add ${listSome(wanted.map((path) => `"${path}"`))} to ${option('writablePaths')}, and continue the thread.`,
    );
  }
  if (isSandboxToBlame(round)) {
    return fail(
      ` This may be the sandbox and not the code: checks got no loopback and no pipes to child processes here, because ${round.limitation}.`,
      'Run the check yourself to judge the code, or remove that cause.',
    );
  }
  return fail(
    '',
    advise`Read the output in "checks", then continue the thread with the same checks, or take the work back with ${settling(taskId, 'undo', 'discard')}.`,
  );
}

/** The changed files that a check's verdict rests on. */
export function touchedCheckInputs(
  changed: ChangedFile[],
  commands: string[][],
): { tests: string[]; definitions: string[] } {
  const named = new Set(
    commands.flat().map((argument) => posix.normalize(argument.replaceAll('\\', '/'))),
  );
  const paths = changed.map(({ path }) => path);
  const definitions = paths.filter(
    (path) => CHECK_DEFINITION.test(path) || (named.has(path) && !TEST_FILE.test(path)),
  );
  return { tests: paths.filter((path) => TEST_FILE.test(path)), definitions };
}

export function checkInputWarnings(changed: ChangedFile[], commands: string[][]): Warning[] {
  const touched =
    commands.length > 0 ? Object.values(touchedCheckInputs(changed, commands)).flat() : [];
  const message = `The task changed tests or files that define a check: ${listSome(touched)}. Read those changes before you trust a pass.`;
  return warningIf(touched.length > 0, 'check_inputs_changed', message);
}
