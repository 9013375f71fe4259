import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { parseJson } from '../support/client.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { needsOnLinux } from '../support/needs.ts';
import { codesOf, kindOf } from '../support/results.ts';
import { recordPath } from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

/** The files of a bridge home after one task, as release 0.1.0 wrote them. Never update it: users have such homes. */
const FORMAT_1 = readFileSync(join(import.meta.dirname, 'fixtures', 'format-1.json'), 'utf8');
const NAMESPACE_TOOLS = ['unshare', 'nsenter'];

function needsNamespaces() {
  const isDenied = spawnSync('unshare', ['-Urm', 'true']).status > 0;
  return isDenied ? { skip: 'user namespaces are denied' } : needsOnLinux(...NAMESPACE_TOOLS);
}

function plant(w, taskId, { result, ...fields } = {}) {
  const base = {
    format: 1,
    taskId,
    createdAt: new Date(),
    title: 'Old',
    owner: { pid: 1, started: 'gone' },
    thread: {},
  };
  const record = {
    ...base,
    cwd: w.project,
    ...fields,
    result: { status: 'completed', taskId, agent: 'codex', ...result },
  };
  return w.write(recordPath(w, taskId), JSON.stringify(record));
}

test('a task recorded in format 1 can be read, continued and undone', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createWorld(t, { files: { 'a.txt': 'new\n' } });
  const files = JSON.parse(FORMAT_1.replaceAll('/PROJECT', w.project));
  for (const [name, text] of Object.entries(files)) w.write(join(w.bridgeHome, name), text);
  const b = await w.bridge();
  const [{ taskId, title, threadId }] = (await b.call('get_bridge_task')).tasks;
  const { status, answer, changedFiles } = await b.call('get_bridge_task', { taskId });
  assert.equal(title, 'Edit a.txt');
  assert.equal(status, 'completed');
  assert.equal(answer, 'Edited.');
  assert.deepEqual(changedFiles, [{ path: 'a.txt', change: 'modified' }]);
  assert.match((await b.call('get_bridge_task', { taskId, detail: 'diff' })).diff, /-old\n\+new\n/);
  const { grant } = await b.call('continue_codex_task', { threadId, task: 'More', preview: true });
  assert.deepEqual(grant, { writablePaths: ['.'], network: false });
  const forgotten = await b.call('continue_codex_task', { threadId, task: 'More' });
  assert.deepEqual(
    [kindOf(forgotten), /^Start a new task/.test(forgotten.next)],
    ['not_found', true],
  );
  assert.equal((await b.call('settle_bridge_task', { taskId, action: 'undo' })).settled, 'undone');
  assert.equal(w.read('a.txt'), 'old\n');
});

test('a wrong id or record gives a clear error, and the other records stay readable', async (t) => {
  const w = await createWorld(t);
  plant(w, '000000000001');
  plant(w, '000000000002', { format: 3 });
  plant(w, '000000000003', { title: null });
  w.write(recordPath(w, '000000000004'), Buffer.alloc(300));
  mkdirSync(recordPath(w, '000000000005'), { recursive: true });
  plant(w, '000000000006', { cwd: w.home });
  const b = await w.bridge();
  const cases = [
    ['ffffffffffff', 'not_found', /no task ffffffffffff/],
    ['task-1', 'invalid_request', /12 hex digits/],
    ['../tasks/000000000001', 'invalid_request', /12 hex digits/],
    [recordPath(w, '000000000001'), 'invalid_request', /12 hex digits/],
    ['000000000002', 'invalid_request', /newer bridge/],
    ['000000000003', 'not_found', /damaged/],
    ['000000000004', 'not_found', /damaged/],
    ['000000000006', 'policy_denied', /outside/],
  ];
  for (const tool of ['get_bridge_task', 'cancel_bridge_task']) {
    for (const [taskId, kind, message] of cases) {
      const result = await b.call(tool, { taskId });
      assert.equal(result.isError, true, taskId);
      assert.deepEqual(kindOf(result), kind, taskId);
      assert.equal(!!result.next, true, taskId);
      assert.match(result.failure.message, message);
    }
  }
  const { tasks, warnings } = await b.call('get_bridge_task');
  assert.deepEqual(
    tasks.map(({ taskId }) => taskId),
    ['000000000001'],
  );
  assert.deepEqual(warnings[0].message.match(/\d{12}/g).sort(), [
    '000000000002',
    '000000000003',
    '000000000004',
    '000000000005',
  ]);
});

test('a task from the command line prunes what is old and finished, and nothing else', async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: 'done' }] });
  const home = (...parts) => join(w.bridgeHome, ...parts);
  const age = (days, record) =>
    utimesSync(dirname(record), new Date(), new Date(Date.now() - days * 86_400_000));
  const pointer = w.write(
    home('threads', Buffer.from('old-thread').toString('hex')),
    '000000000001',
  );
  const saved = w.write(home('saved', '000000000001', 'mine.txt'), 'mine');
  w.write(home('worktrees', '000000000003', 'work.json'), '{}');
  age(31, plant(w, '000000000001', { result: { threadId: 'old-thread' } }));
  age(29, plant(w, '000000000002'));
  age(31, plant(w, '000000000003', { worktreeId: '000000000003' }));
  age(31, plant(w, '000000000004', { format: 3 }));
  const { taskId } = JSON.parse((await w.cli(['run', 'Go', '--json'])).stdout);
  assert.deepEqual(readdirSync(home('tasks')).sort(), [
    '000000000002',
    '000000000003',
    '000000000004',
    taskId,
  ]);
  assert.equal(w.exists(pointer), false);
  assert.equal(w.exists(saved), true);
  assert.deepEqual(readdirSync(home('claims')), []);
});

test(
  'a full disk gives a clear error, costs no answer and harms no record',
  needsNamespaces(),
  async (t) => {
    const w = await createWorld(t, { config: {}, programs: NAMESPACE_TOOLS });
    // The bridge's home is a small tmpfs, which only the holder's mount namespace shows.
    const mount = 'mount -t tmpfs -o size=1m,mode=700 tmpfs "$0" && exec sleep 600';
    const { pid } = w.run('unshare', ['-Urm', 'sh', '-c', mount, w.bridgeHome]).child;
    await until(() => w.processes().some(({ command }) => command === 'sleep 600'));
    const inside = (...argv) =>
      w.run('nsenter', ['-U', '-m', '--preserve-credentials', '-t', String(pid), ...argv]);
    const cli = async (...args) => {
      const { stdout, stderr } = await inside(
        process.execPath,
        SERVER,
        ...args,
        '--json',
        '--project-dir',
        w.project,
      );
      return parseJson(stdout) ?? assert.fail(stderr);
    };
    const filler = join(w.bridgeHome, 'filler');
    const fillThenSay = async () => {
      await inside('dd', 'if=/dev/zero', `of=${filler}`, 'bs=4k', 'count=1024');
      return { say: 'precious '.repeat(20_000) };
    };

    w.codexModel.setScript([{ say: 'first' }]);
    const first = await cli('run', 'Go');
    w.codexModel.setScript(fillThenSay);
    const second = await cli('run', 'Go');
    assert.equal(second.status, 'completed');
    assert.equal(second.answer.length, 180_000);
    assert.equal(codesOf(second).at(-1), 'not_recorded');

    await fillThenSay();
    for (const flags of [[], ['--background']]) {
      const { failure, next } = await cli('run', 'Go', ...flags);
      assert.match(`${failure.message} ${next}`, /^The disk is full.*Free some disk space/);
    }
    assert.equal((await cli('show', first.taskId)).answer, 'first');
    const { tasks } = await cli('tasks');
    assert.deepEqual(
      tasks.map(({ status }) => status),
      ['interrupted', 'completed'],
    );
    await inside('rm', filler);
    assert.match((await cli('show', second.taskId)).failure.message, /could not record its result/);
  },
);

test('secrets are masked in results, progress, records and the audit log, but not in files', {
  skip: IS_WINDOWS,
}, async (t) => {
  const key = `sk-${'a1B2'.repeat(10)}`;
  // The cut at 20,000 characters goes through the key.
  const answer = `ann@example.com ${'x'.repeat(19_960)} ${key} and more text after it`;
  const w = await createWorld(t, {
    config: { redactEmails: true },
    codexScript: [{ shell: `echo ${key} > key.txt # ann@example.com` }, { say: answer }],
  });
  const log = join(w.root, 'logs', 'audit.jsonl');
  const b = await w.bridge({ env: { CODEX_BRIDGE_AUDIT_LOG: log, CODEX_BRIDGE_DEBUG: '1' } });
  const { taskId } = await b.call(
    'delegate_to_codex',
    { task: `Save ${key}`, writablePaths: ['.'] },
    { onProgress() {} },
  );
  const { diff } = await b.call('get_bridge_task', { taskId, detail: 'diff' });
  await b.call('delegate_to_codex', { task: 'Go', network: true });
  await b.call('delegate_to_codex', { task: 'Go', [key]: 1 });
  await assert.rejects(b.call('no_such_tool'));

  const told = JSON.stringify(b.messages);
  const stored = [
    recordPath(w, taskId),
    join(dirname(recordPath(w, taskId)), 'answer.txt'),
    log,
  ].map((file) => w.read(file));
  assert.doesNotMatch([told, b.stderr, ...stored].join('\n'), /a1B2|ann@/);
  assert.match(told, /Codex is running: [^"]*# \[EMAIL_REDACTED\]/);
  assert.equal(diff.includes('+sk-[REDACTED]'), true);
  assert.equal(w.read('key.txt'), `${key}\n`);

  const lines = w
    .read(log)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    lines.map(({ tool, success, failure }) => [tool, success, failure]),
    [
      ['delegate_to_codex', true, undefined],
      ['get_bridge_task', true, undefined],
      ['delegate_to_codex', false, 'policy_denied'],
      ['delegate_to_codex', false, 'invalid_request'],
      ['no_such_tool', false, 'not_found'],
    ],
  );
  const { task_id, task_summary, files_changed } = lines[0];
  assert.deepEqual(task_id, taskId);
  assert.equal(task_summary, 'Save sk-[REDACTED]');
  assert.deepEqual(files_changed, ['key.txt']);
  assert.deepEqual(
    [log, dirname(recordPath(w, taskId))].map((path) => statSync(path).mode & 0o777),
    [0o600, 0o700],
  );

  const unlogged = await w.bridge({ env: { CODEX_BRIDGE_AUDIT_LOG: w.home } });
  assert.deepEqual(codesOf(await unlogged.call('get_bridge_task')), ['audit_failed']);
});

test('a call that a damaged config.json stops is audited in the same file as any other', async (t) => {
  const w = await createWorld(t);
  const b = await w.bridge({ env: { CODEX_BRIDGE_AUDIT_LOG: '~/audit.jsonl' } });
  await b.call('get_bridge_task');
  w.write(join(w.bridgeHome, 'config.json'), '{');
  await b.call('get_bridge_task');
  const lines = w.read(join(w.home, 'audit.jsonl')).trimEnd().split('\n');
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).status),
    ['completed', 'failed'],
  );
  assert.equal(w.exists('~'), false);
});

test('an isolated task that died before it had a worktree names no branch', async (t) => {
  const w = await createWorld(t);
  const taskId = '000000000001';
  plant(w, taskId, {
    worktreeId: taskId,
    result: { status: 'running', branch: `codex-bridge/${taskId}` },
  });
  const { status, branch } = await (await w.bridge()).call('get_bridge_task', { taskId });
  assert.equal(status, 'interrupted');
  assert.equal(branch, undefined);
});
