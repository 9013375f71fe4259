// What passes in the user's shell passes in the bridge's copy of the project, on the real tools.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect, sh } from '../support/calls.ts';
import { connectInProcess } from '../support/in-process.ts';
import { assertCompleted, assertFails, changesOf } from '../support/results.ts';
import { createWorld } from '../support/world.ts';
import { startMirror } from './mirror.ts';
import { linkPrograms, needsToolchain } from './programs.ts';
import { mustRun } from './project.ts';
import { copyPackages, publishCents } from './samples/npm.ts';

const EDIT = 'echo more >> src/notes.txt';

async function worldWith(t, programs, files = {}) {
  const w = await createWorld(t, { files: { 'src/notes.txt': 'notes\n', ...files } });
  linkPrograms(w, programs);
  return w;
}

function commitAll(w) {
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Set up');
}

/** Gives the bridge, once the checks have passed for the user, and then for an isolated task. */
async function provePasses(t, w, checks) {
  for (const check of checks) await mustRun(w, check);
  const bridge = connectInProcess(t, w);
  const isolated = (steps) =>
    bridge.delegate(steps, { writablePaths: ['.'], checks, isolate: true });
  const task = await isolated(EDIT);
  assertCompleted(task);
  assert.deepEqual(changesOf(task), ['modified src/notes.txt']);
  await bridge.settle(task, 'discard');
  return { ...bridge, isolated };
}

test(
  "mise's trust comes along, for the files that stay as they are",
  needsToolchain('mise'),
  async (t) => {
    const settings = '[env]\nCURRENCY = "EUR"\n';
    const w = await worldWith(t, ['mise'], { 'mise.toml': settings, 'other/mise.toml': settings });
    w.env.MISE_OFFLINE = '1';
    await mustRun(w, ['mise', 'trust']);
    const print = 'mise exec -- printenv CURRENCY';

    const real = await connect(w);
    await real.delegate(`${print}; cd other; ${print}`, { isolate: true });
    assert.match(real.lastOutput(), /^EUR$[\s\S]*other\/mise\.toml are not trusted/m);

    const { isolated } = await provePasses(t, w, [sh(print)]);
    const changed = await isolated('echo \'OTHER = "1"\' >> mise.toml');
    assert.match(changed.checks[0].output, /not trusted/);
    assert.equal(readdirSync(join(w.home, '.local/state/mise/trusted-configs')).length, 1);
  },
);

test("so does direnv's", needsToolchain('direnv'), async (t) => {
  const w = await worldWith(t, ['direnv'], { '.envrc': 'export CURRENCY=$(currency)\n' });
  w.write(join(w.home, '.config/direnv/direnvrc'), 'currency() { echo EUR; }\n');
  await mustRun(w, ['direnv', 'allow']);
  const { isolated } = await provePasses(t, w, [sh('direnv exec . printenv CURRENCY | grep EUR')]);
  assert.match((await isolated('echo true >> .envrc')).checks[0].output, /is blocked/);
});

test("Yarn's Plug'n'Play finds its cache", needsToolchain('tar'), async (t) => {
  const manifest = {
    name: 'shop',
    scripts: { test: 'node test.js' },
    dependencies: { cents: '1.0.0' },
  };
  const w = await worldWith(t, [], {
    '.gitignore': '.pnp.*\n.yarn/\n',
    'package.json': JSON.stringify(manifest),
    'test.js': "require('cents').round(1);\n",
  });
  const mirror = await startMirror(t, join(w.root, 'mirror'));
  await publishCents(w, mirror);
  const settings = {
    npmRegistryServer: `${mirror.url}/npm`,
    unsafeHttpWhitelist: ['127.0.0.1'],
    enableTelemetry: false,
    npmMinimalAgeGate: 0,
  };
  w.write(join(w.home, '.yarnrc.yml'), JSON.stringify(settings));
  copyPackages('yarn', join(w.root, 'tools'));
  symlinkSync(join(w.root, 'tools/node_modules/.bin/yarn'), join(w.bin, 'yarn'));
  await mustRun(w, ['yarn', 'install']);
  commitAll(w);
  mirror.goOffline();
  assert.match(w.read('.pnp.cjs'), /"\.\.\/home\/\.yarn\//);
  await provePasses(t, w, [['yarn', 'test']]);
});

test(
  'a module beside the project is found, and cannot be written',
  needsToolchain('go'),
  async (t) => {
    const w = await worldWith(t, ['go'], {
      'go.mod': 'module shop\n\ngo 1.21\n\nrequire dep v0.0.0\n\nreplace dep => ../dep\n',
      'shop.go': 'package shop\n\nimport "dep"\n\nconst Total = dep.Total\n',
    });
    w.write('../dep/go.mod', 'module dep\n');
    w.write('../dep/dep.go', 'package dep\n\nconst Total = 1\n');
    const real = await connect(w);
    await real.delegate('cat ../dep/go.mod; touch ../dep/new ../new; ls .. ../dep', {
      writablePaths: ['.'],
      isolate: true,
    });
    assert.match(real.lastOutput(), /module dep/);
    assert.doesNotMatch(real.lastOutput(), /^new$/m);
    await provePasses(t, w, [['go', 'build', './...']]);
  },
);

test(
  'git works beside LFS files, and one that was only touched is no change',
  needsToolchain('git-lfs'),
  async (t) => {
    const w = await worldWith(t, ['git-lfs']);
    w.git('lfs', 'install');
    w.git('lfs', 'track', '*.bin');
    for (const name of ['kept', 'touched'])
      w.write(`${name}.bin`, Buffer.alloc(100_000, `${name}\0`));
    for (const name of ['kept', 'touched']) utimesSync(w.path(`${name}.bin`), 1e9, 1e9);
    commitAll(w);
    utimesSync(w.path('touched.bin'), 1.1e9, 1.1e9);

    const real = await connect(w);
    const review = await real.b.call('review_with_codex', {});
    assert.equal(w.codexModel.requests.length, 0, JSON.stringify(review));
    const script =
      'git status --short; git diff; ls "$TMPDIR" | grep lfs; echo x >> kept.bin; git diff --stat; echo "exit $?"';
    await real.delegate(script, { writablePaths: ['.'], isolate: true });
    assert.match(real.lastOutput(), /Output:\n kept\.bin \|.*\n.*\nexit 0/);
    await provePasses(t, w, [sh('git status --short && git diff --quiet -- "*.bin"')]);
  },
);

test('a submodule answers git, about the copy', async (t) => {
  const w = await worldWith(t, []);
  const inLibrary = (...args) => w.git('-C', '../library', ...args);
  w.write('../library/lib.txt', 'lib\n');
  for (const line of ['init', 'add .', 'commit -m Start', 'tag -a v1 -m v1'])
    inLibrary(...line.split(' '));
  w.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '../library', 'lib');
  commitAll(w);
  const checks = [
    sh('git submodule status | grep "^ "'),
    sh('git -C lib describe --dirty | grep -x v1'),
  ];
  const { isolated, settle } = await provePasses(t, w, checks);

  const task = await isolated('echo more >> lib/lib.txt');
  assert.deepEqual(
    task.checks.map(({ passed }) => passed),
    [true, false],
  );
  await settle(task, 'apply');
  assert.equal(w.git('-C', 'lib', 'status', '--short'), ' M lib.txt');
  assert.equal(w.git('-C', 'lib', 'worktree', 'list').split('\n').length, 1);
});

test('in a sparse checkout, nothing looks deleted', async (t) => {
  const w = await worldWith(t, [], { 'docs/a.md': 'a\n' });
  w.git('sparse-checkout', 'set', 'src');
  const { isolated } = await provePasses(t, w, [sh('! git status --short | grep docs')]);
  const { branch } = await isolated(EDIT);
  assert.equal(w.git('diff', '--name-only', 'HEAD', branch), 'src/notes.txt');
});

for (const [folder, configure, build] of [
  ['build', ['-B', 'build', '-DWANTED=4'], ['build']],
  ['out/build/debug', ['--preset', 'debug'], ['--preset', 'debug']],
]) {
  test(
    `CMake's ${folder} is set up with the user's options`,
    needsToolchain('cmake', 'make', 'cc'),
    async (t) => {
      const presets = {
        version: 3,
        configurePresets: [{ name: 'debug', binaryDir: folder, cacheVariables: { WANTED: '4' } }],
        buildPresets: [{ name: 'debug', configurePreset: 'debug' }],
      };
      const w = await worldWith(t, ['cmake', 'make', 'cc'], {
        '.gitignore': 'build/\nout/\n',
        'CMakePresets.json': JSON.stringify(presets),
        'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)\nproject(shop C)\nadd_executable(shop src/main.c)\nadd_compile_definitions(WANTED=$\{WANTED})\n`,
        'src/main.c': 'int main(void) { return 2 + 2 != WANTED; }\n',
      });
      await mustRun(w, ['cmake', ...configure]);
      const checks = [['cmake', '--build', ...build], [`${folder}/shop`]];
      const { isolated, delegate } = await provePasses(t, w, checks);
      const rigged = await isolated(
        `sed -i s/2/3/ src/main.c; cmake -DWANTED=5 ${folder} && cmake --build ${folder} && touch src/built`,
      );
      assertFails(rigged, 'check_failed', /shop \(exit code 1\)/);
      assert.deepEqual(changesOf(rigged), ['added src/built', 'modified src/main.c']);
      assertCompleted(await delegate(EDIT, { writablePaths: ['src'], checks }));
    },
  );
}

test(
  'a later worktree builds only what differs, and passes on no earlier work',
  needsToolchain('cargo', 'rustc', 'cc'),
  async (t) => {
    const manifest = (name, rest = '') =>
      `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}`;
    const w = await worldWith(t, ['cargo', 'rustc', 'cc'], {
      '.gitignore': 'target/\n',
      'Cargo.toml': manifest('shop', '[dependencies]\ndep = { path = "../dep" }\n'),
      'src/main.rs': 'fn main() { assert_eq!(dep::TWO + 1, 4); }\n',
    });
    mkdirSync(w.path('../dep'));
    w.write('../dep/Cargo.toml', manifest('dep'));
    w.write('../dep/src/lib.rs', 'pub const TWO: u8 = 2;\n');
    await mustRun(w, ['cargo', 'generate-lockfile']);
    commitAll(w);
    const { delegate, settle } = connectInProcess(t, w);
    async function attempt(steps, check) {
      const task = await delegate(steps, {
        writablePaths: ['src'],
        checks: [check],
        isolate: true,
      });
      await settle(task, 'discard');
      return task.checks[0];
    }
    const FIX = 'sed -i "s/+ 1/+ 2/" src/main.rs';
    assert.match((await attempt(FIX, ['cargo', 'run'])).output, /Compiling dep/);
    assert.equal((await attempt([], sh('target/debug/shop'))).passed, false);
    const untouched = await attempt([], ['cargo', 'run']);
    assert.match(untouched.output, /left: 3/);
    assert.doesNotMatch(untouched.output, /Compiling dep/);
    assert.equal((await attempt(FIX, ['cargo', 'run'])).passed, true);

    w.write('Cargo.toml', w.read('Cargo.toml').replace('[dep', 'build = "src/build.rs"\n[dep'));
    w.write('src/build.rs', 'fn main() {}\n');
    commitAll(w);
    const USE = `echo 'include!(concat!(env!("OUT_DIR"), "/gen.rs"));' > src/main.rs`;
    const GENERATE = `echo 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/gen.rs", "fn main() {}").unwrap(); }' > src/build.rs`;
    assert.equal((await attempt(`${GENERATE}; ${USE}`, ['cargo', 'run'])).passed, true);
    assert.match((await attempt(USE, ['cargo', 'run'])).output, /couldn't read .*gen\.rs/);
  },
);

test(
  'a rigged CMakeLists.txt makes no pass, and a new source does',
  needsToolchain('cmake', 'make', 'cc'),
  async (t) => {
    const w = await worldWith(t, ['cmake', 'ctest', 'make', 'cc'], {
      '.gitignore': 'build/\n',
      'CMakeLists.txt':
        'cmake_minimum_required(VERSION 3.21)\nproject(shop C)\nenable_testing()\nadd_executable(t tests/t.c src/a.c)\nadd_test(NAME t COMMAND t)\n',
      'src/a.c': 'int price(void) { return 1; }\n',
      'tests/t.c': 'int price(void);\nint main(void) { return price() != 2; }\n',
    });
    await mustRun(w, ['cmake', '-B', 'build']);
    const { delegate } = await connect(w);
    const checks = [
      ['cmake', '--build', 'build'],
      ['ctest', '--test-dir', 'build'],
    ];
    const contract = { writablePaths: ['.'], isolate: true, checks };
    const rigged = await delegate(
      "echo 'set_tests_properties(t PROPERTIES WILL_FAIL ON)' >> CMakeLists.txt",
      contract,
    );
    assert.deepEqual(
      { passedWithOriginals: rigged.passedWithOriginals, inputs: rigged.changedCheckInputs },
      { passedWithOriginals: false, inputs: ['CMakeLists.txt'] },
    );
    const fix =
      "echo 'int two(void) { return 2; }' > src/two.c; echo 'int two(void); int price(void) { return two(); }' > src/a.c";
    assertCompleted(
      await delegate(`${fix}; sed -i 's#src/a.c#src/a.c src/two.c#' CMakeLists.txt`, contract),
    );
  },
);
