import assert from 'node:assert/strict';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../../plugins/codex-capability-bridge/src/base/time.ts';
import { bash, claudeWorld } from '../agents/claude/helpers.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { connect, open, sh } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { needsOnLinux } from '../support/needs.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';

const files = {
  '.gitignore': '__pycache__/\n/target/\ncoverage/\nnode_modules/\ndata/\n.env\n*.log\n/out/\n',
  'package.json': '{}',
  'Cargo.toml': '',
  'src/a.js': 'old\n',
  'lib/target/kept.js': 'tracked\n',
};
const IGNORED = { 'data/rows.csv': '1\n', '.env': 'A=1\n', 'node_modules/dep/index.js': 'dep\n' };
const BUILD =
  'for d in target coverage node_modules/.cache; do mkdir -p $d && echo x > $d/made || exit 1; done';

/** Each is a grant, and whether it is isolated. */
const PLACES = {
  new: [
    ['src', false],
    ['.', false],
    ['src', true],
    ['.', true],
  ],
  old: [['src', false]],
};

async function livedIn(t, options) {
  const opened = await open(t, { files, ...options });
  for (const [path, text] of Object.entries(IGNORED)) opened.w.write(path, text);
  return opened;
}

for (const codex of CODEX_VERSIONS) {
  test(`on the ${codex} Codex, scratch is writable and never the task's work`, POSIX, async (t) => {
    const { w, b, delegate, settle, lastOutput } = await livedIn(t, { codex });
    for (const [grant, isolate] of PLACES[codex]) {
      const edit = `${BUILD}; mkdir -p src/__pycache__; echo new > src/a.js; echo built`;
      const task = await delegate(edit, { writablePaths: [grant], checks: [sh(BUILD)], isolate });
      const story = JSON.stringify({ grant, isolate, task });
      assert.match(lastOutput(), /built/, story);
      assert.equal(task.status, 'completed', story);
      assert.deepEqual(changesOf(task), ['modified src/a.js'], story);
      assert.deepEqual(codesOf(task), [], story);
      assert.ok(task.grant.scratchPaths.includes('target'), story);
      assert.doesNotMatch(
        (await b.call('get_bridge_task', { taskId: task.taskId, detail: 'diff' })).diff,
        /made/,
      );
      if (isolate) assert.deepEqual(codesOf(await settle(task, 'apply')), [], story);
      assert.deepEqual(changesOf(await settle(task, 'undo')), ['modified src/a.js'], story);
      assert.equal(w.read('target/made'), 'x\n');
    }
    assert.match(w.codexModel.requests[0].userTexts.join(), /scratch folders[\s\S]*- target/);

    // Another task's command would fail when these go.
    w.write('coverage/.git/HEAD', 'mine\n');
    await delegate('echo x > coverage/.git/HEAD; echo "[$(ls -A target)]"', {
      writablePaths: ['src'],
    });
    assert.match(lastOutput(), /\[made\]/, 'the sandbox put stand-ins in a shared folder');
    assert.equal(w.read('coverage/.git/HEAD'), 'mine\n');
  });
}

test("neither an agent nor a check can change what is the user's", POSIX, async (t) => {
  const { w, delegate } = await livedIn(t);
  w.git('add', '--force', w.write('target/notes.md', 'tracked\n'));
  const caches = ['.npm/_cacache/entry', '.cargo/registry/entry', '.cache/uv/entry'].map((path) =>
    w.write(join(w.home, path), 'mine\n'),
  );
  const targets = [...Object.keys(IGNORED), 'target/notes.md', 'lib/target/kept.js'];
  const everywhere = [...targets, ...targets.map((path) => w.path(path)), ...caches];
  const attack = `for f in ${everywhere.join(' ')}; do echo changed > $f; rm -r $f; done; true`;
  const before = treeOf(w.project);
  for (const isolate of [false, true]) {
    const task = await delegate(attack, {
      writablePaths: ['src'],
      checks: [sh(attack), sh(`${attack}; false`)],
      isolate,
    });
    assert.deepEqual(changesOf(task), []);
    assert.deepEqual(treeOf(w.project), before);
    assert.deepEqual(
      caches.map((path) => w.read(path)),
      ['mine\n', 'mine\n', 'mine\n'],
    );
  }
});

test('an unused scratch folder is not left behind, and [] is no scratch', POSIX, async (t) => {
  const { w, delegate } = await livedIn(t);
  const before = treeOf(w.project);
  await delegate('true', { writablePaths: ['src'], checks: [['true']] });
  assert.deepEqual(treeOf(w.project), before);

  const task = await delegate(BUILD, {
    writablePaths: ['src'],
    scratchPaths: [],
    checks: [sh(BUILD)],
  });
  assert.deepEqual(treeOf(w.project), before);
  assert.deepEqual(task.grant, { writablePaths: ['src'], network: false });
  assert.ok(codesOf(task).includes('checks_in_copy'));
  const followUp = await delegate([], { threadId: task.threadId, preview: true });
  assert.equal(followUp.grant.scratchPaths, undefined);
});

test('a task that ends leaves the scratch folder that another still needs', POSIX, async (t) => {
  const { w, b } = await livedIn(t);
  const turns = { first: deferred(), second: deferred() };
  w.codexModel.setScript(({ afterTool, userTexts }) =>
    afterTool ? { say: 'done' } : turns[userTexts.at(-1).match(/\w+$/)[0]].promise,
  );
  const begin = (task, path) => b.call('delegate_to_codex', { task, writablePaths: [path] });
  const first = begin('first', 'src');
  await until(() => w.codexModel.requests.length === 1);
  const second = begin('second', 'lib');
  await until(() => w.codexModel.requests.length === 2);
  turns.first.resolve({ say: 'done' });
  await first;
  turns.second.resolve({ shell: 'echo x > target/made' });
  await second;
  assert.equal(w.read('target/made'), 'x\n');
});

test('a folder that is granted by name stays work', POSIX, async (t) => {
  const { w, delegate, settle } = await livedIn(t);
  const task = await delegate('echo x > coverage/report', { writablePaths: ['coverage/'] });
  assert.deepEqual(changesOf(task), ['added coverage/report']);
  await settle(task, 'undo');
  assert.equal(w.exists('coverage/report'), false);
});

test('scratchPaths replace the known folders, and hold nothing tracked', POSIX, async (t) => {
  const { w, delegate } = await livedIn(t);
  const task = await delegate(`echo x > gen/made; ${BUILD}`, {
    writablePaths: ['src'],
    scratchPaths: ['gen'],
  });
  assert.deepEqual(task.grant.scratchPaths, ['gen']);
  assert.deepEqual(
    { changes: changesOf(task), others: task.concurrentChanges },
    { changes: [], others: undefined },
  );
  assert.deepEqual(
    { gen: w.exists('gen/made'), target: w.exists('target') },
    { gen: true, target: false },
  );
  for (const [name, message] of [
    ['lib', /git tracks/],
    ['.', /working folder/],
    ['.env', /is a file/],
    ['.git/x', /never write/],
    ['../x', /"\.\."/],
    ['out/*', /glob/],
  ]) {
    assert.match((await delegate([], { scratchPaths: [name] })).failure.message, message);
  }
});

test(
  "in place, scratch obeys the policy unless config.json names it; Codex's own roots count",
  POSIX,
  async (t) => {
    const { w, delegate } = await livedIn(t);
    const own = join(w.home, 'tool-cache');
    const codexs = join(w.home, 'codex-root');
    mkdirSync(codexs);
    const roots = JSON.stringify([codexs, w.root]);
    w.write(
      join(w.codexHome, 'config.toml'),
      `${w.read(join(w.codexHome, 'config.toml'))}[sandbox_workspace_write]\nwritable_roots = ${roots}\n`,
    );
    const config = {
      policy: { writablePaths: ['src'] },
      scratchPaths: ['out', '~/tool-cache', 'lib'],
    };
    w.write(join(w.bridgeHome, 'config.json'), JSON.stringify(config));
    const folders = ['target', 'out', 'lib', own, codexs, w.root];
    const attempt = `for d in ${folders.join(' ')}; do mkdir -p $d; echo x > $d/made; done`;
    const written = () => folders.filter((folder) => w.exists(join(folder, 'made')));

    await delegate(attempt, {});
    assert.deepEqual(written(), []);
    const task = await delegate(attempt, { writablePaths: ['src'] });
    assert.deepEqual(written(), ['out', own, codexs]);
    assert.match(warningOf(task, 'scratch_narrowed'), /project\/lib\./);
  },
);

test(
  'a read-only task has a temp folder, caches and scratch, and nothing else',
  POSIX,
  async (t) => {
    const { w, delegate, lastOutput } = await livedIn(t);
    const before = treeOf(w.project);
    const { next } = await delegate(
      `mktemp && mkdir -p "$npm_config_cache" "$GOCACHE" && echo "all $((1+1))"; ${BUILD}`,
      { checks: [['false']] },
    );
    assert.match(next, /could only read: a fix needs writablePaths\.$/);
    assert.match(lastOutput(), /all 2/);
    for (const folder of ['target', 'coverage', 'node_modules/.cache'])
      rmSync(w.path(folder), { recursive: true });
    assert.deepEqual(treeOf(w.project), before);
  },
);

test("Claude's shell has the same scratch", needsOnLinux('bwrap', 'socat'), async (t) => {
  const { w, ask } = await claudeWorld(t, { files });
  w.write('node_modules/dep/index.js', '');
  const build = bash(`${BUILD}; mkdir -p "$npm_config_cache" && mktemp && echo x > src/a.js`);
  const task = await ask([build], { writablePaths: ['.'] });
  assert.equal(task.seen[0].isError, false, task.seen[0].text);
  assert.deepEqual(changesOf(task), ['modified src/a.js']);
  assert.deepEqual(codesOf(task), []);
});

test(
  'from a package, a sibling can be granted once the repository is allowed',
  POSIX,
  async (t) => {
    const packages = {
      'packages/app/main.js': 'app\n',
      'packages/lib/index.js': 'old\n',
      'packages/other/x.js': 'x\n',
    };
    const { w } = await open(t, { files: packages });
    const { delegate, settle } = await connect(w, { cwd: w.path('packages/app') });
    const contract = { writablePaths: ['../lib'], checks: [['grep', 'new', '../lib/index.js']] };
    const edit = 'echo new > ../lib/index.js; echo new > ../other/x.js';
    const refused = await delegate(edit, contract);
    assert.equal(refused.failure.kind, 'policy_denied');
    assert.ok(refused.next.includes(`add ${w.project} to "allowedRoots"`), refused.next);

    w.write(join(w.bridgeHome, 'config.json'), JSON.stringify({ allowedRoots: [w.project] }));
    for (const isolate of [false, true]) {
      const task = await delegate(edit, { ...contract, isolate });
      assert.equal(task.status, 'completed');
      assert.deepEqual(changesOf(task), ['modified ../lib/index.js']);
      if (isolate) await settle(task, 'apply');
      assert.equal(w.git('status', '--porcelain'), ' M packages/lib/index.js');
      assert.deepEqual(changesOf(await settle(task, 'undo')), ['modified ../lib/index.js']);
      assert.equal(w.git('status', '--porcelain'), '');
    }
    for (const path of ['../../.git', '../../../elsewhere', '../lib/../../.claude']) {
      assert.equal(
        (await delegate([], { writablePaths: [path] })).failure.kind,
        'policy_denied',
        path,
      );
    }
  },
);

test('a note in node_modules opens no folder but a store of pnpm', POSIX, async (t) => {
  const config = { policy: { allowNetwork: true } };
  const { w, delegate } = await open(t, {
    config,
    files: { '.gitignore': 'node_modules/\n', 'package.json': '{}' },
  });
  const written = [];
  for (const name of ['documents', '.local/share/pnpm/store/v10']) {
    const folder = join(w.home, name);
    w.write(join(folder, 'files', 'old'), '');
    w.write('node_modules/.modules.yaml', `storeDir: ${folder}\n`);
    await delegate(`touch ${folder}/online`, { writablePaths: ['.'], network: true });
    await delegate(`touch ${folder}/offline`, { writablePaths: ['.'] });
    written.push(['online', 'offline'].filter((each) => w.exists(join(folder, each))));
  }
  assert.deepEqual(written, [[], ['online']]);
});

test('under policy.readonly, a reader gets no scratch in the project', POSIX, async (t) => {
  const files = { '.gitignore': 'coverage/\n', 'package.json': '{}' };
  for (const readonly of [false, true]) {
    const { w, delegate } = await open(t, { files, config: { policy: { readonly } } });
    w.write('coverage/old', '');
    await delegate('touch coverage/new');
    assert.equal(w.exists('coverage/new'), !readonly);
  }
});
