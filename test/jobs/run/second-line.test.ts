import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listPlaceholders } from '../../../plugins/codex-capability-bridge/src/checkout/placeholders.ts';
import { connect, open } from '../../support/calls.ts';
import { addFilePatch } from '../../support/codex-model.ts';
import { POSIX } from '../../support/machine.ts';
import { changesOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { until } from '../../support/wait.ts';

const files = { 'src/a': 'a\n', 'lib/c': 'c\n', 'notes.txt': 'notes\n', '.gitignore': 'build/\n' };

test(
  "a change outside a grant that held is someone else's, and undo leaves it",
  POSIX,
  async (t) => {
    const { w, delegate, settle } = await open(t, { files });
    const editMeanwhile = () => w.write('notes.txt', 'mine\n') && { shell: 'echo x > src/a' };
    const result = await delegate(editMeanwhile, { writablePaths: ['src'] });
    assert.deepEqual(
      [result.status, changesOf(result), result.concurrentChanges],
      ['completed', ['modified src/a'], ['notes.txt']],
    );
    await settle(result, 'undo');
    assert.deepEqual([w.read('src/a'), w.read('notes.txt')], ['a\n', 'mine\n']);

    const planted = await delegate(
      'mkdir -p src/pkg/.claude; echo x > src/pkg/.claude/settings.json',
      {
        writablePaths: ['src'],
      },
    );
    assert.deepEqual(
      [planted.failure.kind, planted.violations],
      ['scope_violation', [{ path: 'src/pkg/.claude/settings.json', reverted: false }]],
    );
  },
);

test(
  'with no sandbox, only what the agent is known to have written is reverted, and saved first',
  POSIX,
  async (t) => {
    const { w, delegate } = await open(t, { files, config: { unsandboxed: true } });
    w.write('lib/c', 'uncommitted\n');
    w.write('build/old', '');
    const patches = ['lib/c', 'new/file', 'build/unseen'].map((path) => ({
      patch: addFilePatch(path, 'x'),
    }));
    const result = await delegate([...patches, 'echo x > notes.txt; echo x > src/a'], {
      writablePaths: ['src'],
    });
    assert.equal(result.failure.kind, 'scope_violation');
    assert.deepEqual(
      result.violations.map(({ path, reverted, savedAt }) => [
        path,
        reverted,
        savedAt && w.read(savedAt),
      ]),
      [
        ['lib/c', true, 'x\n'],
        ['new/file', true, 'x\n'],
        ['notes.txt', false, undefined],
        ['build/unseen', false, undefined],
      ],
    );
    assert.deepEqual(
      [w.read('lib/c'), w.exists('new'), w.read('notes.txt')],
      ['uncommitted\n', false, 'x\n'],
    );
    assert.deepEqual(changesOf(result), ['modified notes.txt', 'modified src/a']);
  },
);

test('one writer holds a grant across processes, until it dies', POSIX, async (t) => {
  const { w, b, start } = await open(t, { files });
  const other = await connect(w);
  const before = treeOf(w.project);
  start({ hang: true }, { writablePaths: ['src'] });
  await until(() => w.codexModel.requests.length === 1);
  const [holder] = (await other.b.call('get_bridge_task')).tasks;

  const startedAt = Date.now();
  const busy = await other.delegate([], { writablePaths: ['src/a'] });
  assert.equal(busy.failure.kind, 'project_busy');
  assert.ok(busy.failure.message.includes(holder.taskId) && Date.now() - startedAt >= 5000);
  for (const args of [{}, { writablePaths: ['lib'] }, { writablePaths: ['src'], isolate: true }]) {
    assert.equal((await other.delegate([], args)).status, 'completed');
  }
  assert.equal((await other.settle(holder, 'undo')).failure.kind, 'project_busy');

  b.child.kill('SIGKILL');
  await b.exited;
  assert.deepEqual(changesOf(await other.delegate('echo x > src/a', { writablePaths: ['.'] })), [
    'modified src/a',
  ]);
  assert.deepEqual(treeOf(w.project), { ...before, 'src/a': '644 x\n' });
});

test(
  "a task that ends leaves alone the stand-ins that another task's sandbox needs",
  POSIX,
  async (t) => {
    const { w, b, start } = await open(t, {
      files,
      config: { agents: ['codex', 'claude'] },
      claudeScript: [{ hang: true }],
    });
    const before = treeOf(w.project);
    const isolated = await b.call('delegate_to_claude', {
      task: 'Wait.',
      writablePaths: ['.'],
      isolate: true,
      background: true,
    });
    await until(() => w.claudeModel.requests.length === 1);
    const inPlace = start({ hang: true }, { writablePaths: ['.'] });
    await until(() => w.codexModel.requests.length === 1);
    await b.call('cancel_bridge_task', { taskId: isolated.taskId });
    assert.ok(w.exists('.claude'));
    inPlace.cancel();
    await until(() => !w.exists('.claude'));
    assert.deepEqual(treeOf(w.project), before);
  },
);

test("a closed path outside the grant is not this task's placeholder", async (t) => {
  const { w } = await open(t, { files });
  const access = {
    cwd: w.project,
    writable: [{ path: w.path('src'), isFile: false }],
    readOnly: [w.path('lib/.claude'), w.path('src/closed')],
  };
  const listed = listPlaceholders(access, []);
  assert.deepEqual(
    access.readOnly.map((path) => listed.includes(path)),
    [false, true],
  );
});
