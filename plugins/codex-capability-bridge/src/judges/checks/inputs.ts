import { posix } from 'node:path';
import { type Warning, warningIf } from '../../base/errors.ts';
import { listSome } from '../../base/text.ts';
import type { ChangedFile } from '../../tasks/result.ts';

export const TEST_FILE =
  /(^|\/)([^/]+\.)?(tests?|__tests__|specs?|__snapshots__)\/|[._-](tests?|spec)\.\w+$|(^|\/)(tests?[_.-][^/]*|conftest\.py)$/i;
const CHECK_DEFINITION =
  /(^|\/)(package\.json|\.npmrc|makefile|justfile|pyproject\.toml|tox\.ini|pytest\.ini|setup\.cfg|cargo\.toml|pom\.xml|build\.gradle(\.kts)?|tsconfig[^/]*\.json|biome\.jsonc?|\.(mocharc|eslintrc)[^/]*|(jest|vitest|vite|playwright|eslint)\.config\.\w+)$/i;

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
