import assert from 'node:assert/strict';
import { test } from 'node:test';
import { resultObject } from './client.ts';
import { fakeCodex } from './fake-codex.ts';
import { until } from './wait.ts';
import { createWorld } from './world.ts';

test("a result's object is its structured content, else its JSON, else its text", () => {
  const content = (text) => [{ type: 'text', text }];
  assert.deepEqual(resultObject({ content: content('{"a":1}'), structuredContent: { a: 2 } }), {
    a: 2,
  });
  assert.deepEqual(resultObject({ content: content('12') }), { text: '12' });
  const failed = resultObject({ content: content('{"a":1}'), isError: true });
  assert.deepEqual([failed, failed.isError], [{ a: 1 }, true]);
});

test("the client passes progress on, answers the server's requests and sends a cancellation", async (t) => {
  const w = await createWorld(t, { git: false });
  const steps = [
    {
      send: {
        method: 'notifications/progress',
        params: { progressToken: 'p', message: 'working' },
      },
    },
    { send: { id: 0, method: 'roots/list' } },
    { result: { structuredContent: { status: 'completed' } } },
  ];
  const server = fakeCodex(w, { on: { 'tools/call': steps } });
  const b = await w.bridge({ server: server.path, onRequest: () => ({ roots: [] }) });
  const progress = [];
  const call = b.start(
    'tool',
    {},
    { meta: { progressToken: 'p' }, onProgress: ({ message }) => progress.push(message) },
  );
  assert.deepEqual([await call.result, progress], [{ status: 'completed' }, ['working']]);
  assert.deepEqual((await until(() => server.received().find(({ id }) => id === 0))).result, {
    roots: [],
  });
  call.cancel();
  assert.deepEqual(await b.close(), { code: 0, signal: null });
  assert.deepEqual(server.received().at(-1).params, { requestId: call.id });
});
