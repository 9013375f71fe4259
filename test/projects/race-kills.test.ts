// Kills a process of a race at a random moment. RACE_KILLS sets the number of rounds.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECK, FILES, leftIn, NOTHING } from '../jobs/race/support.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const ROUNDS = Number(process.env.RACE_KILLS ?? 3);
const VICTIMS = ['bridge', 'worker', 'agent'];
const ATTEMPTS = [{ agent: 'codex' }, { agent: 'codex' }];
/** It edits the test too, so that a kill can also hit the second run of the checks. */
const EDIT = 'echo "echo 1234" > src/total.sh; echo "# More." >> test/total.sh';

/** The progress after which a kill may come. The machine's speed then does not choose the phase. */
const MOMENTS = [
  'Taking a snapshot',
  'Preparing',
  'is thinking',
  'total.sh',
  ': Running the check',
];

test('a kill at any moment loses no attempt and leaks nothing', POSIX, async (t) => {
  const codexScript = ({ afterTool }) => (afterTool ? { say: 'done' } : { shell: EDIT });
  const w = await createWorld(t, { files: FILES, codexScript });
  const observer = await w.bridge();
  const get = (args) => observer.call('get_bridge_task', args);
  const random = createRandom(process.env.RACE_SEED ?? Date.now());
  const find = (pattern) => w.processes().filter(({ command }) => pattern.test(command));

  for (let round = 0; round < ROUNDS; round++) {
    const victim = VICTIMS[round % VICTIMS.length];
    const moment = random.pick(victim === 'agent' ? MOMENTS.slice(2) : MOMENTS);
    const story = `seed ${random.seed}, round ${round}: the ${victim} after "${moment}"`;
    const b = await w.bridge();
    const label = `round ${round}`;
    const args = { task: 'Fix.', label, attempts: ATTEMPTS, checks: [CHECK] };
    const background = victim !== 'bridge';
    b.start('race_bridge_task', { ...args, background }).result.catch(() => {});
    const { taskId } = await until(async () =>
      (await get({})).tasks.find((task) => task.label === label),
    );
    await until(async () =>
      JSON.stringify((await get({ taskId, detail: 'events' })).events).includes(moment),
    );
    await sleep(random.int(0, 300));
    const pattern = victim === 'worker' ? /internal-worker/ : /app-server/;
    const target = victim === 'bridge' ? b.child : random.pick(find(pattern));
    try {
      if (target) process.kill(target.pid, 'SIGKILL');
    } catch (error) {
      assert.equal(error.code, 'ESRCH');
    }

    const race = await get({ taskId, waitSeconds: 60 });
    t.diagnostic(`${story}: ${race.status}`);
    assert.notEqual(race.status, 'running', story);
    if (victim === 'agent') assert.ok(race.winner, `${story}: ${JSON.stringify(race)}`);
    assert.equal(race.attempts.length, 2, story);
    const edited = [];
    for (const attempt of race.attempts) {
      const { status, changedFiles = [] } = await get({ taskId: attempt.taskId });
      assert.equal(attempt.status, status, story);
      const file = `${w.bridgeHome}/worktrees/${attempt.taskId}/tree/src/total.sh`;
      const hasEdit = w.exists(file) && w.read(file).includes('1234');
      if (!hasEdit) continue;
      assert.equal(changedFiles[0]?.path, 'src/total.sh', story);
      edited.push(attempt.taskId);
    }
    const discarded = await observer.call('settle_bridge_task', { taskId, action: 'discard' });
    assert.equal(discarded.settled, 'discarded', story);
    for (const id of edited)
      assert.match((await get({ taskId: id, detail: 'diff' })).diff, /\+echo 1234/, story);
    await b.close();
    await until(() => w.processes().every(({ pid }) => pid === observer.child.pid), story);
    assert.deepEqual(leftIn(w), NOTHING, story);
    assert.equal(w.git('status', '--porcelain'), '', story);
  }
});
