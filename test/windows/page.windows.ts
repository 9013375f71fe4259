import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/wait.ts';
import { createWindowsWorld, DONE } from './support.ts';

test("the page's server outlives its command, and lists tasks only for its secret", async (t) => {
  const w = await createWindowsWorld(t, { git: false, codexScript: [DONE] });
  const { taskId } = JSON.parse((await w.cli(['run', '看一看', '--json'])).stdout);
  const { code, stdout, stderr } = await w.cli(['ui', '--no-open', '--json']);
  assert.equal(code, 0, stderr);
  const { origin, hash } = new URL(JSON.parse(stdout).url);
  const [, ticket] = hash.split('=');
  const post = (path, token, body = {}) =>
    fetch(origin + path, {
      method: 'POST',
      headers: { origin, authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });

  try {
    assert.match(await (await fetch(origin)).text(), /<!doctype html>/i);
    assert.equal((await post('/api/list', ticket, { isFresh: true })).status, 401);
    const { secret } = await (await post('/api/open', ticket)).json();
    const { project, outcome } = await (await post('/api/list', secret, { isFresh: true })).json();
    assert.equal(project, w.project);
    assert.deepEqual(
      outcome.tasks.map((task) => task.taskId),
      [taskId],
    );
  } finally {
    await post('/api/close', ticket);
  }
  const isClosed = () =>
    fetch(origin).then(
      () => false,
      () => true,
    );
  await until(isClosed, 'the server to end');
});
