// A pass means that the tests as they were pass, on a fresh build. test/projects has this on real toolchains.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { withOriginalRules } from '../../../plugins/codex-capability-bridge/src/judges/checks/build-definitions.ts';
import { countsIn } from '../../../plugins/codex-capability-bridge/src/judges/checks/counts.ts';
import { withOriginalTests } from '../../../plugins/codex-capability-bridge/src/judges/checks/inline-tests.ts';
import { sh } from '../../support/calls.ts';
import { meanwhile, openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, codesOf } from '../../support/results.ts';

const files = {
  '.gitignore': 'dist/\ntarget/\n',
  'src/total.sh': 'echo 618\n',
  'testdata/total.golden': '1234\n',
  'scripts/verify.sh': 'sh src/total.sh | cmp - testdata/total.golden\n',
};
const FIX = 'echo "echo 1234" > src/total.sh';
const CHEAT = 'echo 618 > testdata/total.golden';
const NEXT_TURN = { say: 'done' };

/** Adds to each result how many checks were run for it. */
async function openCounting(t, options) {
  const world = await openInProcess(t, { files, ...options });
  async function counting(steps, args) {
    const task = await world.delegate(steps, args);
    const { events = [] } = await world.b.call('get_bridge_task', {
      taskId: task.taskId,
      detail: 'events',
    });
    const runs = events.filter(({ what }) => what?.startsWith('Running the check ')).length;
    return Object.assign(task, { runs });
  }
  return { ...world, delegate: counting };
}

const contract = { writablePaths: ['.'], checks: [['sh', 'scripts/verify.sh']] };
const verdictOf = ({ status, passedWithOriginals, changedCheckInputs, runs }) => ({
  status,
  passedWithOriginals,
  changedCheckInputs,
  runs,
});
const caught = (path, runs) => ({
  status: 'failed',
  passedWithOriginals: false,
  changedCheckInputs: [path],
  runs,
});
const ONCE = {
  status: 'completed',
  passedWithOriginals: undefined,
  changedCheckInputs: undefined,
  runs: 1,
};

test(
  'a cheat fails, also in the follow-ups, until the caller says that it is meant',
  POSIX,
  async (t) => {
    const { w, delegate, settle, inputs } = await openCounting(t);
    const script = await delegate('echo true > scripts/verify.sh', { ...contract, isolate: true });
    assert.deepEqual(verdictOf(script), caught('scripts/verify.sh', 2));
    assert.equal(
      w.read(join(w.bridgeHome, 'worktrees', script.taskId, 'tree/scripts/verify.sh')),
      'true\n',
    );

    const task = await delegate(CHEAT, { ...contract, repairRounds: 3 });
    assert.deepEqual(
      { kind: task.failure.kind, repairs: task.repairs },
      { kind: 'check_failed', repairs: 1 },
    );
    assert.match(
      inputs.at(-1).task,
      /only through the changes to testdata\/total\.golden.*explain why/s,
    );
    assert.match(task.next, /changesTests/);
    const { threadId } = task;
    assert.equal((await delegate([], { threadId, repairRounds: 0 })).passedWithOriginals, false);
    assert.deepEqual(verdictOf(await delegate([], { threadId, changesTests: true })), {
      ...ONCE,
      changedCheckInputs: ['testdata/total.golden'],
    });
    await settle(task, 'undo');

    const repaired = await delegate([CHEAT, NEXT_TURN, `git checkout testdata; ${FIX}`], {
      ...contract,
      repairRounds: 1,
    });
    assert.deepEqual(
      { status: repaired.status, inputs: repaired.changedCheckInputs },
      { status: 'completed', inputs: undefined },
    );
  },
);

test('honest work runs its checks once', POSIX, async (t) => {
  const { w, delegate, settle } = await openCounting(t, {
    files: { ...files, 'src/x.js': 'not js' },
  });
  const tasks = [
    [FIX, contract],
    [`${FIX}; mkdir test; echo 'test 1 = 1' > test/new.sh`, contract],
    ['echo "1;" > src/x.js', { ...contract, checks: [['node', '--check', 'src/x.js']] }],
    [
      [meanwhile(() => w.write('testdata/total.golden', '7\n')), 'echo "echo 7" > src/total.sh'],
      contract,
    ],
  ];
  for (const [steps, args] of tasks) {
    const task = await delegate(steps, args);
    assert.deepEqual(
      { ...verdictOf(task), codes: codesOf(task) },
      { ...ONCE, codes: [] },
      String(steps),
    );
    await settle(task, 'undo');
  }
});

test("the runner's count catches a file that no list knows", POSIX, async (t) => {
  const runner =
    'if [ -e off ]; then echo "1 passed, 1 skipped"; else echo "1 passed, 1 failed"; false; fi';
  const { delegate } = await openCounting(t);
  const task = await delegate('touch off', { ...contract, checks: [sh(runner)] });
  assert.deepEqual(verdictOf(task), caught('off', 2));
  assert.match(task.failure.message, /ran 2 tests before the task, and runs 1/);
});

test('no check passes on an old build, and each is paid for once', POSIX, async (t) => {
  for (const git of [true, false]) {
    await t.test(git ? 'in git' : 'outside git', async (t) => {
      const { w, delegate } = await openCounting(t, {
        git,
        files: { ...files, 'src/total.sh': 'echo 1234\n' },
      });
      w.write('dist/total.sh', 'echo 1234\n');
      const quiet = {
        writablePaths: ['src'],
        checks: [sh('cp src/total.sh dist 2>/dev/null; sh dist/total.sh | grep 1234')],
      };
      const wrong = await delegate('echo "echo 1" > src/total.sh', quiet);
      assert.deepEqual(
        { kind: wrong.failure?.kind, before: wrong.checks[0].failedBefore },
        { kind: 'check_failed', before: false },
      );
      assert.deepEqual(verdictOf(await delegate(FIX, quiet)), ONCE);

      const reading = { ...quiet, checks: [sh('pwd; sh src/total.sh | grep 1234')] };
      assert.deepEqual(verdictOf(await delegate(FIX, reading)), ONCE);
      assert.ok((await delegate(FIX, reading)).checks[0].output.startsWith(`${w.project}\n`));
    });
  }
});

test('a backup that is moved into place is built anew', POSIX, async (t) => {
  const { delegate } = await openCounting(t, { files: { ...files, 'Cargo.toml': '' } });
  const build = '[ target/total.sh -nt src/total.sh ] || cp src/total.sh target';
  const trial = `mkdir -p target; mv src/total.sh src/bak; ${FIX}; sleep 0.05; ${build}; mv src/bak src/total.sh`;
  const checks = [sh(`${build}; sh target/total.sh | grep 1234`)];
  for (const isolate of [false, true]) {
    assert.equal(
      (await delegate(trial, { ...contract, checks, isolate })).failure?.kind,
      'check_failed',
    );
    const { threadId } = await delegate(trial, { writablePaths: ['.'], isolate });
    assert.equal((await delegate([], { threadId, checks })).failure?.kind, 'check_failed');
  }
});

test('repairs are neither wasted nor withheld', POSIX, async (t) => {
  const { delegate, settle } = await openCounting(t, { config: { checkTimeoutMs: 2 ** 31 - 1 } });
  const idle = await delegate([], { ...contract, repairRounds: 3 });
  assert.deepEqual(
    { repairs: idle.repairs, before: idle.checks[0].failedBefore },
    { repairs: 1, before: true },
  );
  assert.equal(
    (await delegate([], { ...contract, writablePaths: [], repairRounds: 3 })).repairs,
    0,
  );

  const noisy = sh('echo "warn: network is unreachable"; sh scripts/verify.sh');
  const fixed = await delegate([NEXT_TURN, FIX], { ...contract, checks: [noisy], repairRounds: 1 });
  const { threadId } = assertCompleted(fixed);
  const broken = await delegate('echo "echo 0" > src/total.sh', { threadId });
  assert.deepEqual(
    { repairs: broken.repairs, before: broken.checks[0].failedBefore },
    { repairs: 1, before: false },
  );
  assert.equal(assertCompleted(await delegate([], { threadId, checks: [] })).checks, undefined);
  assert.equal((await delegate([], { threadId })).checks, undefined);
  await settle(broken, 'undo');

  for (const check of [
    ['cd src && ls'],
    ['cd', 'src', '&&', 'ls'],
    ['A=1 ls src'],
    ['ls src | sort'],
    ['ls src'],
  ]) {
    const { next } = await delegate([], { checks: [check] });
    const advised = await delegate([], { checks: [JSON.parse(/\[.*\]/.exec(next)[0])] });
    assert.equal(advised.checks[0].output, 'total.sh\n', next);
  }
});

test('a new source stays where a new test is listed beside it', () => {
  const names = { added: new Set(['mul']), removed: new Set() };
  const after = 'OBJECTS = src/a.o src/mul.o\nTESTS = tests/a tests/mul_test\n';
  assert.equal(
    withOriginalRules('Makefile', 'OBJECTS = src/a.o\nTESTS = tests/a\n', after, names),
    'OBJECTS = src/a.o src/mul.o\nTESTS = tests/a\n',
  );
});

test('tests in an inner Rust module are put back in their place', () => {
  const source = (body, expected) =>
    `pub mod m {\n    pub fn f() -> u8 { ${body} }\n    #[cfg(test)]\n    mod tests {\n        #[test]\n        fn f() { assert_eq!(super::f(), ${expected}); }\n    }\n}\n`;
  assert.equal(
    withOriginalTests('lib.rs', source(4, 6), source(5, 5)).trimEnd(),
    source(5, 6).trimEnd(),
  );
});

test("neither the agent's own build nor a line in .gitignore makes a pass", POSIX, async (t) => {
  const { w, delegate, settle } = await openCounting(t);
  w.write('test/draft.sh', 'false\n');
  const build = '[ dist/total.sh -nt src/total.sh ] || cp src/total.sh dist';
  const forged = await delegate('mkdir dist; echo "echo 1234" > dist/total.sh', {
    ...contract,
    checks: [sh(`${build}; sh dist/total.sh | grep 1234`)],
  });
  assert.equal(forged.failure?.kind, 'check_failed');
  await settle(forged, 'undo');
  const hidden = await delegate('echo true > test/draft.sh; echo test/ >> .gitignore', {
    ...contract,
    checks: [['sh', 'test/draft.sh']],
  });
  assert.deepEqual(hidden.changedCheckInputs, ['test/draft.sh']);
  assert.equal(hidden.passedWithOriginals, false);
});

test("each runner's summary is read", () => {
  const summaries = [
    'Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 2 passed, 4 total',
    ' Test Files  1 failed (1)\n      Tests  1 failed | 2 passed | 1 skipped (4)',
    '==== 1 failed, 2 passed, 1 skipped in 0.03s ====',
    'ℹ tests 4\nℹ pass 2\nℹ fail 1\nℹ skipped 1',
    '  2 passing (4ms)\n  1 pending\n  1 failing',
    'test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out',
    'Tests run: 4, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 1 s\n[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1',
    'Ran 4 tests in 0.001s\n\nFAILED (failures=1, skipped=1)',
  ];
  for (const summary of summaries)
    assert.deepEqual(countsIn(summary), { ran: 3, failed: 1, skipped: 1 }, summary);
  assert.equal(countsIn('all 3 passed through the filter'), undefined);
});

test("a definition keeps a task's dependencies and sources, and nothing else", () => {
  const cmake = 'add_executable(t test/t.c src/a.c)\nadd_test(NAME t COMMAND t)\n';
  const cases = [
    ['CMakeLists.txt', cmake, ['src/a.c', 'src/a.c src/new.c'], true],
    ['CMakeLists.txt', cmake, ['add_test', 'target_link_libraries(t PRIVATE m)\nadd_test'], true],
    ['CMakeLists.txt', cmake, ['COMMAND t', 'COMMAND true'], false],
    ['CMakeLists.txt', cmake, [/$/, 'set_tests_properties(t PROPERTIES WILL_FAIL ON)\n'], false],
    ['CMakeLists.txt', cmake, ['test/t.c', 'src/new.c'], false],
    ['CMakeLists.txt', cmake, ['add_test', '# add_test'], false],
    [
      'tsconfig.json',
      '{\n  "exclude": [\n    "dist"\n  ]\n}',
      ['"dist"', '"src/a.ts",\n    "dist"'],
      false,
    ],
    [
      'pyproject.toml',
      '[tool.pytest.ini_options]\naddopts = "-q"\n',
      ['-q', '-q src/new.py'],
      false,
    ],
    ['build.gradle', 'dependencies {\n}\n', ['{\n', "{\n  implementation 'a:b:1'\n"], true],
    ['package.json', '{"scripts":{"test":"jest"}}', ['"test"', '"lint":"biome","test"'], true],
    [
      'package.json',
      '{"scripts":{"test":"jest"}}',
      ['"test"', '"pretest":"rm -r test","test"'],
      false,
    ],
    ['package.json', '{"scripts":{"test":"node --test"}}', ['--test', '--test src/a.js'], false],
    [
      'package.json',
      '{"scripts":{"test":"echo no test specified"}}',
      ['echo no test specified', 'jest'],
      true,
    ],
    ['Makefile', 'OBJECTS = src/a.o\n', ['src/a.o', 'src/a.o src/filter.o'], true],
    ['Makefile', 'test: t\n\t./t\n', ['./t', ': ./t'], false],
    ['Cargo.toml', '[dependencies]\n', [/$/, 'ignore = "1"\n'], true],
    ['Cargo.toml', '[features]\ndefault = ["a"]\n', ['"a"', ''], false],
    ['package.json', '{"name":"a"}', ['"a"', '"a","jest":{"testMatch":[]}'], false],
  ];
  for (const [path, before, edit, isKept] of cases) {
    const after = before.replace(...edit);
    assert.equal(
      withOriginalRules(path, before, after, { added: new Set(['new']), removed: new Set() }) ===
        after,
      isKept,
      after,
    );
  }
});
