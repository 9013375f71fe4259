import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CAN_DRAW } from '../kinds/cat-request.ts';
import { SERVER } from '../support/binaries.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const SEARCH = 'search_codex_capabilities';
const RUN = 'run_codex_capability';

test('the handshake', async (t) => {
  const w = await createWorld(t, { codex: false, git: false });
  const bridge = await w.bridge({ handshake: false });
  await assert.rejects(bridge.request('server/discover', {}, 'server-discover-probe-1'), {
    code: -32601,
  });
  for (const asked of [
    '2024-11-05',
    '2025-03-26',
    '2025-06-18',
    '2025-11-25',
    '2099-01-01',
    undefined,
  ]) {
    const { protocolVersion, serverInfo, instructions } = await bridge.request('initialize', {
      protocolVersion: asked,
    });
    assert.equal(protocolVersion, asked < '2099' ? asked : '2025-11-25');
    assert.equal(serverInfo.name, 'codex-capability-bridge');
    assert.ok(instructions.includes(SEARCH) && instructions.length < 4096);
  }
  assert.deepEqual(await bridge.request('ping', undefined, 0), {});
  await assert.rejects(bridge.request('resources/list'), { code: -32601 });
  assert.deepEqual(await bridge.close(), { code: 0, signal: null });
  assert.deepEqual([bridge.strayLines, bridge.stderr], [[], '']);
});

test('bad input gets a clear error, and the server keeps serving', async (t) => {
  const w = await createWorld(t, { git: false });
  const bridge = await w.bridge();
  const repliesTo = async (line) => {
    const from = bridge.messages.length;
    bridge.sendRaw(line);
    bridge.sendRaw('\n');
    await bridge.request('ping');
    return bridge.messages.slice(from, -1);
  };

  await t.test('lines that are no messages', async () => {
    for (const [line, id, code] of [
      ['{"id":1,"method":', undefined, -32700],
      [Buffer.of(0xff, 0xfe, 0), undefined, -32700],
      ['[]', undefined, -32600],
      ['null', undefined, -32600],
      ['{"id":"x","method":5}', 'x', -32600],
    ]) {
      const [reply, ...more] = await repliesTo(line);
      assert.deepEqual([reply.id, reply.error.code, more], [id, code, []], String(line));
      assert.match(reply.error.message, /one (JSON-RPC message|object)/);
    }
  });

  await t.test('lines that need no reply', async () => {
    const lines = [
      '',
      ' \r',
      '{"method":"unknown"}',
      '{"id":99,"result":{}}',
      '{"method":"notifications/cancelled"}',
    ];
    assert.deepEqual(await repliesTo(lines.join('\n')), []);
  });

  await t.test('a BOM and CRLF', async () => {
    const [reply] = await repliesTo('\ufeff{"id":"bom","method":"ping"}\r');
    assert.deepEqual([reply.id, reply.result], ['bom', {}]);
  });

  await t.test('an oversized line, with its id at either end', async () => {
    const params = { name: RUN, arguments: { id: 5, task: 'x'.repeat(16 * 2 ** 20) } };
    for (const message of [
      { id: 'first', method: 'tools/call', params },
      { method: 'tools/call', params, jsonrpc: '2.0', id: 77 },
    ]) {
      const [{ id, error }] = await repliesTo(JSON.stringify(message));
      assert.equal(id, message.id);
      assert.match(error.message, /16,777,\d{3} bytes is over the limit of 16,777,216/);
    }
  });

  await t.test('wrong arguments are named', async () => {
    for (const [tool, args, message] of [
      [SEARCH, { qeury: 'cat' }, /qeury.*query/s],
      [SEARCH, { limit: '5' }, /"limit"/],
      [SEARCH, { limit: 0 }, /"limit"/],
      [SEARCH, { keywords: 'cat' }, /"keywords"/],
      [SEARCH, { keywords: [1] }, /"keywords\[0\]"/],
      [SEARCH, 'cat', /object/],
      [RUN, { task: 'x' }, /"capability"/],
      [RUN, { capability: 'imagegen', task: ' ' }, /"task"/],
      [RUN, { capability: 'imagegen', task: 'x', sandbox: 'all' }, /"sandbox".*workspace-write/s],
      [RUN, { capability: 'imagegen', task: 'x', timeoutSeconds: -1 }, /"timeoutSeconds"/],
      [RUN, { capability: 'imagegen', task: 'x', outputPath: 'a\0.png' }, /"outputPath"/],
      [RUN, { capability: 'imagegen', task: 'x', sandbox: 'read-only', writablePaths: [] }, /both/],
      ['codex_bridge_doctor', { verbose: true }, /verbose/],
    ]) {
      const result = await bridge.call(tool, args);
      assert.deepEqual(
        [result.isError, result.failure?.kind],
        [true, 'invalid_request'],
        JSON.stringify(args),
      );
      assert.match(`${result.failure.message} ${result.next}`, message);
    }
    await assert.rejects(bridge.call('draw'), {
      code: -32602,
      message: /search_codex_capabilities/,
    });
    assert.deepEqual(w.codexModel.requests, []);
  });

  await t.test('a damaged config.json, until it is repaired', async () => {
    const path = w.write(join(w.bridgeHome, 'config.json'), '{\n"timeoutMs": 5,\n}');
    const { isError, failure } = await bridge.call(SEARCH, { query: 'cat' });
    assert.ok(
      isError && failure.message.startsWith(`${path} is not valid JSON at line 3`),
      failure.message,
    );
    assert.ok((await bridge.request('tools/list')).tools.some(({ name }) => name === SEARCH));
    w.write(path, '{"timeoutMS": 5}');
    assert.match((await bridge.call(SEARCH)).failure.message, /timeoutMS/);
    w.write(path, '\ufeff{\r\n"timeoutMs": 5000\r\n}\r\n');
    assert.equal((await bridge.call(SEARCH, { query: 'imagegen' })).matches[0].id, 'imagegen');
  });
});

test('on revision 2025-03-26, a batch gets one reply, and an unknown id is null', async (t) => {
  const w = await createWorld(t);
  const bridge = await w.bridge({ protocolVersion: '2025-03-26' });
  const notice = { jsonrpc: '2.0', method: 'notifications/initialized' };
  bridge.sendRaw(`${JSON.stringify([notice])}\n`);
  bridge.sendRaw(`${JSON.stringify([{ jsonrpc: '2.0', id: 'a', method: 'ping' }, notice, 5])}\n`);
  const [pong, refusal, ...more] = await until(() => bridge.messages.find(Array.isArray));
  assert.deepEqual(pong, { jsonrpc: '2.0', id: 'a', result: {} });
  assert.deepEqual(
    { id: refusal.id, code: refusal.error.code, more },
    { id: null, code: -32600, more: [] },
  );
});

test("the host's roots count, are asked for once, and follow a change", async (t) => {
  const w = await createWorld(t, {
    codex: false,
    git: false,
    files: { '../猫 b/x': '', '../c/x': '' },
  });
  const rootAt = (path) => ({ uri: pathToFileURL(w.path(path)).href });
  let roots = [{ uri: 'https://example.invalid/' }, { uri: 'file:///a%2Fb' }, rootAt('../猫 b')];
  const bridge = await w.bridge({
    capabilities: { roots: { listChanged: true } },
    onRequest: () => ({ roots }),
  });
  const kindsIn = async (...folders) =>
    (await Promise.all(folders.map((cwd) => bridge.call(SEARCH, { cwd })))).map(
      ({ failure }) => failure?.kind,
    );
  assert.deepEqual(await kindsIn('../猫 b', '../c'), [undefined, 'policy_denied']);
  assert.equal(bridge.messages.filter(({ method }) => method === 'roots/list').length, 1);
  roots = [rootAt('../c')];
  bridge.notify('notifications/roots/list_changed');
  assert.deepEqual(await kindsIn('../猫 b', '../c'), ['policy_denied', undefined]);
});

for (const codex of ['new', 'old']) {
  test(`a cancelled call hangs up on the ${codex} Codex's model, and gets no reply`, async (t) => {
    const w = await createWorld(t, { ...CAN_DRAW, codex, codexScript: [{ hang: true }] });
    const bridge = await w.bridge();
    const call = bridge.start(RUN, { capability: 'imagegen', task: 'a cat' });
    const request = await until(() => w.codexModel.requests[0]);
    assert.equal((await bridge.call('get_bridge_task')).tasks[0].status, 'running');
    call.cancel();
    await until(() => request.closed);
    await until(async () => (await bridge.call('get_bridge_task')).tasks[0].status === 'cancelled');
    await bridge.close();
    assert.deepEqual(
      bridge.messages.filter(
        ({ id, method }) => id === call.id || method === 'notifications/progress',
      ),
      [],
    );
  });
}

test('the official MCP client lists and calls the tools', async (t) => {
  const w = await createWorld(t, {
    ...CAN_DRAW,
    codexScript: [...CAN_DRAW.codexScript, { say: 'Orange.' }],
  });
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  // The transport adds some of this process's variables, unless they are named.
  const env = { LOGNAME: 'test', USER: 'test', TERM: 'dumb', ...w.env };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [SERVER], cwd: w.project, env }),
  );
  const called = [];
  const call = async (name, args, options) => {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: args },
      undefined,
      options,
    );
    assert.ok(!isError, content[0].text);
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    called.push(name);
    return structuredContent;
  };

  const { matches } = await call(SEARCH, { query: 'draw a cat' });
  const capability = matches[0].id;
  assert.equal((await call('describe_codex_capability', { capability })).mode, 'host-tool');
  const steps = [];
  const run = await call(
    RUN,
    { capability, task: 'a cat' },
    { onprogress: (step) => steps.push(step) },
  );
  assert.deepEqual(w.read(run.artifacts[0].path, null), w.codexModel.png);
  assert.ok(steps.length > 1 && steps.every(({ progress }, index) => progress === index + 1));
  assert.equal(
    (await call('continue_codex_task', { threadId: run.threadId, task: 'Colour?' })).answer,
    'Orange.',
  );
  assert.equal((await call('codex_bridge_doctor', {})).healthy, true);

  const { tools } = await client.listTools();
  assert.deepEqual(
    called.map(
      (name) => tools.find((tool) => tool.name === name).annotations.readOnlyHint ?? false,
    ),
    [true, true, false, false, true],
  );
  await client.close();
  assert.deepEqual(errors, []);
});
