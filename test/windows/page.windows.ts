import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { until } from '../support/wait.ts';
import { createWindowsWorld, DONE } from './support.ts';

/** Under Wine, `fetch` cannot connect. */
async function send(url, options, body) {
  const [response] = await once(request(url, { ...options, agent: false }).end(body), 'response');
  return { status: response.statusCode, body: await text(response) };
}

test("the page's server outlives its command, and lists tasks only for its secret", async (t) => {
  const w = await createWindowsWorld(t, { git: false, codexScript: [DONE] });
  const { taskId } = JSON.parse((await w.cli(['run', '看一看', '--json'])).stdout);
  const { code, stdout, stderr } = await w.cli(['ui', '--no-open', '--json']);
  assert.equal(code, 0, stderr);
  const { origin, hash } = new URL(JSON.parse(stdout).url);
  const [, ticket] = hash.split('=');
  const post = (path, token, body = {}) => {
    const headers = { origin, authorization: `Bearer ${token}` };
    return send(origin + path, { method: 'POST', headers }, JSON.stringify(body));
  };

  try {
    assert.match((await send(origin)).body, /<!doctype html>/i);
    assert.equal((await post('/api/list', ticket, { isFresh: true })).status, 401);
    const { secret } = JSON.parse((await post('/api/open', ticket)).body);
    const listed = await post('/api/list', secret, { isFresh: true });
    const { project, outcome } = JSON.parse(listed.body);
    assert.equal(project, w.project);
    assert.deepEqual(
      outcome.tasks.map((task) => task.taskId),
      [taskId],
    );
  } finally {
    await post('/api/close', ticket);
  }
  const isClosed = () =>
    send(origin).then(
      () => false,
      ({ code }) => code === 'ECONNREFUSED',
    );
  await until(isClosed, 'the server to end');
});
