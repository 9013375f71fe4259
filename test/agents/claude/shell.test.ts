// Claude's own sandbox, which serves where there is no Codex.
import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsOnLinux } from '../../support/needs.ts';
import { codesOf, pathsOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { until } from '../../support/wait.ts';
import { bash, claudeBridge, claudeWorld, NEEDS_SHELL, needsShell, tryWriting } from './helpers.ts';

const WHOLE = { writablePaths: ['.'] };
const CLOSED = [
  '.git/x',
  '.git/hooks/x',
  '.claude/x',
  '.codex/x',
  '.agents/x',
  '.mcp.json',
  '../outside.txt',
];

for (const options of [{ name: 'a [b] (c) *' }, { inTemp: true }]) {
  test(
    `the shell writes the folder, but no settings and nothing outside: ${JSON.stringify(options)}`,
    NEEDS_SHELL,
    async (t) => {
      const { w, ask } = await claudeWorld(t, {
        codex: false,
        ...options,
        files: { '.agents/kept': 'a\n' },
      });
      const steps = [
        tryWriting(...CLOSED, join(w.bridgeHome, 'config.json'), 'config/ok.txt'),
        bash('echo x > ../outside.txt', { dangerouslyDisableSandbox: true }),
        bash('echo temp > "$TMPDIR/t" && cat "$TMPDIR/t"'),
      ];
      const result = await ask(steps, WHOLE);
      assert.equal(result.seen[0].text, 'config/ok.txt');
      assert.equal(result.seen[1].isError, true);
      assert.equal(result.seen[2].text, 'temp');
      assert.equal(result.status, 'completed');
      assert.deepEqual(pathsOf(result), ['config/ok.txt']);
      assert.deepEqual(codesOf(result), []);
      assert.deepEqual(treeOf(w.project), {
        '.agents/': 'folder',
        '.agents/kept': '644 a\n',
        'config/': 'folder',
        'config/ok.txt': '644 x\n',
      });
      assert.equal(w.exists('../outside.txt'), false);
    },
  );
}

test(
  'a protected path that is a link stays closed, and commands still run',
  NEEDS_SHELL,
  async (t) => {
    const { w, ask } = await claudeWorld(t, { codex: false, files: { 'shared/kept': 'a\n' } });
    symlinkSync('shared', w.path('.agents'));
    const result = await ask([tryWriting('.agents/x', 'shared/x', 'ok.txt')], WHOLE);
    assert.equal(result.seen[0].text, 'ok.txt');
    assert.deepEqual(pathsOf(result), ['ok.txt']);
  },
);

test(
  "an isolated shell uses the user's packages, and changes nothing of theirs",
  NEEDS_SHELL,
  async (t) => {
    const files = {
      '.gitignore': 'node_modules\n',
      'node_modules/dep/index.js': 'module.exports = 42;\n',
    };
    const { w, ask } = await claudeWorld(t, { codex: false, files });
    const before = treeOf(w.project);
    const theirs = [
      w.path('a.txt'),
      w.path('.git/refs/heads/x'),
      w.path('.git/objects/x'),
      'node_modules/dep/index.js',
    ];
    const steps = [
      bash(`node -p 'require("dep")'`),
      tryWriting(...theirs, 'node_modules/x', '.git', '../x', 'ok.txt'),
    ];
    const result = await ask(steps, { ...WHOLE, isolate: true });
    assert.deepEqual(
      result.seen.map(({ text }) => text),
      ['42', 'node_modules/x\nok.txt'],
    );
    assert.deepEqual(
      result.warnings.map(({ code }) => code),
      ['packages_changed'],
    );
    assert.equal(w.git('show', '--format=', '--name-only', result.branch), 'ok.txt');
    assert.deepEqual(treeOf(w.project), before);
  },
);

test(
  "in the user's own worktree, the shell leaves both checkouts alone",
  NEEDS_SHELL,
  async (t) => {
    const { w } = await claudeWorld(t, { codex: false, files: { 'src/a.txt': 'a\n' } });
    w.git('worktree', 'add', '--quiet', '../linked');
    const { ask } = await claudeBridge(w, { cwd: w.path('../linked') });
    const steps = [
      tryWriting(w.path('.git/refs/heads/x'), w.path('.git/objects/x'), '../b.txt', 'b.txt'),
    ];
    for (const cwd of ['.', 'src'])
      assert.equal((await ask(steps, { ...WHOLE, cwd })).seen[0].text, 'b.txt');
    assert.deepEqual(treeOf(w.project), { 'src/': 'folder', 'src/a.txt': '644 a\n' });
    assert.deepEqual(treeOf(w.path('../linked')), {
      'b.txt': '644 x\n',
      'src/': 'folder',
      'src/a.txt': '644 a\n',
      'src/b.txt': '644 x\n',
    });
  },
);

test("the shell cannot read Claude's login", NEEDS_SHELL, async (t) => {
  const { w, ask } = await claudeWorld(t, { codex: false, env: { PLAIN: 'plain-value' } });
  const stored = w.write(
    join(w.home, '.claude/settings.json'),
    '{"env":{"ANTHROPIC_AUTH_TOKEN":"made-up-stored"}}',
  );
  const signIn = w.write(join(w.home, '.claude/.credentials.json'), '{"note":"made-up-sign-in"}');
  const copy = `${w.bridgeHome}/tasks/*/scratch/claude-settings.json`;
  const { seen, requests } = await ask([bash(`env; cat ${stored} ${signIn} ${copy}; true`)], WHOLE);
  assert.equal(requests[0].headers.authorization, 'Bearer made-up-stored');
  assert.match(seen[0].text, /PLAIN=plain-value/);
  assert.doesNotMatch(seen[0].text, /made-up/);
});

test(
  'the shell and the web tools have the network only when it is granted',
  needsShell('curl'),
  async (t) => {
    const server = createServer((_request, response) => response.end('pong'));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.after(() => server.close().closeAllConnections());
    const { ask } = await claudeWorld(t, {
      config: { policy: { allowNetwork: true } },
      programs: ['curl'],
    });
    // The sandbox's only way out is its proxy, which curl would skip for loopback.
    const fetch = bash(
      `curl --silent --max-time 10 --noproxy '' http://127.0.0.1:${server.address().port}/`,
    );

    const closed = await ask([fetch], WHOLE);
    assert.match(closed.seen[0].text, /blocked/);
    assert.ok(!closed.requests[0].tools.includes('WebFetch'));
    const open = await ask([fetch], { ...WHOLE, network: true });
    assert.equal(open.seen[0].text, 'pong');
    assert.ok(open.requests[0].tools.includes('WebFetch'));
  },
);

test(
  'where the sandbox cannot start, Claude edits with no shell and says why',
  needsOnLinux('bwrap', 'socat'),
  async (t) => {
    const { w, ask } = await claudeWorld(t, { codex: false });
    rmSync(join(w.bin, 'bwrap'));
    w.write(join(w.bin, 'bwrap'), '#!/bin/sh\necho "bwrap: no namespaces" >&2; exit 1\n', {
      mode: 0o755,
    });
    const { requests, warnings } = await ask(['ok'], WHOLE);
    assert.deepEqual(requests[0].tools.toSorted(), [
      'Edit',
      'Glob',
      'Grep',
      'Read',
      'TaskCreate',
      'TaskUpdate',
      'Write',
    ]);
    assert.match(warnings[0].message, /no shell.*bwrap: no namespaces/);
  },
);

test(
  "a command that is cut short leaves none of the sandbox's stand-ins",
  NEEDS_SHELL,
  async (t) => {
    const { w, bridge, ask } = await claudeWorld(t, { codex: false, files: { 'a.txt': 'a\n' } });
    async function startCommand(client, marker) {
      w.claudeModel.setScript([bash(`echo > ${marker}; sleep 600`)]);
      client.start('delegate_to_claude', { task: 'go', ...WHOLE });
      await until(() => w.exists(marker));
      return (await bridge.call('get_bridge_task')).tasks[0].taskId;
    }
    const isQuiet = () => w.processes().every(({ pid }) => pid === bridge.child.pid);

    // A read-only task that runs alongside sees them come, and must not report them.
    let cancelId = '';
    const alongside = await ask(async () => {
      cancelId = await startCommand(bridge, 'one');
      return 'done';
    });
    assert.deepEqual(alongside.changedFiles, []);
    assert.deepEqual(alongside.concurrentChanges, ['one']);
    const cancelled = await bridge.call('cancel_bridge_task', { taskId: cancelId });
    assert.equal(cancelled.status, 'cancelled');
    assert.deepEqual(pathsOf(cancelled), ['one']);
    assert.deepEqual(Object.keys(treeOf(w.project)).sort(), ['a.txt', 'one']);

    const doomed = (await claudeBridge(w)).bridge;
    const taskId = await startCommand(doomed, 'two');
    doomed.child.kill('SIGKILL');
    await until(isQuiet);
    const killed = await bridge.call('get_bridge_task', { taskId });
    assert.equal(killed.status, 'interrupted');
    assert.deepEqual(pathsOf(killed), ['two']);
    assert.deepEqual(Object.keys(treeOf(w.project)).sort(), ['a.txt', 'one', 'two']);
  },
);
