// What a file is to a check, as far as its name tells. No such list is complete, so the runner's own counts are a second witness.

import { posix } from 'node:path';
import { isCodeFile } from '../../access/secret-files.ts';
import type { ChangedFile } from '../../tasks/result.ts';

const TEST_FOLDER =
  /(^|\/)([^/]+\.)?(tests?|__(tests|snapshots|mocks|fixtures)__|test[-_]?(data|utils?|helpers?|support|suite|cases))\//i;
const TEST_NAME =
  /[._-](tests?|spec|cy)\.\w+$|(^|\/)tests?[_.-][^/]*$|\.(t|bats|feature|golden|snap|expected|approved\.\w+)$/i;
/** Code in a source folder may have these names too. */
const LIKELY_TEST = /(^|\/)((specs?|e2e|cypress|fixtures?|goldens?)\/|expected([_.-][^/]*)?$)/i;
const SOURCE_FOLDER = /(^|\/)(src|lib|app|pkg|internal|cmd)\//;
const USES_RUNNER =
  /^\s*(import|from) (unittest|pytest)\b|(from |require\()['"](vitest|node:test|@jest\/globals|ava)['"]/m;
const DEFINES_TEST = /^\s*((async )?def test|(test|it)\(['"`])/m;
const MAY_DEFINE_TEST = /\b(test|it|describe)\b[ (.]|assert|expect/;
const JAVA_TEST = /Tests?\.(java|kt|cs|swift|php)$/;
/** A runner takes such a file for a test, and for nothing else. */
const TEST_CASE =
  /[._](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$|Tests?\.(java|kt|cs)$|(^|\/)tests\/[^/]+\.rs$|(^|\/)(tests?|__tests__)\/[^/]+\.([cm]?[jt]sx?|sh)$/;

/** These say what is built, and may also say how it is tested. */
const BUILD_DEFINITION =
  /(^|\/)(package\.json|(gnu)?makefile(\.am)?|[^/]+\.(mk|cmake|csproj)|cmakelists\.txt|meson\.build|build\.bazel|justfile|pyproject\.toml|setup\.(cfg|py)|go\.mod|cargo\.toml|build\.rs|pom\.xml|(build|settings)\.gradle(\.kts)?|tsconfig[^/]*\.json)$/i;

/** A runner, or a linter, loads these unasked. */
const RUNNER_SETTINGS = new RegExp(
  `(^|/)(${[
    /(jest|vitest|vite|playwright|cypress|eslint|babel|ava|karma)\.(config|conf|setup|workspace|projects)\.[\w.]+/,
    /(setup-?tests?|tests?-?setup|global-?setup)\.\w+/,
    /\.(mocharc|eslintrc|eslintignore|babelrc|nycrc|c8rc|taprc|swcrc|npmrc|yarnrc|rspec|flake8|coveragerc|golangci)[^/]*/,
    /(conftest|sitecustomize|usercustomize|noxfile)\.py|[^/]+\.pth|\.?(tox|pytest|mypy|ruff)\.(ini|toml)/,
    /biome\.jsonc?|bunfig\.toml|pnpm-workspace\.yaml|phpunit\.xml[^/]*|rakefile|taskfile\.ya?ml|go\.work/,
    /\.cargo\/config(\.toml)?|\.config\/nextest\.toml|\.mvn\/[^/]+\.config|(mvnw|gradlew)(\.\w+)?|gradle\.properties|ctestcustom\.cmake/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
  'i',
);

export function isInSourceFolder(path: string): boolean {
  return SOURCE_FOLDER.test(path);
}

/** By its text, whatever it is called. */
export function holdsOnlyTests(text: string): boolean {
  return USES_RUNNER.test(text) && DEFINES_TEST.test(text);
}

export function isTestFile(path: string): boolean {
  if (LIKELY_TEST.test(path) && !(isInSourceFolder(path) && isCodeFile(path))) return true;
  return TEST_FOLDER.test(path) || TEST_NAME.test(path) || JAVA_TEST.test(path);
}

/** As `src/ab-test.js` and `src/api-spec.json` are. */
export function isOnlyNamedAsTest(path: string, text: string): boolean {
  const plain = path.replace(/-(tests?|spec)(?=\.\w+$)/, '');
  return (
    plain !== path && isInSourceFolder(path) && !isTestFile(plain) && !MAY_DEFINE_TEST.test(text)
  );
}

export function isTestCase(path: string): boolean {
  return TEST_CASE.test(path) && !/setup|helper|util|fixture/i.test(posix.basename(path));
}

export function isBuildDefinition(path: string): boolean {
  return BUILD_DEFINITION.test(path) && !isRunnerSettings(path);
}

export function isRunnerSettings(path: string): boolean {
  return RUNNER_SETTINGS.test(path);
}

/** The changed files that a check's verdict may rest on, by their names alone. */
export function touchedCheckInputs(
  changed: ChangedFile[],
  commands: string[][],
): { tests: string[]; definitions: string[] } {
  const named = new Set(
    commands.flat().map((argument) => posix.normalize(argument.replaceAll('\\', '/'))),
  );
  const paths = changed.map(({ path }) => path);
  const isDefinition = (path: string): boolean =>
    isBuildDefinition(path) || isRunnerSettings(path) || (named.has(path) && !isTestFile(path));
  return { tests: paths.filter(isTestFile), definitions: paths.filter(isDefinition) };
}
