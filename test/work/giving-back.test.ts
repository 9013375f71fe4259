// What the bridge cannot give back, a task cannot touch. All else in the grant is work.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bash, claudeBridge, NEEDS_SHELL } from '../agents/claude/helpers.ts';
import { open, sh } from '../support/calls.ts';
import { openInProcess } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, changesOf, codesOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { ISOLATED, openAsUser, WRITE } from './helpers.ts';

const MIB = 2 ** 20;
const files = { '.gitignore': 'data/\ndist/\ncoverage\ngenerated/\n', 'src/a.js': 'a\n' };
const sparse = (w, path, size) => truncateSync(w.write(path, path), size);
const sumsOf = (w, ...paths) => execFileSync('cksum', paths, { cwd: w.project }).toString();

test(
  'undo gives back ignored folders, empty ones, their modes, and takes new ones',
  POSIX,
  async (t) => {
    const { w, delegate, settle } = await openAsUser(t, { files });
    for (const path of ['data/r.csv', 'data/deep/s.csv', 'dist/old.js', 'draft'])
      w.write(path, path);
    mkdirSync(w.path('uploads'), { mode: 0o700 });
    chmodSync(w.path('data'), 0o750);
    const before = treeOf(w.project);
    const tasks = {
      'git clean -qfdx': [
        'deleted data/deep/s.csv',
        'deleted data/r.csv',
        'deleted dist/old.js',
        'deleted draft',
      ],
      'echo x > data/r.csv; echo x > dist/new.js': ['modified data/r.csv', 'added dist/new.js'],
      ': > .gitignore; mv data/r.csv moved': [
        'modified .gitignore',
        'deleted data/r.csv',
        'added moved',
      ],
      'rmdir uploads; mkdir -p new/empty; chmod 777 data': [],
      'git init -q made; echo x > made/f; mkdir shut; echo x > shut/f; chmod 555 shut': [
        'added made/f',
        'added shut/f',
      ],
    };
    for (const [line, changes] of Object.entries(tasks)) {
      const task = await delegate(line, WRITE);
      assert.deepEqual(changesOf(task), changes);
      const undone = settle(task, 'undo');
      assert.deepEqual(
        { settled: undone.settled, codes: codesOf(undone) },
        { settled: 'undone', codes: [] },
      );
      assert.deepEqual(treeOf(w.project), before, line);
      assert.deepEqual(
        ['data', 'uploads'].map((path) => statSync(w.path(path)).mode & 0o777),
        [0o750, 0o700],
      );
    }
  },
);

test('large files come back, also behind a filter, and a touch is no change', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, {
    files: { '.gitattributes': '*.bin filter=lfs\n' },
  });
  w.git('config', 'filter.lfs.clean', 'cksum');
  for (const path of ['model.bin', 'tracked.dat']) sparse(w, path, 33 * MIB);
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Large');
  for (const path of ['dev.sqlite', 'touched']) sparse(w, path, 33 * MIB);
  const names = ['model.bin', 'tracked.dat', 'dev.sqlite', 'touched'];
  const before = sumsOf(w, ...names);
  const task = await delegate(
    'rm dev.sqlite tracked.dat; echo x >> model.bin; touch touched',
    WRITE,
  );
  assert.deepEqual(changesOf(task), [
    'deleted dev.sqlite',
    'modified model.bin',
    'deleted tracked.dat',
  ]);
  assert.deepEqual(codesOf(await settle(task, 'undo')), []);
  assert.equal(sumsOf(w, ...names), before);
});

test('400 MiB of deleted files are measured in little memory', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { w, b, delegate } = await open(t);
  for (let index = 0; index < 20; index++)
    sparse(w, `assets/${index}`, (index < 10 ? 10 : 30) * MIB);
  w.git('-c', 'core.compression=1', 'add', '--all');
  w.git('commit', '--quiet', '--message', 'Assets');
  const task = await delegate('rm -r assets', WRITE);
  assert.deepEqual(
    { files: task.changedFiles.length, codes: codesOf(task) },
    { files: 20, codes: [] },
  );
  const peakMib = /VmHWM:\s+(\d+)/.exec(w.read(`/proc/${b.child.pid}/status`))[1] / 1024;
  assert.ok(peakMib < 300, `${peakMib} MiB`);
});

test('unchanged bytes are copied once, and changed ones again', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, { files });
  sparse(w, 'data/large', 9 * MIB);
  for (let index = 0; index < 300; index++) w.write(`data/${index}`, 'first');
  const packsOf = async (line = 'true') => {
    let inodes = [];
    const look = () => {
      const tasks = join(w.bridgeHome, 'tasks');
      const packs = readdirSync(tasks, { recursive: true }).filter((name) =>
        name.includes('baseline/pack'),
      );
      inodes = packs
        .map((name) => statSync(join(tasks, name)))
        .map(({ ino, mtimeMs }) => `${ino} ${mtimeMs}`)
        .sort();
    };
    return { task: await delegate([look, line], WRITE), inodes };
  };
  await packsOf();
  const first = await packsOf();
  assert.ok(first.inodes.length >= 2);
  assert.deepEqual((await packsOf()).inodes, first.inodes);
  w.write('data/7', 'later');
  const before = treeOf(w.project);
  await settle((await packsOf('rm -r data')).task, 'undo');
  assert.deepEqual(treeOf(w.project), before);
});

test(
  'what is too large to save is closed to both agents, and the rest stays open',
  NEEDS_SHELL,
  async (t) => {
    const { w, delegate, settle } = await open(t, { files });
    for (let index = 0; index < 40; index++) sparse(w, `lab/data/${index}`, 600 * MIB);
    w.write('dist/old.js', 'old');
    mkdirSync(w.path('odd'));
    writeFileSync(Buffer.concat([Buffer.from(w.path('odd/caf')), Buffer.of(0xe9)]), 'latin-1');
    const line = 'for p in lab/data odd; do rm -r $p; done; echo new > dist/old.js';
    const isIntact = () =>
      readdirSync(w.path('lab/data')).length === 40 && readdirSync(w.path('odd')).length === 1;

    const task = await delegate([line, 'mv lab moved', 'rm -r moved'], WRITE);
    assert.deepEqual(task.grant.readOnlyPaths.sort(), ['lab/data', 'odd']);
    assert.match(JSON.stringify(w.codexModel.requests[0].userTexts), /read-only.*lab\/data/);
    assert.deepEqual(
      { changes: changesOf(task), isIntact: isIntact() },
      { changes: ['modified dist/old.js'], isIntact: true },
    );
    await settle(task, 'undo');

    const byClaude = await (await claudeBridge(w)).ask(
      [bash(line), bash('p=lab; mv $p moved'), bash('rm -r moved')],
      WRITE,
    );
    assert.deepEqual(
      { changes: changesOf(byClaude), isIntact: isIntact() },
      { changes: ['modified dist/old.js'], isIntact: true },
    );

    const requests = w.codexModel.requests.length;
    const named = await delegate('true', { writablePaths: ['odd'] });
    assert.match(named.failure.message, /could not be undone.*not UTF-8/);
    assert.equal(w.codexModel.requests.length, requests);
  },
);

test(
  'in a folder that can be neither saved nor closed, a task is refused and a picture is made',
  POSIX,
  async (t) => {
    const { w, b, delegate } = await open(t, { git: false, codexHome: { images: true } });
    for (let index = 0; index < 80; index++) sparse(w, `film-${index}.mov`, 600 * MIB);
    const refused = await delegate('rm film-1.mov', WRITE);
    assert.match(refused.failure.message, /could not be undone.*1,024 MiB/);
    assert.match(refused.next, /writablePaths/);
    assert.equal(w.codexModel.requests.length, 0);
    assert.deepEqual(changesOf(await delegate('echo x > notes/a', { writablePaths: ['notes/'] })), [
      'added notes/a',
    ]);

    w.codexModel.setScript([{ image: 'a cat' }, { say: 'done' }]);
    const args = { capability: 'imagegen', task: 'A cat.', outputPath: 'cat.png' };
    const picture = assertCompleted(await b.call('run_codex_capability', args));
    assert.deepEqual(changesOf(picture), ['added cat.png']);
    await b.call('settle_bridge_task', { taskId: picture.taskId, action: 'undo' });
    assert.equal(w.exists('cat.png'), false);
  },
);

test('all that passed in a worktree is applied, and only scratch is not', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, {
    files: { ...files, 'package.json': '{}', 'a/b/c/package.json': '{}' },
  });
  for (const path of ['generated/v.js', 'src/coverage/old.js', 'a/b/c/coverage/old'])
    w.write(path, 'old\n');
  const before = treeOf(w.project);
  const check = sh(
    'grep -q new generated/v.js && cat src/coverage/old.js src/coverage/b.js && test -d tmp',
  );
  const line =
    'mkdir -p tmp coverage a/b/c/coverage; echo new | tee generated/v.js src/coverage/b.js coverage/r a/b/c/coverage/r';
  const task = assertCompleted(await delegate(line, { ...ISOLATED, checks: [check] }));
  assert.ok(task.grant.scratchPaths.includes('a/b/c/coverage'));
  const applied = await settle(task, 'apply');
  assert.deepEqual(
    { changes: changesOf(applied), codes: codesOf(applied) },
    { changes: ['modified generated/v.js', 'added src/coverage/b.js'], codes: [] },
  );
  assert.equal((await w.run(check[0], check.slice(1))).code, 0);
  await settle(task, 'undo');
  assert.deepEqual(treeOf(w.project), before);

  const clashing = await delegate('echo theirs > generated/v.js', ISOLATED);
  w.write('generated/v.js', 'mine\n');
  assert.equal((await settle(clashing, 'apply')).failure.kind, 'conflict');
});

test(
  "the user's own files are saved and applied, whatever their folder is called",
  POSIX,
  async (t) => {
    const own = {
      Gemfile: '',
      'vendor/javascript/mine.js': 'mine',
      'tool/main.py': 'mine',
      'tool/pyvenv.cfg': '',
    };
    const { w, delegate, settle } = await openInProcess(t, { files: own, git: false });
    const before = treeOf(w.project);
    await settle(await delegate('rm -r vendor tool', WRITE), 'undo');
    assert.deepEqual(treeOf(w.project), before);

    w.write('.gitignore', 'node_modules\nvendor\n');
    w.write('src/vendor/old.js', 'old');
    for (const command of ['init', 'add --all', 'commit --message Start'])
      w.git(...command.split(' '));
    const line =
      'mkdir -p fixtures/node_modules; echo x | tee fixtures/node_modules/a.js src/vendor/new.js';
    const applied = await settle(await delegate(line, ISOLATED), 'apply');
    assert.deepEqual(changesOf(applied), [
      'added fixtures/node_modules/a.js',
      'added src/vendor/new.js',
    ]);
  },
);
