import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { leaveEarlierWork, settleEarlierWork } from './earlier-release.ts';
import { Lane } from './lane.ts';
import * as leaks from './leaks.ts';
import { scriptModels } from './models.ts';
import { settleAll, settleStacked } from './settling.ts';
import { checkChanges, checkEnding, checkSteer, endingOf, workIn } from './truth.ts';
import { User } from './user.ts';

/** A shorter run ends while the heap is still growing to its working size. */
const TASKS_FOR_MEMORY = 200;

const factsOf = ({ status, answer, failure, changedFiles, threadId, steers, winner }) => ({
  status,
  answer,
  failure,
  changedFiles,
  threadId,
  steers,
  winner,
});

class Soak {
  faults = [];
  counts = { modes: {}, endings: {}, steers: {}, settlings: {}, kills: {} };
  results = new Map();
  samples = [];

  constructor(w, jobs, earlierId, { onFault, onProgress, signal }) {
    /** Of the tasks that are no job's own. */
    this.otherIds = [earlierId];
    Object.assign(this, { w, onFault, onProgress, signal, queue: [...jobs] });
    this.user = new User(w, jobs, (error, job) => this.noteFault(error, job));
    scriptModels(w, jobs, this.user);
    const shared = { w, idsByTitle: new Map(), countKill: (what) => this.count('kills', what) };
    this.lanes = [true, false, false].map((isImmortal) => new Lane(shared, isImmortal));
  }

  count(what, key) {
    this.counts[what][key] = (this.counts[what][key] ?? 0) + 1;
  }

  noteFault({ message, actual, expected }, job) {
    const fault = { message, actual, expected, job, result: this.results.get(job) };
    this.faults.push(fault);
    this.onFault?.(fault);
  }

  async collectFault(check, job) {
    try {
      await check();
    } catch (error) {
      this.noteFault(error, job);
      if (job) this.user.mend(job);
    }
  }

  async runJob(lane, job) {
    const { user } = this;
    const { result, steered } = await lane.run(job, this.lanes[0].bridge);
    this.results.set(job, result);
    this.count('modes', job.mode);
    this.count('endings', endingOf(result));
    if (steered) this.count('steers', steered.delivered ? 'delivered' : 'late');
    // Jobs share their folders, so any writer may find its folder locked.
    if (endingOf(result) === 'project_busy' && job.mode === 'write')
      return assert.deepEqual(workIn(user, job), {});

    const works = [];
    for (const { taskId, number } of result.attempts ?? [result]) {
      const own = number ? await lane.bridge.call('get_bridge_task', { taskId }) : result;
      const place = number === job.winner ? 0 : 1;
      works[place] = { taskId, work: checkChanges(user, job, own, number) };
    }
    if (job.isStacked)
      this.otherIds.push(await settleStacked(lane, user, job, result, works[0].work));
    for (const extra of ['hasReview', 'isStacked', 'userEdits'])
      if (job[extra]) this.count('modes', extra);
    for (const step of await settleAll(lane, user, job, result, works[0].work, works[1]))
      this.count('settlings', step);
    checkEnding(job, result);
    if (steered) checkSteer(job, result, steered);
  }

  async work(lane, byNote) {
    while (this.queue.length > 0 && !this.signal?.aborted) {
      const job = this.queue.shift();
      const earlier = byNote.get(job.note) ?? Promise.resolve();
      const done = earlier.then(() => this.collectFault(() => this.runJob(lane, job), job));
      byNote.set(job.note, done);
      await done;
      this.samples.push(leaks.usageOf(this.lanes[0].bridge.child));
      this.onProgress?.(this.samples.length, this.faults.length);
    }
  }

  async checkRecords() {
    const fresh = await this.w.bridge();
    const results = [...this.results.values()];
    for (const result of results) {
      const stored = await fresh.call('get_bridge_task', { taskId: result.taskId });
      // A race speaks of the attempt that was applied last.
      const isOfLoser = stored.chosen && stored.chosen !== result.winner;
      const ofLoser = isOfLoser && { answer: stored.answer, changedFiles: stored.changedFiles };
      assert.deepEqual(factsOf(stored), { ...factsOf(result), ...ofLoser });
    }
    // A review that was killed with its task keeps its record.
    const isListed = (taskId) => !this.lanes[0].recordOf(taskId)?.result.partOf;
    const ids = results.flatMap((result) => [result, ...(result.attempts ?? [])]);
    assert.deepEqual(
      readdirSync(join(this.w.bridgeHome, 'tasks')).filter(isListed).sort(),
      [...ids.map(({ taskId }) => taskId), ...this.otherIds].sort(),
    );
  }

  async run() {
    const { w, user, lanes, samples } = this;
    const byNote = new Map();
    await Promise.all(lanes.map((lane) => lane.connect()));
    await Promise.all(lanes.map((lane) => this.work(lane, byNote)));
    await this.collectFault(() => settleEarlierWork(w, lanes[0].bridge, this.otherIds[0]));
    for (const lane of lanes) await lane.bridge.close();
    const usage = samples.length >= TASKS_FOR_MEMORY ? leaks.typicalUsage(samples) : undefined;
    const checks = [
      () => leaks.checkProcesses(w),
      () => leaks.checkWorktrees(w),
      () => leaks.checkTemporaryFiles(w),
      () => usage && leaks.checkFlat(usage),
      () => user.checkFiles(),
      () => user.checkGit(),
      () => this.checkRecords(),
    ];
    for (const check of checks) await this.collectFault(check);
    const { counts, faults } = this;
    return { tasks: samples.length, ...counts, userActs: user.acts, ...usage, faults };
  }
}

/** Runs `jobs` from three bridges, and collects each broken promise. After `signal`, it starts no more. */
export async function soak(w, jobs, options = {}) {
  return new Soak(w, jobs, await leaveEarlierWork(w), options).run();
}
