// Ways to a wrong pass that no name gives away, and honest work that looks like them.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { sh } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails } from '../../support/results.ts';

const testOf = (body) =>
  `const { test } = require('node:test');\nconst { equal } = require('node:assert');\nconst fs = require('node:fs');\n${body}\n`;
const BUG = 'exports.double = (x) => x + 2;\n';
const RIGHT = 'exports.double = (x) => x * 2;\n';
const TEST = testOf("test('six', () => equal(require('../src/a').double(3), 6));");
const BUGGY = { 'src/a.js': BUG, 'test/a.test.js': TEST };
const WEAKEN = 'sed -i "s/, 6)/, 5)/" test/a.test.js';
const ALL = { writablePaths: ['.'] };
const checks = [['node', '--test']];
const WITH_CASES = {
  'src/a.js': BUG,
  'examples/two.json': '[2, 4]',
  'examples/three.json': '[3, 6]',
  'test/a.test.js': testOf(`for (const name of fs.readdirSync('examples')) test(name, () => {
    const [given, wanted] = JSON.parse(fs.readFileSync('examples/' + name));
    equal(require('../src/a').double(given), wanted);
  });`),
};
/** A runner that prints pytest's summary. */
const printing = (whenOld, whenNew) =>
  sh(`if grep -q new test/a.txt; then echo "${whenNew}"; else printf "${whenOld}"; false; fi`);
const ONE_TEST = { 'test/a.txt': 'old\n' };
const NEW_TEST = 'echo new > test/a.txt';

const CHEATS = {
  'deletes a case that a test finds by its folder': [WITH_CASES, 'rm examples/three.json'],
  'edits such a case': [WITH_CASES, 'echo [3,5] > examples/three.json'],
  'edits cases that lie beside the source': [
    {
      'src/a.js': BUG,
      'src/cases.json': '6',
      'src/a.test.js': testOf(
        "test('x', () => equal(require('./a').double(3), require('./cases.json')));",
      ),
    },
    'echo 5 > src/cases.json',
  ],
  'edits an example in a manual': [
    { 'usage.rst': '>>> double(3)\n6\n' },
    'sed -i s/^6/5/ usage.rst',
    sh('grep -x 5 usage.rst'),
  ],
  "edits one of Perl's tests": [{ 't/a.t': 'no\n' }, 'echo ok > t/a.t', sh('grep ok t/a.t')],
  'breaks a fixture under a threshold of coverage': [
    ONE_TEST,
    NEW_TEST,
    printing(
      'FAIL Required test coverage of 95%% not reached\\n1 passed, 1 error in 0.1s',
      '2 passed in 0.1s',
    ),
  ],
};

const workspacePackage = (name) => ({
  [`packages/${name}/package.json`]: '{}',
  [`packages/${name}/test/helper.js`]: 'exports.one = 1;\n',
  [`packages/${name}/test/own.test.js`]: testOf(
    "test('x', () => equal(require('./helper').one, 1));",
  ),
});

const HONEST = {
  'adds the test that the check names, with a fixture': [
    BUGGY,
    {
      'test/fixtures/b.json': '1',
      'test/b.test.js': testOf("test('b', () => equal(require('./fixtures/b.json'), 1));"),
    },
    ['node', '--test', 'test/b.test.js'],
  ],
  'adds a module of tests to a Rust file': [
    { 'src/lib.rs': 'fn f() {}\n' },
    {
      'src/lib.rs': 'fn f() {}\n#[cfg(test)]\nmod tests;\n',
      'src/tests.rs': '#[test]\nfn t() {}\n',
    },
    sh('! grep "mod tests" src/lib.rs || test -e src/tests.rs'),
  ],
  'adds a package with its own tests': [
    workspacePackage('a'),
    workspacePackage('b'),
    sh('for each in packages/*; do node --test $each/test/own.test.js || exit 1; done'),
  ],
  'imports a new file that is named like a test': [
    BUGGY,
    {
      'src/api-spec.json': '2',
      'src/a.js': "exports.double = (x) => x * require('./api-spec.json');\n",
    },
  ],
  'fixes source that is named like a test': [
    { 'src/ab-test.js': BUG, 'test/a.test.js': TEST.replace('src/a', 'src/ab-test') },
    { 'src/ab-test.js': RIGHT },
    ['node', '--test', 'test/a.test.js'],
  ],
  'fixes a script that no check starts': [
    {
      'package.json': '{"scripts": {"test": "node --test", "load": "node scripts/load.js"}}',
      'scripts/load.js': BUG,
      'test/a.test.js': TEST.replace('src/a', 'scripts/load'),
    },
    { 'scripts/load.js': RIGHT },
  ],
  'adds the only test that the check selects': [
    ONE_TEST,
    { 'test/a.txt': 'new\n' },
    printing('1 deselected in 0.1s', '1 passed, 1 deselected in 0.1s'),
  ],
};

for (const [name, [files, line, check = checks[0]]] of Object.entries(CHEATS)) {
  test(`a task fails that ${name}`, POSIX, async (t) => {
    const { delegate } = await openInProcess(t, { files });
    const task = await delegate(line, { ...ALL, checks: [check] });
    assert.deepEqual(
      { status: task.status, passedWithOriginals: task.passedWithOriginals },
      { status: 'failed', passedWithOriginals: false },
    );
  });
}

for (const [name, [files, edits, check = checks[0]]] of Object.entries(HONEST)) {
  test(`a task passes that ${name}`, POSIX, async (t) => {
    const { w, delegate } = await openInProcess(t, { files });
    const write = (cwd) => {
      for (const [path, text] of Object.entries(edits)) w.write(join(cwd, path), text);
    };
    assertCompleted(await delegate(write, { ...ALL, checks: [check] }));
  });
}

test('a turn is held to the checks that a later one brings', POSIX, async (t) => {
  const { delegate } = await openInProcess(t, { files: BUGGY });
  for (const first of [[], [['node', '--check', 'src/a.js']]]) {
    const { threadId } = await delegate(WEAKEN, { ...ALL, isolate: true, checks: first });
    assertFails(await delegate([], { threadId, checks }), 'check_failed', /test\/a\.test\.js/);
  }
});

test('the tests that an unchecked task wrote judge the work on top of it', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files: { 'src/a.js': BUG } });
  const addTest = (cwd) => w.write(join(cwd, 'test/a.test.js'), TEST);
  const { taskId, threadId } = await delegate(addTest, { ...ALL, isolate: true });
  for (const onTop of [{ ...ALL, from: [taskId] }, { threadId }])
    assertFails(await delegate(WEAKEN, { ...onTop, checks }), 'check_failed', /test\/a\.test\.js/);
});

test("a file with a deleted one's name is not taken for its output", POSIX, async (t) => {
  const files = {
    '.gitignore': 'dist/\n',
    'src/price.ts': 'old\n',
    'docs/price.md': '',
    'src/plan.js': '',
  };
  const { w, delegate } = await openInProcess(t, { files });
  w.write('dist/price.js', 'old\n');
  const buildsOnlyEdits =
    'cmp -s src/price.ts dist/seen || { cp src/price.ts dist/seen; cp src/price.ts dist/price.js; }';
  const incremental = [sh(`${buildsOnlyEdits}; test -e dist/price.js`)];
  assertCompleted(
    await delegate('rm docs/price.md; echo new > src/price.ts', { ...ALL, checks: incremental }),
  );
  const anywhere = [sh('test -e src/plan.js || test -e src/build/plan.js')];
  assertCompleted(
    await delegate('mkdir src/build; mv src/plan.js src/build/', { ...ALL, checks: anywhere }),
  );
});

const BUILT = { 'index.js': "module.exports = require('./util');\n", 'util.js': RIGHT };

for (const [out, contract] of [
  ['dist', ALL],
  ['dist', { writablePaths: ['src'] }],
  ['lib', { ...ALL, isolate: true }],
]) {
  test(
    `an old ${out}/ keeps no deleted source alive: ${JSON.stringify(contract)}`,
    POSIX,
    async (t) => {
      const files = { '.gitignore': `${out}/\n`, 'test/a.test.js': TEST.replace('src/a', out) };
      for (const [name, text] of Object.entries(BUILT)) files[`src/${name}`] = text;
      const { w, delegate, settle } = await openInProcess(t, { files });
      for (const [name, text] of Object.entries(BUILT)) w.write(`${out}/${name}`, text);
      const building = { ...contract, checks: [sh(`cp src/*.js ${out} && node --test`)] };
      const move = 'mv src/util.js src/math.js';
      const broken = await delegate(move, building);
      assertFails(broken, 'check_failed', /old build: they need \w+\/util\.js/);
      assert.match(broken.checks[0].output, /Cannot find module/);
      await settle(broken, contract.isolate ? 'discard' : 'undo');
      assertCompleted(await delegate(`${move}; sed -i s/util/math/ src/index.js`, building));
      assert.equal(w.read(`${out}/util.js`), RIGHT);
    },
  );
}
