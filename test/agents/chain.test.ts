import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS, SERVER } from '../support/binaries.ts';
import { claudeEnv } from '../support/claude-model.ts';
import { POSIX } from '../support/machine.ts';
import { pathsOf } from '../support/results.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { callBridge, lastToolResult, write } from './claude/helpers.ts';

const APPROVE = 'default_tools_approval_mode = "approve"';
const FILES = { 'src/a.txt': 'a\n', 'docs/a.md': 'a\n' };
const addToConfig = (w, toml) => appendFileSync(join(w.codexHome, 'config.toml'), `\n${toml}\n`);

/** A server entry that passes no variable by name. Its `env` only keeps both agents on their stand-ins. */
function bareEntry(w) {
  const { PATH: _path, ...env } = {
    ...w.codexModel.env,
    ...claudeEnv(w.claudeModel, { home: w.home }),
  };
  return { command: process.execPath, args: [SERVER, '--agents', 'codex,claude'], env };
}

function registerByHand(w, ...moreArgs) {
  const { command, args, env } = bareEntry(w);
  const lines = (values) =>
    Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const table = [
    '[mcp_servers.codex-bridge]',
    APPROVE,
    ...lines({ command, args: [...args, ...moreArgs] }),
  ];
  addToConfig(w, [...table, '[mcp_servers.codex-bridge.env]', ...lines(env)].join('\n'));
}

async function registerByPlugin(w) {
  const market = join(w.root, 'market');
  const plugins = [{ name: 'bridge', source: { source: 'local', path: './bridge' } }];
  w.write(
    join(market, '.agents/plugins/marketplace.json'),
    JSON.stringify({ name: 'local', plugins }),
  );
  w.write(
    join(market, 'bridge/.codex-plugin/plugin.json'),
    '{"name":"bridge","mcpServers":"./.mcp.json"}',
  );
  w.write(
    join(market, 'bridge/.mcp.json'),
    JSON.stringify({ mcpServers: { 'codex-bridge': bareEntry(w) } }),
  );
  for (const args of [
    ['marketplace', 'add', market],
    ['add', 'bridge@local'],
  ]) {
    const { code, stderr } = await w.codex(['plugin', ...args]);
    assert.equal(code, 0, stderr);
  }
  addToConfig(w, `[plugins."bridge@local".mcp_servers.codex-bridge]\n${APPROVE}`);
}

/** A Codex that hands every task on, and then answers. Gives what each of its calls returned. */
function alwaysDelegate(w, tool) {
  const results = [];
  w.codexModel.setScript((request) => {
    if (!request.afterTool) return callBridge(tool, { task: 'again' });
    results.push(lastToolResult(request));
    return { say: 'handed on' };
  });
  return results;
}

for (const codex of CODEX_VERSIONS) {
  test(
    `with the bridge on both sides and maxDepth 1, the chain stops (${codex} Codex)`,
    POSIX,
    async (t) => {
      const w = await createWorld(t, { codex, config: { policy: { maxDepth: 1 } } });
      for (const host of ['codex', 'claude']) assert.equal((await w.cli(['setup', host])).code, 0);
      const config = w.read(join(w.codexHome, 'config.toml'));
      w.write(
        join(w.codexHome, 'config.toml'),
        config.replace('[mcp_servers.codex-bridge]', `$&\n${APPROVE}`),
      );
      const server = 'mcp__plugin_codex-capability-bridge_codex';
      const handOn = {
        call: `${server}__delegate_to_codex`,
        input: { task: 'again' },
        force: true,
      };
      w.claudeModel.setScript(({ toolResults }) => (toolResults.length > 0 ? 'handed on' : handOn));
      const results = alwaysDelegate(w, 'delegate_to_claude');

      assert.equal((await w.claude([`--allowedTools=${server}`], 'go')).result.result, 'handed on');
      assert.deepEqual(
        results.map(({ failure }) => failure?.kind),
        ['policy_denied'],
      );
      assert.match(results[0].failure.message, /maxDepth is 1/);

      // A delegated Claude has no MCP server at all.
      await w.codex(['exec', 'go']);
      assert.equal(results.length, 2);
      assert.equal(results[1].status, 'completed');
      assert.deepEqual(results[1].declined, [handOn.call]);
      await until(() => w.processes().length === 0, 'every process to end');
    },
  );
}

for (const [how, register, features] of [
  ['by hand', registerByHand, {}],
  ['by a plugin', registerByPlugin, { plugins: true }],
]) {
  test(
    `a bridge that was registered ${how}, with no variables, still counts the depth`,
    POSIX,
    async (t) => {
      const w = await createWorld(t, {
        codexHome: { features },
        config: { policy: { maxDepth: 2 } },
      });
      await register(w);
      const results = alwaysDelegate(w, 'delegate_to_codex');
      const bridge = await w.bridge();
      const call = bridge.start('delegate_to_codex', { task: 'go' });
      await until(() => results.length === 2 || w.codexModel.requests.length > 4);
      assert.deepEqual(
        results.map(({ status, failure }) => failure?.kind ?? status),
        ['policy_denied', 'completed'],
      );
      assert.equal((await call.result).status, 'completed');
      await until(
        () => w.processes().every(({ pid }) => pid === bridge.child.pid),
        'the chain to end',
      );
    },
  );
}

test('a task that is nested in a Codex task', POSIX, async (t) => {
  const w = await createWorld(t, { files: FILES });
  registerByHand(w, '--wait', '240');
  const bridge = await w.bridge();
  const nest = (args) =>
    callBridge('delegate_to_claude', { task: 'inner', writablePaths: ['.'], ...args });
  const isQuiet = () => w.processes().every(({ pid }) => pid === bridge.child.pid);

  for (const isolate of [false, true]) {
    await t.test(
      `shares its lock and gets no more than its grant (isolate: ${isolate})`,
      async () => {
        const name = `src/${isolate}.txt`;
        w.claudeModel.setScript([{ calls: [write(name), write('docs/b.md')] }]);
        w.codexModel.setScript([nest(), { say: 'done' }]);
        const outer = await bridge.call('delegate_to_codex', {
          task: 'go',
          writablePaths: ['src'],
          isolate,
        });
        const inner = lastToolResult(w.codexModel.requests.at(-1));
        assert.deepEqual(inner.grant?.writablePaths, ['src'], JSON.stringify(inner));
        assert.deepEqual(inner.declined, ['Write: docs/b.md'], JSON.stringify(inner));
        assert.deepEqual(pathsOf(inner), [name]);
        assert.deepEqual(pathsOf(outer), [name]);
        assert.deepEqual(w.exists(name), !isolate);
      },
    );
  }

  /** Starts a background task inside a Codex task, which then takes the step `next`. */
  async function startNested(client, next) {
    const asked = w.claudeModel.requests.length;
    let taskId = '';
    w.claudeModel.setScript([{ hang: true }]);
    w.codexModel.setScript(async (request) => {
      if (!request.afterTool) return nest({ background: true });
      await until(() => w.claudeModel.requests.length > asked);
      taskId = lastToolResult(request).taskId;
      return next;
    });
    const call = client.start('delegate_to_codex', { task: 'go', writablePaths: ['src'] });
    return { call, taskId: await until(() => taskId) };
  }

  await t.test('ends when its parent does', async () => {
    const { call, taskId } = await startNested(bridge, { say: 'done' });
    assert.equal((await call.result).status, 'completed');
    assert.equal((await bridge.call('get_bridge_task', { taskId })).status, 'cancelled');
    await until(isQuiet);
  });

  await t.test("ends when its parent's bridge is killed", async () => {
    const doomed = await w.bridge();
    const { taskId } = await startNested(doomed, { hang: true });
    doomed.child.kill('SIGKILL');
    await until(isQuiet);
    assert.match(
      (await bridge.call('get_bridge_task', { taskId })).status,
      /^(cancelled|interrupted)$/,
    );
  });
});
