import { readFileSync } from 'node:fs';
import type { Skill } from '../../agents/agent.ts';
import { invalid } from '../../base/errors.ts';
import { targetStats } from '../../base/files.ts';
import { formatCount, LIMITS, MIB } from '../../base/limits.ts';
import { discover } from '../../catalog/discover.ts';
import { findRunnable } from '../../catalog/lookup.ts';
import { IMAGE_FORMATS, imageTypeOf } from '../../workspace/images.ts';
import type { Caller } from '../request.ts';
import type { ApprovalNeed } from './approval.ts';

const MAX_IMAGE_BYTES = 20 * MIB;

/** Codex would pass over a missing or broken image with only a note to the model. */
export async function resolveImages(
  { roots }: Caller,
  cwd: string,
  names: string[] = [],
): Promise<{ images: string[]; approvals: ApprovalNeed[] }> {
  const resolveOne = async (name: string): Promise<string> => {
    const path = await roots.resolveInside(cwd, name, 'The image');
    const stats = targetStats(path);
    if (!stats?.isFile()) {
      throw invalid(
        `The image ${path} does not exist.`,
        `Give the path of a file, relative to ${cwd}.`,
      );
    }
    if (stats.size > MAX_IMAGE_BYTES) {
      throw invalid(
        `The image ${path} has ${formatCount(stats.size)} bytes; the limit is ${formatCount(MAX_IMAGE_BYTES)}.`,
        'Scale it down.',
      );
    }
    if (!imageTypeOf(readFileSync(path))) {
      throw invalid(
        `${path} is not a ${IMAGE_FORMATS} image.`,
        'Convert it, or name it in the task instead.',
      );
    }
    return path;
  };
  return { images: await Promise.all(names.map(resolveOne)), approvals: [] };
}

export async function resolveSkill(
  { settings, host }: Caller,
  cwd: string,
  capability?: string,
): Promise<Skill | undefined> {
  if (capability === undefined) return undefined;
  const { name, path, plugin } = findRunnable(
    await discover(settings, cwd, host.signal),
    capability,
  );
  return { name, path, plugin };
}

export function checkPromptSize(notes: string, task: string): void {
  const size = notes.length + task.length;
  if (size <= LIMITS.promptChars) return;
  throw invalid(
    `The prompt has ${formatCount(size)} characters; the limit is ${formatCount(LIMITS.promptChars)}.`,
    'Put the bulk in a file and name that file.',
  );
}
