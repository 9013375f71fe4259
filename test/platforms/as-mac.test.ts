// The bridge's branches for macOS, taken on Linux. Seatbelt itself is known only from Codex's source.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, readdirSync, symlinkSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { test } from 'node:test';
import { hidingsOf } from '../../plugins/codex-capability-bridge/src/agents/codex/hiding.ts';
import { profileFor } from '../../plugins/codex-capability-bridge/src/agents/codex/profile.ts';
import { realPath } from '../../plugins/codex-capability-bridge/src/base/paths.ts';
import { refusalsIn } from '../../plugins/codex-capability-bridge/src/judges/checks/refusals.ts';
import { openedWhole } from '../../plugins/codex-capability-bridge/src/judges/checks/site.ts';
import { connect, sh } from '../support/calls.ts';
import { inProcess, shell } from '../support/in-process.ts';
import { assertCompleted, assertFails, changesOf } from '../support/results.ts';
import { hangAfter } from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { ignoringCase, NEEDS_FUSE } from '../work/mount.ts';

const LINUX = { skip: process.platform !== 'linux' };
const files = {
  'src/a.js': 'a\n',
  'README.md': 'read\n',
  'package.json': '{}',
  '.gitignore': 'coverage/\n.env\n',
};

async function openAsMac(t, options) {
  const w = await createWorld(t, { files, ...options });
  const log = w.write(join(w.root, 'calls.log'), '');
  const preload = JSON.stringify(join(import.meta.dirname, '..', 'support', 'as-mac.cjs'));
  const asMac = (env) =>
    connect(w, { env: { NODE_OPTIONS: `--require ${preload}`, CALL_LOG: log, ...env } });
  const count = (what) =>
    w
      .read(log)
      .split('\n')
      .filter((line) => line === what).length;
  return { w, asMac, count, ...(await asMac()) };
}

function faultOf(path) {
  try {
    lstatSync(path);
    return 'none';
  } catch (error) {
    return error.code;
  }
}

function writableRootsOf({ definition }) {
  return Object.entries(definition.filesystem).flatMap(([path, entry]) => {
    const parts = Object.entries(typeof entry === 'string' ? { '.': entry } : entry);
    return parts.flatMap(([name, right]) =>
      right === 'write' && isAbsolute(path) ? join(path, name) : [],
    );
  });
}

test(
  "every profile keeps Seatbelt's rules for writable roots, and opens the real temp folder",
  LINUX,
  async (t) => {
    const { w, delegate } = await inProcess(t, {
      files,
      config: { unsandboxed: false, policy: { allowNetwork: true } },
    });
    w.write('.env', 'KEY=1\n');
    w.write('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Read(.env)'] } }));
    symlinkSync('src', w.path('linked'));

    let held = 0;
    function hold({ terms: { access, commandEnv } }) {
      assert.ok(commandEnv.TMPPREFIX.startsWith(access.scratch.temp));
      assert.ok(commandEnv.xcrun_db.startsWith(access.scratch.temp));
      const sites = [access, openedWhole(access, access.cwd, access.cwd)];
      const hidings = sites.flatMap((site) =>
        [true, false].flatMap((isOld) => hidingsOf(site, isOld)),
      );
      for (const hiding of hidings) {
        for (const options of [{}, { withTemp: true, withLoopback: true }]) {
          const roots = writableRootsOf(profileFor('id', hiding.access, options));
          for (const root of roots) {
            // A missing one is fine. Any other error, such as ENOTDIR, fails each command.
            assert.match(faultOf(root), /^(ENOENT|none)$/, root);
            assert.equal(realPath(root), root);
          }
          assert.equal(
            roots.includes(realPath(tmpdir())),
            options.withTemp ?? hiding.access.writable.length > 0,
          );
          held++;
        }
      }
    }
    const grants = [
      [],
      ['.'],
      ['src'],
      ['README.md'],
      ['new.txt', 'new/'],
      ['linked/a.js', 'linked'],
    ];
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    try {
      for (const writablePaths of grants) {
        for (const isolate of [false, true])
          assertCompleted(await delegate([hold], { writablePaths, isolate, network: isolate }));
      }
    } finally {
      Object.defineProperty(process, 'platform', { value: 'linux' });
    }
    assert.ok(held >= 12 * 8);
  },
);

test('a profile that the sandbox refuses starts no turn', LINUX, async (t) => {
  // The sandbox of Linux chokes on a file that is granted as macOS needs it.
  const { w, delegate } = await openAsMac(t);
  const task = await delegate([], { writablePaths: ['README.md'] });
  assertFails(task, 'agent_unavailable', /cannot enforce this grant, so no turn/, /folders above/);
  assert.deepEqual(w.codexModel.requests, []);
});

test('a process that has left its group is ended with the turn', LINUX, async (t) => {
  const { w, delegate } = await openAsMac(t);
  const ending = [];
  function detach() {
    const [taskId] = readdirSync(join(w.bridgeHome, 'tasks'));
    const start = (tag) =>
      spawn('sleep', ['30'], { detached: true, env: { ...w.env, CODEX_BRIDGE_TASK: tag } });
    ending.push(once(start(taskId), 'exit'), start(`${taskId}0`));
    return { say: 'done' };
  }
  assertCompleted(await delegate(detach));
  const [exit, other] = ending;
  assert.deepEqual(await exit, [null, 'SIGKILL']);
  assert.equal(other.signalCode, null);
});

test('a task lives on where ps cannot start, and a wait starts it seldom', LINUX, async (t) => {
  const { w, b, asMac, count } = await openAsMac(t);
  hangAfter(w);
  const { taskId } = await b.call('delegate_to_codex', { task: 'Work.', background: true });
  await until(() => w.codexModel.requests.length > 0);
  const other = await asMac({ PS_FAILS: '3' });
  const before = count('ps');
  assert.equal(
    (await other.b.call('get_bridge_task', { taskId, waitSeconds: 2 })).status,
    'running',
  );
  assert.ok(count('ps') - before <= 3, String(count('ps') - before));
  assert.equal((await other.b.call('cancel_bridge_task', { taskId })).status, 'cancelled');
});

test(
  '200 files cost few flushes, and survive the loss of what was not flushed',
  LINUX,
  async (t) => {
    const { w, delegate, settle, count } = await openAsMac(t);
    const task = await delegate('for n in $(seq 200); do echo $n > src/$n; done', {
      writablePaths: ['src'],
      isolate: true,
    });
    // About 40, and one more each time that the running task's record is saved.
    assert.ok(count('flush') < 60, String(count('flush')));
    await settle(task, 'discard');
    const blobs = join(w.bridgeHome, 'tasks', task.taskId, 'blobs');
    const log = w.read(
      join(
        blobs,
        readdirSync(blobs).find((name) => name.endsWith('.log')),
      ),
    );
    const logged = readdirSync(blobs).filter((name) => log.includes(name));
    assert.equal(logged.length, 196);
    for (const name of logged) truncateSync(join(blobs, name));
    assert.equal((await settle(task, 'apply')).changedFiles.length, 200);
    assert.equal(w.read('src/200'), '200\n');
  },
);

test(
  'an edit in a folder that was named in Finder is the work of the task',
  NEEDS_FUSE,
  async (t) => {
    const { w, call, delegate } = await inProcess(t, {
      git: false,
      config: { unsandboxed: false },
    });
    const stored = 'résumé'.normalize('NFD');
    await ignoringCase(w, w.project, async () => {
      w.write(`${stored}/cv.txt`, 'old\n');
      w.git('init', '--quiet');
      // As git on a Mac would note it.
      w.git('add', 'résumé/cv.txt');
      w.git('update-index', '--add', 'résumé/cv.txt');
      w.git('commit', '--quiet', '--message', 'Start');
      const task = await delegate([shell(`cd ${stored}; echo new > cv.txt; echo x > more.txt`)], {
        writablePaths: [stored],
      });
      assert.deepEqual(
        { changes: changesOf(task), others: task.concurrentChanges },
        { changes: ['modified résumé/cv.txt', 'added résumé/more.txt'], others: [] },
      );
      assertCompleted(await call('settle_bridge_task', { taskId: task.taskId, action: 'undo' }));
      assert.deepEqual(
        { names: readdirSync(w.path(stored)), text: w.read('résumé/cv.txt') },
        { names: ['cv.txt'], text: 'old\n' },
      );
    });
  },
);

test("what cannot start under Seatbelt is named, and Apple's own noise is not", () => {
  const site = { access: { cwd: '/project', writable: [], readOnly: [], network: false } };
  const causes = {
    'Watchman:  watchman --no-pretty get-sockname returned with exit code=1': 'Watchman',
    'bootstrap_check_in org.chromium.Chromium.MachPortRendezvousServer.7: Permission denied (1100)':
      'Chromium',
    'sandbox-exec: sandbox_apply: Operation not permitted': 'a second sandbox',
    'sh: /bin/ps: Operation not permitted': 'ps',
    'Error: connect EPERM 192.0.2.1:443 - Local (0.0.0.0:0)': 'network',
    'Get "https://example.invalid/a": dial tcp 192.0.2.1:443: connect: operation not permitted':
      'network',
    'Failed to establish a new connection: [Errno 1] Operation not permitted': 'network',
    "git: error: couldn't create cache file '/tmp/xcrun_db-a1' (errno=Operation not permitted)":
      undefined,
  };
  for (const [output, cause] of Object.entries(causes)) {
    const [refusal] = refusalsIn(output, site);
    assert.equal(refusal?.program ?? refusal?.what, cause, output);
  }
});

test(
  'a check that needs Chromium spends one round, and no advice speaks of hidden servers',
  LINUX,
  async (t) => {
    const { delegate } = await openAsMac(t);
    const contract = { writablePaths: ['src'], repairRounds: 3 };
    const rounds = [1, 2, 3, 4].flatMap((round) => [`echo ${round} > src/a.js`, { say: 'Done.' }]);
    const browser = await delegate(rounds, {
      ...contract,
      checks: [sh('echo MachPortRendezvousServer; exit 1')],
    });
    assertFails(browser, 'check_failed', /starts Chromium/, /"sandbox": false/);
    assert.equal(browser.repairs, 1);
    const refused = await delegate([], { checks: [sh('echo ECONNREFUSED; exit 1')] });
    assert.doesNotMatch(refused.next, /own servers/);
  },
);
