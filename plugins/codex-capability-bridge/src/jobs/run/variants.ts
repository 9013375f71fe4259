// Makes a task's pictures side by side. One thread would make them in turn, so each variant is a task with its own.

import { readFileSync } from 'node:fs';
import { BridgeError } from '../../base/errors.ts';
import { thisProcess } from '../../base/process-tree.ts';
import { paragraphs } from '../../base/text.ts';
import type { Picture } from '../../kinds/kind.ts';
import type { Plan } from '../../plan/shape.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import { failedWith, type TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { createRecord } from './first-record.ts';
import { RELAY_MS, Relay } from './relay.ts';
import type { Sideline } from './side-reviews.ts';
import type { Turns } from './turn.ts';

async function runAll(
  plans: Plan[],
  { task, store, host, execute }: Sideline,
): Promise<TaskResult[]> {
  const records = plans.map((plan) => createRecord(plan, store, thisProcess(), false));
  const relay = new Relay(store, task, records);
  const ticker = setInterval(() => relay.update(), RELAY_MS);
  const runOne = (plan: Plan, index: number): Promise<TaskResult> => {
    const progress = (what: string): void => task.report(`Variant ${index + 1}: ${what}`);
    const ownHost = { ...host, signal: task.signal, progress, watch: undefined };
    return execute(plan, store, records[index] as TaskRecord, ownHost).catch(failedWith);
  };
  task.enterPhase('variants');
  const results = await task.steering.during(relay.passDown, () => Promise.all(plans.map(runOne)));
  clearInterval(ticker);
  relay.update();
  return results;
}

function pictureOf({ artifacts, taskId }: TaskResult, variant: number, store: Store): Picture[] {
  const last = artifacts?.at(-1);
  if (!last || !taskId) return [];
  const savedFolder = store.savedFolder(taskId);
  return [{ bytes: readFileSync(last.path), prompt: last.prompt, variant, savedFolder }];
}

/** It fails only where no variant has made a picture. */
export async function runVariants(plans: Plan[], sideline: Sideline, turns: Turns): Promise<void> {
  const { task, store } = sideline;
  const results = await runAll(plans, sideline);
  for (const { usage, model, billing, allowance } of results) {
    task.append({ type: 'session', model, billing, allowance });
    if (usage) task.append({ type: 'usage', ...usage });
  }
  task.append({
    type: 'interpreted',
    answer: paragraphs(
      results.map(({ answer }, index) => answer && `Variant ${index + 1}: ${answer}`),
    ),
    variants: results.map(({ status, threadId, failure }, index) => ({
      number: index + 1,
      status,
      threadId,
      failure,
    })),
  });
  const images = results.flatMap((result, index) => pictureOf(result, index + 1, store));
  await turns.asWork(() => turns.collect(images));
  task.signal.throwIfAborted();
  for (const [index, { failure, next = '' }] of results.entries()) {
    if (!failure) continue;
    if (images.length === 0) throw new BridgeError(failure.kind, failure.message, next, failure);
    task.warn('image_failed', `Variant ${index + 1} failed: ${failure.message}`);
  }
}
