import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
import { parseJson } from '../support/client.ts';
import { until } from '../support/wait.ts';
import { callOf, steerOf, taskOf } from './jobs.ts';

const WAIT_MS = 300_000;

/** One bridge process at a time, which runs jobs one after another and is replaced when it is killed. */
export class Lane {
  #deaths = 0;

  /** `isImmortal` spares the bridge, so that its memory can be watched to the end. */
  constructor({ w, idsByTitle, countKill }, isImmortal) {
    Object.assign(this, { w, idsByTitle, countKill, isImmortal });
  }

  async connect() {
    this.bridge = await this.w.bridge({ args: ['--agents', 'codex,claude'] });
  }

  async killBridge() {
    this.countKill('bridges');
    this.bridge.child.kill(['SIGKILL', 'SIGKILL', 'SIGTERM'][this.#deaths++ % 3]);
    await this.bridge.exited;
    await this.connect();
  }

  stateFile(taskId, name) {
    const path = join(this.w.bridgeHome, 'tasks', taskId, name);
    try {
      return this.w.read(path);
    } catch {
      return '';
    }
  }

  /** A foreground call tells its id only at the end, so the id is read from the records. */
  findTaskId(title) {
    const folder = join(this.w.bridgeHome, 'tasks');
    const known = new Set(this.idsByTitle.values());
    for (const taskId of this.w.exists(folder) ? readdirSync(folder) : []) {
      const record = !known.has(taskId) && parseJson(this.stateFile(taskId, 'record.json'));
      if (record) this.idsByTitle.set(record.result.raceId ? taskId : record.title, taskId);
    }
    return this.idsByTitle.get(title);
  }

  /** Kills the process only while it is one of this world's. */
  kill(pid, what) {
    if (!pid || !this.w.processes().some((each) => each.pid === pid)) return;
    try {
      process.kill(pid, 'SIGKILL');
      this.countKill(what);
    } catch {
      // It has ended meanwhile.
    }
  }

  recordOf(taskId) {
    return parseJson(this.stateFile(taskId, 'record.json'));
  }

  /** A Codex may have been started only to try the sandbox, or after Claude, to be its shell. So this kills each until the task has ended. */
  killAgents(taskId) {
    const hasEnded = () => {
      const { result } = this.recordOf(taskId);
      for (const task of result.attempts ?? [{ taskId }]) {
        const children = this.stateFile(task.taskId, 'scratch/children').trim().split('\n');
        for (const child of children.map(parseJson))
          if (child && isAlive(child)) this.kill(child.pid, 'agents');
      }
      return result.status !== 'running';
    };
    return until(hasEnded, `${taskId} to end`, WAIT_MS);
  }

  async inject(job, taskId, call) {
    await sleep(job.faultAfterMs);
    if (job.fault === 'kill agent') await this.killAgents(taskId);
    else if (job.fault === 'kill owner' && job.background)
      this.kill(this.recordOf(taskId).owner.pid, 'workers');
    else if (job.fault === 'kill owner' && !this.isImmortal) await this.killBridge();
    else if (job.fault === 'cancel call' && !job.background) call.cancel();
    else if (job.fault !== 'timeout') await this.bridge.call('cancel_bridge_task', { taskId });
  }

  async end(job, taskId, call) {
    if (job.background) assert.equal((await call.result).taskId, taskId);
    // A background task must not notice that its host has gone.
    if (job.background && !job.fault && !this.isImmortal && job.faultAfterMs < 300)
      await this.killBridge();
    if (job.fault) await this.inject(job, taskId, call);
    if (!job.fault && !job.background) return call.result;
    return this.bridge.call('get_bridge_task', { taskId, waitSeconds: WAIT_MS / 1000 });
  }

  /** Runs a job to its final result. Its steer comes from `steerer`, a bridge that is never killed. */
  async run(job, steerer) {
    const call = this.bridge.start(...callOf(job));
    const taskId = await until(
      () => this.findTaskId(taskOf(job)),
      `the record of ${job.name}`,
      WAIT_MS,
    );
    const steer = async () => {
      await sleep(job.steerAfterMs);
      return steerer.call('steer_bridge_task', { taskId, message: steerOf(job) });
    };
    const [result, steered] = await Promise.all([
      this.end(job, taskId, call),
      job.steerAfterMs !== undefined && steer(),
    ]);
    return { result, steered };
  }

  /** Settles until it is done: another lane may hold the lock, and the bridge may be killed half-way. */
  async settle(args, killAfterMs) {
    if (killAfterMs !== undefined && !this.isImmortal) {
      this.bridge.start('settle_bridge_task', args);
      await sleep(killAfterMs);
      await this.killBridge();
    }
    const unlessBusy = async () => {
      const result = await this.bridge.call('settle_bridge_task', args);
      return result.failure?.kind !== 'project_busy' && result;
    };
    return until(unlessBusy, `the lock for ${JSON.stringify(args)}`, WAIT_MS);
  }
}
