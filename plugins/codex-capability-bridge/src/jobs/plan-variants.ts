// A set of variants is planned as one task that saves the pictures, and a read-only task that makes each.

import { readFileSync } from 'node:fs';
import { ruleAgainst } from '../access/denials/matcher.ts';
import { invalid, unlessThrows } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { digestOf } from '../base/hash.ts';
import { paragraphs } from '../base/text.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import type { Planned } from '../plan/plan.ts';
import type { Plan } from '../plan/shape.ts';
import { followUpOf } from '../plan/thread.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { isPicture } from '../tasks/result.ts';
import { tasksOfThread } from '../tasks/threads.ts';
import { currentRecord } from './current-record.ts';
import { planRequest } from './planning.ts';

const UNFIT = ['checks', 'checkIds', 'outputSchema', 'reviewOfWork', 'from'] as const;

/** What a thread has made last, if it is still there. */
function lastPictureOf(turns: TaskRecord[]): string | undefined {
  const made = turns.findLast(({ result }) => result.artifacts?.some(isPicture))?.result.artifacts;
  const { path, originalSavedAt, digest } = made?.find(isPicture) ?? {};
  if (originalSavedAt && targetStats(originalSavedAt)) return originalSavedAt;
  const isAsMade = path && unlessThrows(() => digestOf(readFileSync(path)) === digest);
  return isAsMade ? path : undefined;
}

/** One thread cannot work side by side, so the variants of a follow-up get its words and its last picture. */
async function asNewThread(
  request: TaskRequest,
  caller: Caller,
): Promise<{ request: TaskRequest; picture?: string }> {
  const followUp = await followUpOf(request, caller, currentRecord);
  if (!followUp) return { request };
  const { cwd, defaults } = followUp.thread;
  const turns = tasksOfThread(caller.store, followUp.latest);
  const asked = turns.map(({ taskId, title }) => caller.store.readTaskText(taskId) ?? title);
  const picture = lastPictureOf(turns);
  return {
    picture,
    request: {
      ...request,
      threadId: undefined,
      cwd,
      capability: defaults.capability,
      model: request.model ?? defaults.model,
      effort: request.effort ?? defaults.effort,
      imageSize: request.imageSize ?? (request.outputs ? undefined : defaults.imageSize),
      notes: paragraphs([
        'This goes on from these earlier requests:',
        ...asked,
        picture && 'The first image is what came of them.',
      ]),
    },
  };
}

export async function planVariants(given: TaskRequest, caller: Caller): Promise<Planned> {
  if (UNFIT.some((name) => given[name]))
    throw invalid(
      'Variants take no checks, review, "from" or "outputSchema".',
      'Leave those out, and give them to a follow-up.',
    );
  const { request, picture } = await asNewThread(given, caller);
  const shared = { ...request, writablePaths: [], fullAccess: false };
  const planned = await planRequest({ ...shared, conversation: false }, caller);
  const { terms } = planned.plan;
  if (!terms.needsImageTool)
    throw invalid(
      'Only the image tool makes variants.',
      'Use the capability "imagegen", or leave "variants" out.',
    );
  const mayShow = picture && !ruleAgainst('read', picture, terms.access.rules);
  const planOne = async (_: unknown, index: number): Promise<Plan> => {
    const note = `This is variant ${index + 1} of ${request.variants}. Others make the rest, so make one picture, with a take of your own.`;
    const own = {
      variantOf: terms.taskId,
      isolate: false,
      background: false,
      notes: paragraphs([request.notes, note]),
    };
    const { plan } = await planRequest({ ...shared, ...own }, caller);
    const images = mayShow ? [picture, ...plan.input.images] : plan.input.images;
    const thread = { ...plan.thread, staysIsolated: !!planned.plan.isolation || undefined };
    return { ...plan, thread, input: { ...plan.input, images } };
  };
  const variants = await Promise.all(Array.from({ length: request.variants ?? 0 }, planOne));
  return { ...planned, plan: { ...planned.plan, variants } };
}
