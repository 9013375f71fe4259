// Holds a result against the disk, the job, and what the models noted.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFileOf, steerOf, workOf } from './jobs.ts';

const ENDINGS = {
  cancel: ['cancelled'],
  'cancel call': ['cancelled'],
  timeout: ['timeout'],
  'kill agent': ['crashed'],
  'kill owner': ['interrupted', 'cancelled'],
};

export function endingOf({ status, failure }) {
  return status === 'failed' ? failure.kind : status;
}

/** The job's files in `root` that are not as the user has them, with their text. */
export function workIn(user, job, root = user.w.project) {
  const { w } = user;
  const folder = join(root, job.folder);
  // Claude writes by way of a temporary file, which stays when it is stopped in between.
  const added = w.exists(folder) ? readdirSync(folder).map((name) => `${job.folder}/${name}`) : [];
  const textOf = (path) => (w.exists(join(root, path)) ? w.read(join(root, path)) : null);
  const changed = [...added.sort(), job.note].filter(
    (path) => textOf(path) !== user.texts.get(path),
  );
  return Object.fromEntries(changed.map((path) => [path, textOf(path)]));
}

export function checkEnding(job, result) {
  const hasNoAttemptLeft = job.mode === 'race' && ['timeout', 'kill agent'].includes(job.fault);
  const endings = hasNoAttemptLeft ? ['check_failed'] : (ENDINGS[job.fault] ?? ['completed']);
  assert.ok(endings.includes(endingOf(result)), `It ended as ${endingOf(result)}`);
  if (job.fault) return;
  assert.equal(result.answer, job.said.join('\n\n'));
  assert.deepEqual(
    result.checks?.map(({ passed }) => passed),
    job.hasCheck ? [true] : undefined,
  );
  assert.equal(result.review?.verdict, job.hasReview ? 'clean' : undefined);
  const winner = result.attempts?.find(({ number }) => number === job.winner);
  assert.equal(result.winner, winner?.taskId, 'The wrong attempt won');
}

/** Of a task or an attempt. Gives its work, as it is on the disk. */
export function checkChanges(user, job, result, attempt) {
  const { w } = user;
  const isInPlace = job.mode === 'read' || job.mode === 'write';
  if (!isInPlace) assert.deepEqual(workIn(user, job), {}, 'Isolated work is in the folder');
  const codes = result.warnings?.map(({ code }) => code) ?? [];
  assert.ok(isInPlace || !codes.includes('head_moved'), 'Nobody used git in the worktree');
  // A worktree may be half made.
  if (!isInPlace && job.fault && !result.changedFiles?.length) {
    const folder = join(w.bridgeHome, 'worktrees', result.taskId, 'tree', job.folder);
    assert.deepEqual(w.exists(folder) ? readdirSync(folder) : [], [], 'Work is not reported');
    return {};
  }
  const root = isInPlace ? w.project : join(w.bridgeHome, 'worktrees', result.taskId, 'tree');
  const work = workIn(user, job, root);
  const changes = Object.keys(work).map((path) => ({
    path,
    change: path === job.note ? 'modified' : 'added',
  }));
  assert.deepEqual(result.changedFiles ?? [], changes, 'The changed files are not those on disk');
  if (job.fault) return work;
  const wanted = job.files.map((path) => [path, workOf(job, attempt)]);
  assert.deepEqual(work, Object.fromEntries(wanted), 'The agent could not do its work');
  if (!job.scratch) return work;
  assert.ok(w.exists(join(root, scratchFileOf(job))), 'Scratch is gone');
  assert.ok(!JSON.stringify(result).includes(`scratch-${job.name}`), 'Scratch is reported');
  return work;
}

/** `reply` is what the call that sent the steer was told. */
export function checkSteer(job, result, reply) {
  const receipts = result.steers?.map(({ message, delivered }) => ({ message, delivered })) ?? [];
  const { delivered } = reply;
  assert.equal(typeof delivered, 'boolean', `The steer got ${JSON.stringify(reply)}`);
  // An agent that is stopped may have a message that it has not yet shown its model.
  if (!job.fault) assert.equal(!!job.hasHeardSteer, delivered, `Delivered is ${delivered}`);
  if (!delivered && receipts.length === 0) return;
  assert.deepEqual(receipts, [{ message: steerOf(job), delivered }]);
  const isWarned = result.warnings?.some(({ code }) => code === 'steer_not_delivered');
  assert.ok(delivered || isWarned, 'A steer was lost without a warning');
}
