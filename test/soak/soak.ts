import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/wait.ts';
import { makeJobs, scriptModels, writeUserFiles } from './jobs.ts';
import { Lane } from './lane.ts';

/** How much the long-lived bridge may grow between the second quarter of the run and the last. */
const MEMORY_GROWTH = 1.15;

const ENDINGS = {
  cancel: ['cancelled'],
  'cancel call': ['cancelled'],
  timeout: ['timeout'],
  'kill agent': ['crashed'],
  'kill owner': ['interrupted', 'cancelled'],
};

function userState(w) {
  const paths = readdirSync(w.project, { recursive: true }).filter(
    (path) => !/^\.git(\/|$)/.test(path),
  );
  const describe = (path) => {
    const stats = lstatSync(w.path(path));
    return stats.isFile() ? `${stats.mode} ${w.read(path)}` : 'folder';
  };
  const files = Object.fromEntries(paths.sort().map((path) => [path, describe(path)]));
  return {
    files,
    index: w.read('.git/index', 'hex'),
    refs: w.git('for-each-ref'),
    worktrees: w.git('worktree', 'list'),
  };
}

function endingOf({ status, failure }) {
  return status === 'failed' ? failure.kind : status;
}

function checkResult(job, result) {
  const told = `${JSON.stringify(job)} gave ${JSON.stringify(result)}`;
  // Jobs share their folders, so any writer may find its folder locked.
  if (endingOf(result) === 'project_busy' && job.mode === 'write') return;
  assert.ok((ENDINGS[job.fault] ?? ['completed']).includes(endingOf(result)), told);
  const changed = result.changedFiles?.map(({ path }) => path) ?? [];
  const own =
    job.mode === 'read' ? [] : job.agent === 'claude' ? [job.added] : [job.added, job.note];
  // Claude writes a file by way of a temporary one, which is rightly reported when it is stopped in between.
  assert.ok(
    changed.every((path) => own.includes(path.replace(/\.tmp\.\d+\.\w+$/, ''))),
    told,
  );
  if (!job.fault) assert.deepEqual([result.answer, changed], [`answer of ${job.name}`, own], told);
}

/** Takes the job's work back out, by way of the user's folder where it is applied. */
async function takeBack(lane, job, { taskId, branch, changedFiles }) {
  const actions = branch
    ? job.action === 'apply' && changedFiles
      ? ['apply', 'undo']
      : ['discard']
    : changedFiles?.length
      ? ['undo']
      : [];
  for (const action of actions) {
    const result = await lane.settle(job, taskId, action);
    assert.equal(
      result.status,
      'completed',
      `${action} of ${JSON.stringify(job)} gave ${JSON.stringify(result)}`,
    );
  }
}

function usage({ pid }) {
  const megabytes = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  return { megabytes, files: readdirSync(`/proc/${pid}/fd`).length };
}

function checkFlat(samples) {
  const typical = (quarter, figure) => {
    const values = samples
      .slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4)
      .map((sample) => sample[figure]);
    return Math.round(values.sort((one, other) => one - other)[values.length >> 1]);
  };
  const [megabytes, openFiles] = ['megabytes', 'files'].map((figure) =>
    [1, 2, 3].map((quarter) => typical(quarter, figure)),
  );
  assert.ok(megabytes[2] <= megabytes[0] * MEMORY_GROWTH, `The bridge grew: ${megabytes} MB`);
  assert.ok(openFiles[2] <= openFiles[0] + 3, `The bridge leaks files: ${openFiles}`);
  return { megabytes, openFiles };
}

/** Runs `count` seeded jobs from three bridges, and throws at the first broken promise. */
export async function soak(w, count, seed, onProgress = () => {}) {
  const jobs = makeJobs(count, seed);
  writeUserFiles(w, jobs);
  scriptModels(w, jobs);
  const before = userState(w);
  const idsByTitle = new Map();
  const lanes = [true, false, false].map((isImmortal) => new Lane(w, idsByTitle, isImmortal));
  const queue = [...jobs];
  const results = [];
  const samples = [];
  const work = async (lane) => {
    await lane.connect();
    for (let job = queue.shift(); job; job = queue.shift()) {
      const result = await lane.run(job);
      checkResult(job, result);
      await takeBack(lane, job, result);
      onProgress(results.push(result));
      samples.push(usage(lanes[0].bridge.child));
    }
  };
  await Promise.all(lanes.map(work));
  for (const lane of lanes) await lane.bridge.close();
  await until(() => w.processes().length === 0, 'every process to end', 5000).catch(() =>
    assert.deepEqual(w.processes(), []),
  );

  const fresh = await w.bridge();
  const facts = ({ status, answer, failure, changedFiles, threadId }) => ({
    status,
    answer,
    failure,
    changedFiles,
    threadId,
  });
  for (const result of results)
    assert.deepEqual(
      facts(await fresh.call('get_bridge_task', { taskId: result.taskId })),
      facts(result),
    );
  assert.equal(readdirSync(join(w.bridgeHome, 'tasks')).length, count);
  assert.deepEqual(userState(w), before);
  const worktrees = join(w.bridgeHome, 'worktrees');
  assert.deepEqual(w.exists(worktrees) ? readdirSync(worktrees) : [], []);

  const tally = {};
  for (const result of results) tally[endingOf(result)] = (tally[endingOf(result)] ?? 0) + 1;
  const kills = Object.fromEntries(
    ['agents', 'workers', 'bridges'].map((what) => [
      what,
      lanes.reduce((sum, lane) => sum + lane.kills[what], 0),
    ]),
  );
  // A short run ends while the heap is still growing to its working size.
  return { tasks: count, endings: tally, kills, ...(count >= 200 && checkFlat(samples)) };
}
