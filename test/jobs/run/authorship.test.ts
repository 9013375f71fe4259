// What the agent did not do is not its work, and the bridge leaves no mark. The real CLIs tell when they act.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { bash, claudeWorld, NEEDS_SHELL, write } from '../../agents/claude/helpers.ts';
import { addHooks } from '../../agents/codex/helpers.ts';
import { open } from '../../support/calls.ts';
import { addFilePatch } from '../../support/codex-model.ts';
import { inProcess, meanwhile, openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, changesOf, codesOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { until } from '../../support/wait.ts';

const WRITE = { writablePaths: ['.'] };
const LONG = Array.from({ length: 220 }, (_, index) => `line ${index}\n`).join('');
const files = { a: 'a\n', gone: 'gone\n', long: LONG, 'lib/c': 'c\n' };
const USERS = ['NOTES.md', 'a', 'gone'];

/** A step of the model's that comes after the user's edits. */
const afterUsersEdits = (w, step) => async () => {
  await sleep(300);
  w.write('NOTES.md', 'mine\n');
  w.write('a', 'mine\n');
  rmSync(w.path('gone'));
  await sleep(300);
  return step;
};

const ROUTES = [
  { codex: 'new', model: 'gpt-5.6-sol', transport: 'app-server' },
  { codex: 'old', model: 'gpt-5.5', transport: 'mcp-server' },
];

for (const { codex, model, transport } of ROUTES) {
  test(
    `over ${transport}, patches, commands and hooks are Codex's, and all else is the user's`,
    POSIX,
    async (t) => {
      const { w, delegate, settle } = await open(t, { codex, files, codexHome: { model } });
      await addHooks(w, { Stop: `echo x > '${w.path('by-hook')}'` });
      const steps = [
        { patch: addFilePatch('patched', 'x') },
        // Codex announces no command that its sandbox has refused.
        afterUsersEdits(w, {
          shell: 'echo x > refused; touch -d 2001-01-01 refused; mv lib moved; touch /etc/x',
        }),
        { shell: 'sleep 1; echo x > late', args: { yield_time_ms: 250 } },
        () => until(() => w.exists('late')).then(() => ({ say: 'done' })),
      ];
      const task = assertCompleted(await delegate(steps, WRITE));
      assert.equal(task.transport, transport);
      assert.deepEqual(changesOf(task), [
        'added by-hook',
        'added late',
        'deleted lib/c',
        'added moved/c',
        'added patched',
        'added refused',
      ]);
      assert.deepEqual(task.concurrentChanges, USERS);
      await settle(task, 'undo');
      assert.equal(w.git('status', '--porcelain'), ' M a\n D gone\n?? NOTES.md');

      const idle = () =>
        sleep(300)
          .then(() => w.write('a', 'again\n'))
          .then(() => sleep(300))
          .then(() => ({ say: 'done' }));
      const followUp = await delegate([idle], { threadId: task.threadId });
      assert.deepEqual(
        { changes: changesOf(followUp), users: followUp.concurrentChanges },
        { changes: ['added by-hook'], users: ['a'] },
      );
    },
  );
}

test("edits and commands are Claude's, and all else is the user's", NEEDS_SHELL, async (t) => {
  const { w, ask } = await claudeWorld(t, { files });
  const steps = [() => write('written'), afterUsersEdits(w, bash('echo x > ran'))];
  const task = assertCompleted(await ask(() => steps.shift()?.() ?? 'done', WRITE));
  assert.deepEqual(
    { changes: changesOf(task), users: task.concurrentChanges },
    { changes: ['added ran', 'added written'], users: USERS },
  );
});

test("in a file that both change, undo keeps the user's lines", POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, { files });
  const edit = (from, to) => w.write('long', w.read('long').replace(`line ${from}\n`, `${to}\n`));
  const steps = [
    meanwhile(() => edit(10, 'mine, before')),
    () => edit(1, 'agent'),
    meanwhile(() => [edit(100, 'mine, between'), w.write('draft', 'mine\n')]),
    () => [edit(50, 'agent'), rmSync(w.path('draft'))],
  ];
  const task = await delegate(steps, WRITE);
  assert.deepEqual(changesOf(task), ['deleted draft', 'modified long']);
  assert.deepEqual(task.diffStat, { files: 2, added: 2, removed: 3 });
  edit(210, 'mine, afterwards');
  const undone = await settle(task, 'undo');
  assert.deepEqual(
    { changes: changesOf(undone), codes: codesOf(undone) },
    { changes: ['added draft', 'modified long'], codes: [] },
  );
  assert.deepEqual(w.read('long').match(/^(?!line).+/gm), [
    'mine, before',
    'mine, between',
    'mine, afterwards',
  ]);
  assert.equal(w.read('draft'), 'mine\n');

  const shared = await delegate(
    ['echo x > new', meanwhile(() => w.write('new', 'x, and mine\n'))],
    WRITE,
  );
  assert.deepEqual((await settle(shared, 'undo')).concurrentChanges, ['new']);
  assert.equal(w.read('new'), 'x, and mine\n');
});

test("among many files, the user's line is seen before the agent's next edit", POSIX, async (t) => {
  const many = Object.fromEntries(
    Array.from({ length: 6000 }, (_, index) => [`many/${index % 60}/${index}`, '']),
  );
  const { w, b, turns, settle } = await openInProcess(t, { files: { ...files, ...many } });
  const edit = (from, to) => w.write('long', w.read('long').replace(`line ${from}\n`, `${to}\n`));
  // The agent's edit comes with the news of it, and so before any look through all of the files.
  const think = async ({ emit }) => {
    emit({ type: 'busy', id: 'turn', to: Date.now() });
    await sleep(600);
    edit(90, 'mine');
    await sleep(200);
    emit({ type: 'busy', id: 'patch', from: Date.now() - 20 });
    edit(5, 'agent');
  };
  turns.push(think);
  await settle(await b.call('delegate_to_codex', { task: 'Work.', ...WRITE }), 'undo');
  assert.deepEqual(w.read('long').match(/^(?!line).+/gm), ['mine']);
});

test('with no sandbox, an edit of the user outside the grant is no violation', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files, config: { unsandboxed: true } });
  const task = await delegate(['echo x > lib/c', meanwhile(() => w.write('a', 'mine\n'))], {
    writablePaths: ['lib'],
  });
  assert.deepEqual(
    { status: task.status, users: task.concurrentChanges },
    { status: 'completed', users: ['a'] },
  );
});

test(
  'git sees no placeholder while a command runs, and no .mcp.json survives',
  NEEDS_SHELL,
  async (t) => {
    const { w, delegate } = await open(t, { files: { '.gitignore': 'running\n' } });
    const before = treeOf(w.project);
    const waiting = 'touch running; while [ -e running ]; do sleep 0.1; done';
    async function statusDuring(task) {
      await until(() => w.exists('running'), 'the command', 60_000);
      const status = w.git('status', '--porcelain');
      rmSync(w.path('running'));
      assertCompleted(await task);
      return status;
    }
    assert.equal(await statusDuring(delegate(waiting, WRITE)), '');
    const claude = await w.bridge({ args: ['--agents', 'claude'] });
    w.claudeModel.setScript([bash(waiting)]);
    assert.equal(
      await statusDuring(claude.call('delegate_to_claude', { task: 'go', ...WRITE })),
      '',
    );

    for (const line of [
      'echo {} > .mcp.json',
      'echo {} > x; ln -s x .mcp.json; rm x',
      'mkdir .mcp.json; touch .mcp.json/x',
    ]) {
      await delegate(line, WRITE);
      assert.deepEqual(treeOf(w.project), before, line);
    }
  },
);

test("what a command writes while its agent is being stopped is the task's", POSIX, async (t) => {
  const { w, call, delegate } = await inProcess(t, { files });
  w.write('draft', 'only copy\n');
  const stop = new AbortController();
  async function stopped({ emit, signal }) {
    stop.abort();
    emit({ type: 'busy', id: 'turn', to: Date.now() });
    await sleep(200);
    w.write('draft', 'overwritten\n');
    await sleep(200);
    signal.throwIfAborted();
  }
  const task = await delegate([stopped], WRITE, { signal: stop.signal });
  assert.deepEqual(changesOf(task), ['modified draft']);
  await call('settle_bridge_task', { taskId: task.taskId, action: 'undo' });
  assert.equal(w.read('draft'), 'only copy\n');
});
