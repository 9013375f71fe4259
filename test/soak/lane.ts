import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../support/client.ts';
import { until } from '../support/wait.ts';
import { argumentsOf } from './jobs.ts';

const WAIT_MS = 120_000;

/** One bridge process at a time, which runs jobs one after another and is replaced when it is killed. */
export class Lane {
  kills = { agents: 0, workers: 0, bridges: 0 };

  /** `isImmortal` spares the bridge, so that its memory can be watched to the end. */
  constructor(w, idsByTitle, isImmortal) {
    Object.assign(this, { w, idsByTitle, isImmortal });
  }

  async connect() {
    this.bridge = await this.w.bridge({ args: ['--agents', 'codex,claude'] });
  }

  async killBridge() {
    this.kills.bridges++;
    this.bridge.child.kill(['SIGKILL', 'SIGKILL', 'SIGTERM'][this.kills.bridges % 3]);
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
      if (record) this.idsByTitle.set(record.title, taskId);
    }
    return this.idsByTitle.get(title);
  }

  /** Kills the process only while it is one of this world's. */
  kill(pid) {
    try {
      return this.w.processes().some((each) => each.pid === pid) && process.kill(pid, 'SIGKILL');
    } catch {
      return false;
    }
  }

  async inject(job, taskId, call) {
    await sleep(job.faultAfterMs);
    const record = () => parseJson(this.stateFile(taskId, 'record.json'));
    if (job.fault === 'kill agent') {
      const agent = () =>
        parseJson(this.stateFile(taskId, 'scratch/children').trim().split('\n').at(-1))?.pid;
      // Before a Claude task, a Codex is started only to try the sandbox. So this goes on until the task has ended.
      await until(
        () =>
          record().result.status !== 'running' || (this.kill(agent()) && void this.kills.agents++),
        `${job.name} to end`,
        WAIT_MS,
      );
    } else if (job.fault === 'kill owner' && job.background)
      this.kills.workers += Number(this.kill(record().owner.pid));
    else if (job.fault === 'kill owner' && !this.isImmortal) await this.killBridge();
    else if (job.fault === 'cancel call' && !job.background) call.cancel();
    else if (job.fault !== 'timeout') await this.bridge.call('cancel_bridge_task', { taskId });
  }

  /** Runs a job to its final result. */
  async run(job) {
    const call = this.bridge.start(`delegate_to_${job.agent}`, argumentsOf(job));
    const taskId = await until(
      () => this.findTaskId(job.name),
      `the record of ${job.name}`,
      WAIT_MS,
    );
    if (job.background) assert.equal((await call.result).taskId, taskId);
    // A background task must not notice that its host has gone.
    if (job.background && !job.fault && !this.isImmortal && job.faultAfterMs < 300)
      await this.killBridge();
    if (job.fault) await this.inject(job, taskId, call);
    if (!job.fault && !job.background) return call.result;
    return this.bridge.call('get_bridge_task', { taskId, waitSeconds: WAIT_MS / 1000 });
  }

  /** Settles until it is done: another lane may hold the lock, and the bridge may be killed half-way. */
  async settle(job, taskId, action) {
    if (job.killSettleAfterMs !== undefined && !this.isImmortal) {
      this.bridge.start('settle_bridge_task', { taskId, action });
      await sleep(job.killSettleAfterMs);
      await this.killBridge();
    }
    for (;;) {
      const result = await this.bridge.call('settle_bridge_task', { taskId, action });
      if (result.failure?.kind !== 'project_busy') return result;
    }
  }
}
