// One attempt of a race is in the folder at a time, and a race is kept or removed whole.

import assert from 'node:assert/strict';
import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Store } from '../../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { pruneOldTasks } from '../../../plugins/codex-capability-bridge/src/work/removal.ts';
import { POSIX } from '../../support/machine.ts';
import { byNumber, NEAT, openRace } from './support.ts';

const PLAYS = [
  { ...NEAT, 'src/one': '1\n' },
  { ...NEAT, 'src/two': '2\n' },
];

test('of two attempts that are applied at once, one lands', POSIX, async (t) => {
  const { w, race, settle } = await openRace(t);
  const attempts = byNumber(await race(PLAYS));
  // On a busy machine, the first holds the race for longer than the second usually waits.
  w.env.CODEX_BRIDGE_WAITS = JSON.stringify({ lockMs: 60_000 });
  const results = await Promise.all(attempts.map(({ taskId }) => settle(taskId, 'apply')));
  const outcomes = results.map(({ settled, failure }) => settled ?? failure.kind);
  assert.deepEqual(outcomes.toSorted(), ['applied', 'conflict']);
  assert.equal(['src/one', 'src/two'].filter((path) => w.exists(path)).length, 1);
});

test('a part of one attempt keeps the others out, until it is undone', POSIX, async (t) => {
  const { w, race, settle } = await openRace(t);
  const result = await race(PLAYS);
  const [first, second] = byNumber(result);
  await settle(second.taskId, 'apply', { paths: ['src/two'] });
  assert.match((await settle(first.taskId, 'apply')).failure.message, /applied in part/);
  await settle(result.taskId, 'undo');
  assert.equal((await settle(first.taskId, 'apply')).settled, 'applied');
  assert.deepEqual(readdirSync(w.path('src')), ['one', 'total.sh']);
});

test('clean and pruning take a race whole, and only once it is settled', POSIX, async (t) => {
  const { w, race, settle } = await openRace(t);
  const store = new Store(w.bridgeHome);
  const prune = () => {
    for (const taskId of store.ids()) utimesSync(store.taskFolder(taskId), 1, 1);
    rmSync(join(w.bridgeHome, 'last-pruned'), { force: true });
    return pruneOldTasks(store);
  };
  for (const remove of [prune, () => w.cli(['clean', '--yes'])]) {
    const result = await race(PLAYS);
    await settle(byNumber(result)[1].taskId, 'discard');
    await remove();
    assert.equal(store.ids().length, 3);
    await settle(result.taskId, 'discard');
    await remove();
    assert.deepEqual(store.ids(), []);
  }
});
