import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createWorld } from '../support/world.ts';
import { FAULTS, MODES, makeJobs, SCRATCH, USER_ACTS } from './jobs.ts';
import { soak } from './soak.ts';

/** With this seed, so few jobs hold every kind. */
const jobs = makeJobs(12, '3955');

test('the short soak has each kind of job', () => {
  const finishing = jobs.filter(({ fault }) => !fault);
  const kinds = (some, field) => new Set(some.flatMap((job) => job[field] ?? []));
  assert.deepEqual(kinds(jobs, 'fault'), new Set(FAULTS));
  const wanted = { mode: MODES, userAct: USER_ACTS, scratch: SCRATCH, agent: ['codex', 'claude'] };
  for (const [field, all] of Object.entries({ ...wanted, background: [true, false] }))
    assert.deepEqual(kinds(finishing, field), new Set(all));
  assert.equal(kinds(finishing, 'settling').size, 6);
  assert.ok(finishing.some(({ settling }) => new Set(settling).size < settling.length));
  for (const field of ['steerAfterMs', 'killedStep']) assert.ok(kinds(finishing, field).size > 0);
});

test('a short soak leaves no task running, no result lost, nothing leaked and every byte in place', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { tasks, faults } = await soak(await createWorld(t), jobs);
  assert.equal(faults.length, 0, JSON.stringify(faults, null, 2));
  assert.equal(tasks, jobs.length);
});
