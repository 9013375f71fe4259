// Settles a job step by step, and works out what the folder must hold after each.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { STACKED_TASK, scratchFileOf } from './jobs.ts';
import { workIn } from './truth.ts';

/** A job that was cut short may have too little work for its own steps. */
function stepsFor(w, job, result, work) {
  const { length } = Object.keys(work);
  if (job.isStacked) return ['apply', 'undo'];
  if (length > 1 && !(job.mode === 'race' && job.fault)) return job.settling;
  if (job.mode === 'race') return ['discard'];
  if (result.branch) return length > 0 ? ['apply', 'undo'] : ['discard'];
  return length > 0 || w.exists(job.folder) ? ['undo'] : [];
}

function afterStep(inFolder, action, files) {
  if (action === 'apply') return { ...inFolder, ...files };
  if (action === 'discard') return inFolder;
  return Object.fromEntries(Object.entries(inFolder).filter(([path]) => !(path in files)));
}

async function checkDiff(lane, job, taskId, work) {
  const { diff: text } = await lane.bridge.call('get_bridge_task', { taskId, detail: 'diff' });
  const added = text.match(/(?<=^\+)(?!\+\+ ).*\n/gm);
  assert.deepEqual(added, Object.values(work), `The diff is not the work: ${text}`);
  assert.ok(!text.includes(`scratch-${job.name}`), 'Scratch is in the diff');
}

/** Lands the work by way of a task that stands on it, and takes it out again. Gives that task's id. */
export async function settleStacked(lane, user, job, result, work) {
  const request = { task: STACKED_TASK, from: [result.taskId], writablePaths: [job.area] };
  const { taskId, status } = await lane.bridge.call('delegate_to_codex', request);
  assert.equal(status, 'completed');
  for (const [action, expected] of [
    ['apply', work],
    ['undo', {}],
  ]) {
    const settled = await lane.settle(
      { taskId, action },
      job.killedStep === 0 ? job.killAfterMs : undefined,
    );
    assert.deepEqual(
      workIn(user, job),
      expected,
      `The stack's ${action} gave ${JSON.stringify(settled)}`,
    );
  }
  return taskId;
}

/** Takes the work back out. `loser` is a race's other attempt, as { taskId, work }. */
export async function settleAll(lane, user, job, result, work, loser) {
  const { w } = user;
  const scratch = scratchFileOf(job);
  const hasScratch = job.mode === 'write' && !!scratch && w.exists(scratch);
  const steps = stepsFor(w, job, result, work);
  let inFolder = job.mode === 'write' ? work : {};
  for (const [index, step] of steps.entries()) {
    const [action, variant] = step.split(' ');
    const chosen = variant === 'loser' ? loser : { taskId: result.taskId, work };
    const files = Object.entries(chosen.work).slice(0, variant === 'part' ? 1 : undefined);
    const paths = variant === 'part' ? files.map(([path]) => path) : undefined;
    const killAfterMs = index === job.killedStep ? job.killAfterMs : undefined;
    const settled = await lane.settle({ taskId: chosen.taskId, action, paths }, killAfterMs);
    const told = `Step ${index + 1} of "${steps}" gave ${JSON.stringify(settled)}`;
    assert.equal(settled.status, 'completed', told);
    inFolder = afterStep(inFolder, action, Object.fromEntries(files));
    assert.deepEqual(workIn(user, job), inFolder, `The folder is wrong. ${told}`);
    if (scratch) assert.equal(w.exists(scratch), hasScratch, `Scratch was settled. ${told}`);
    if (action === 'apply' && !paths && !job.fault)
      await checkDiff(lane, job, result.taskId, chosen.work);
  }
  assert.ok(!w.exists(job.folder), `Its folder is left after "${steps}"`);
  if (scratch) rmSync(w.path(scratch), { force: true });
  return steps;
}
