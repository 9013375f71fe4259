// npm test [-- files, folders and --flags=of-node]. --unit, --agents, --hosts, --projects and --page choose another suite.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, ensurePackages, root, runOrExit } from './lib/packages.mjs';

// Node 20 applies this to each file as a whole, later versions to each test.
const TIMEOUT_MS = 900_000;
const REPORTER = new URL('../test/support/reporter.mjs', import.meta.url).href;
const inTests = (paths) => paths.map((path) => join(root, 'test', path));
const PROJECTS = join(root, 'test', 'projects');

/** A unit test needs only Node, git and the root's packages: neither CLI, and nothing else of test/package.json. */
const UNIT = inTests([
  'architecture.test.ts',
  'docs.test.ts',
  'base',
  'fuzz',
  'patch',
  'agents/codex/strict-schema.test.ts',
  'jobs/run/events.test.ts',
  'jobs/run/masks.test.ts',
  'jobs/run/pipeline.test.ts',
  'jobs/run/windows.test.ts',
  'judges/checks/output.test.ts',
  'plan/conversation.test.ts',
  'rpc/lines.test.ts',
  'setup/toml-edit.test.ts',
  'tools/shorten.test.ts',
]);

/** Transport and sandbox: what the real agents do with a task, and the edges that need them. */
const AGENTS = inTests([
  'access',
  'agents',
  'catalog/catalogue.test.ts',
  'doctor',
  'jobs/approvals.test.ts',
  'jobs/delegate.test.ts',
  'jobs/endings.test.ts',
  'jobs/failures.test.ts',
  'jobs/steer.test.ts',
  'jobs/turns.test.ts',
  'judges/checks/checks.test.ts',
  'judges/checks/worktree-checks.test.ts',
  'judges/review/real-clis.test.ts',
  'kinds',
  'plan/requests.test.ts',
  'platforms',
  'soak',
  'tools/compat',
]);

/** Each suite but the first two is left out of `npm test`. */
const SUITES = {
  // Tests spend a third of their time waiting, so two cores carry three files.
  usual: { paths: inTests(['.']), concurrency: 3 },
  unit: { paths: UNIT, concurrency: 3 },
  agents: { paths: AGENTS, concurrency: 3 },
  hosts: { paths: inTests(['setup', 'hooks']), concurrency: 3 },
  // Compilers do not wait.
  projects: { paths: [PROJECTS], concurrency: 2 },
  page: { paths: inTests(['page']), concurrency: 1 },
};
const APART = ['agents', 'hosts', 'projects', 'page'].flatMap((name) => SUITES[name].paths);

/** The test files at or below `path`, but for those of `leftOut`. */
function testsIn(path, leftOut) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const child = join(path, entry.name);
    if (entry.name === 'node_modules' || leftOut.includes(child)) return [];
    return entry.isDirectory() || entry.name.endsWith('.test.ts') ? testsIn(child, leftOut) : [];
  });
}

const args = process.argv.slice(2);
const suite = Object.keys(SUITES).find((name) => args.includes(`--${name}`)) ?? 'usual';
const isUnit = suite === 'unit';
const flags = args.filter((arg) => arg.startsWith('--') && arg !== `--${suite}`);
const named = args.filter((arg) => !arg.startsWith('--')).map((path) => resolve(path));
const paths = named.length > 0 ? named : SUITES[suite].paths;
const files = paths.flatMap((path) => testsIn(path, named.length > 0 ? [] : APART));
if (files.length === 0) throw new Error(`There is no *.test.ts file in ${paths.join(', ')}.`);

// Here, since two test files that install the same packages at once corrupt them.
const samples = join(PROJECTS, 'packages');
const needsSamples = files.some((file) => file.startsWith(PROJECTS));
const more = needsSamples ? readdirSync(samples).map((name) => join(samples, name)) : [];
ensurePackages({ large: !isUnit, more });
build();

const runner = [
  '--enable-source-maps',
  '--test',
  `--test-reporter=${REPORTER}`,
  `--test-concurrency=${SUITES[suite].concurrency}`,
  `--test-timeout=${TIMEOUT_MS}`,
];
// With this set, test/support/binaries.ts refuses the CLIs even where they are installed.
const env = isUnit ? { ...process.env, UNIT_TESTS: '1' } : process.env;
// It imports esbuild, which may have been installed only just now.
const { bundleTests } = await import('./lib/bundle-tests.mjs');
const cache = join(root, 'test', 'node_modules', '.cache');
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, 'run-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
// Ctrl-C ends the runner, and this process then clears up.
process.on('SIGINT', () => {});
const bundles = await bundleTests(files, folder);
runOrExit(process.execPath, [...runner, ...flags, ...bundles], { env });
