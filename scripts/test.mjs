// npm test [-- files, folders and --flags=of-node]. --unit, --projects and --page choose another suite.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, ensurePackages, root, runOrExit, TYPESCRIPT } from './lib/packages.mjs';

// Node 20 applies this to each file as a whole, later versions to each test.
const TIMEOUT_MS = 300_000;
const REPORTER = new URL('../test/support/reporter.mjs', import.meta.url).href;
const PROJECTS = join(root, 'test', 'projects');
const PAGE = join(root, 'test', 'page');

/** A unit test needs only Node, git and the root's packages: neither CLI, and nothing else of test/package.json. */
const UNIT = [
  'architecture.test.ts',
  'docs.test.ts',
  'base',
  'pipeline',
  'abuse/fuzz.test.ts',
  'install/toml-edit.test.ts',
  'rpc/lines.test.ts',
  'tasks/shorten.test.ts',
].map((path) => join(root, 'test', path));

/** The test files at or below `path`. test/projects and test/page are run only when asked for. */
function testsIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const child = join(path, entry.name);
    if (entry.name === 'node_modules' || child === PROJECTS || child === PAGE) return [];
    return entry.isDirectory() || entry.name.endsWith('.test.ts') ? testsIn(child) : [];
  });
}

const args = process.argv.slice(2);
const isUnit = args.includes('--unit');
const isProjects = args.includes('--projects');
const isPage = args.includes('--page');
const flags = args.filter((arg) => arg.startsWith('--') && !/^--(unit|projects|page)$/.test(arg));
const named = args.filter((arg) => !arg.startsWith('--')).map((path) => resolve(path));

function chosenPaths() {
  if (named.length > 0) return named;
  if (isUnit) return UNIT;
  if (isPage) return [PAGE];
  return [isProjects ? PROJECTS : join(root, 'test')];
}

const paths = chosenPaths();
const files = (named.length > 0 ? paths : paths.filter(existsSync)).flatMap(testsIn);
if (files.length === 0) throw new Error(`There is no *.test.ts file in ${paths.join(', ')}.`);

// Here, since two test files that install the same packages at once corrupt them.
const samples = join(PROJECTS, 'packages');
const needsSamples = files.some((file) => file.startsWith(PROJECTS));
const more = needsSamples ? readdirSync(samples).map((name) => join(samples, name)) : [];
ensurePackages({ large: !isUnit, more });
build();

function concurrency() {
  // The page's tests measure how soon things show.
  if (isPage) return 1;
  // Tests spend a third of their time waiting, so two cores carry three files. Compilers do not wait.
  return isProjects ? 2 : 3;
}

const runner = [
  '--test',
  `--test-reporter=${REPORTER}`,
  `--test-concurrency=${concurrency()}`,
  `--test-timeout=${TIMEOUT_MS}`,
];
// With this set, test/support/binaries.ts refuses the CLIs even where they are installed.
const env = isUnit ? { ...process.env, UNIT_TESTS: '1' } : process.env;
runOrExit(process.execPath, [...TYPESCRIPT, ...runner, ...flags, ...files], { env });
