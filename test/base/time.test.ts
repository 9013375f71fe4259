import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import {
  Countdown,
  orAbort,
  settlesWithin,
  sleep,
} from '../../plugins/codex-capability-bridge/src/base/time.ts';

const never = new Promise(() => {});

test('sleep wakes on an abort, before or during it, and leaves no listener', {
  timeout: 30_000,
}, async () => {
  const stop = new AbortController();
  const sleeping = sleep(600_000, stop.signal);
  stop.abort();
  await Promise.all([sleeping, sleep(600_000, stop.signal)]);
  assert.deepEqual(getEventListeners(stop.signal, 'abort'), []);
});

test('settlesWithin counts a rejection as settled', async () => {
  const promises = [Promise.resolve(), Promise.reject(new Error('no')), never];
  assert.deepEqual(await Promise.all(promises.map((promise) => settlesWithin(promise, 5))), [
    true,
    true,
    false,
  ]);
});

test("orAbort passes the outcome on, or the signal's reason", async () => {
  const stop = new AbortController();
  assert.equal(await orAbort(Promise.resolve(1), stop.signal), 1);
  await assert.rejects(orAbort(Promise.reject(new Error('own')), stop.signal), /own/);
  await setImmediate();
  assert.deepEqual(getEventListeners(stop.signal, 'abort'), []);
  const waiting = orAbort(never, stop.signal);
  stop.abort(new Error('reason'));
  await assert.rejects(waiting, /reason/);
  await assert.rejects(orAbort(never, stop.signal), /reason/);
});

test('a countdown runs only while it is counting and not held', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  t.mock.method(performance, 'now', () => Date.now());
  const pass = async (ms) => t.mock.timers.tick(ms);
  const expired = t.mock.fn();
  const countdown = new Countdown(100, expired);
  await pass(1000);
  await countdown.counting(() => pass(60));
  await pass(1000);
  await countdown.counting(async () => {
    await countdown.holding(() => countdown.holding(() => pass(1000)).then(() => pass(1000)));
    await pass(39);
    assert.equal(expired.mock.callCount(), 0);
    await pass(1);
  });
  assert.equal(expired.mock.callCount(), 1);
});
