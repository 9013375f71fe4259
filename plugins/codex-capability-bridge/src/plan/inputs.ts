import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Skill } from '../agents/agent.ts';
import { expandHome } from '../base/config.ts';
import { type BridgeError, denied, hasKind, invalid } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { formatCount, LIMITS, MIB } from '../base/limits.ts';
import { ASK_USER, advise } from '../base/next.ts';
import { realPath } from '../base/paths.ts';
import { discover } from '../catalog/discover.ts';
import { findRunnable } from '../catalog/lookup.ts';
import { damageOf } from '../images/damage.ts';
import { ICO_TYPE, IMAGE_FORMATS, imageTypeOf } from '../images/files.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import type { ApprovalNeed } from './approval.ts';

const MAX_IMAGE_BYTES = 20 * MIB;

/** Codex would pass over a missing or broken image with only a note to the model. */
async function checkImage(path: string, cwd: string, isExport: boolean): Promise<void> {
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
  const bytes = readFileSync(path);
  const { mimeType } = imageTypeOf(bytes) ?? {};
  if (!mimeType || (mimeType === ICO_TYPE && !isExport)) {
    throw invalid(
      `${path} is not a ${IMAGE_FORMATS} image.`,
      'Convert it, or name it in the task instead.',
    );
  }
  const damage = await damageOf(bytes);
  if (damage)
    throw invalid(`The image ${path} cannot be read: ${damage}.`, 'Save or download it again.');
}

async function outsideRoots({ roots }: Caller, paths: string[]): Promise<string[]> {
  const outside: string[] = [];
  for (const path of new Set(paths)) {
    await roots.rootOf(path, 'The image').catch((error) => {
      if (!hasKind(error, 'policy_denied')) throw error;
      outside.push(path);
    });
  }
  return outside;
}

function approvalToSend(
  outside: string[],
  cwd: string,
  isExport: boolean,
): ApprovalNeed & { ifUnanswered: BridgeError } {
  const paths = outside.join(', ');
  return {
    what: isExport
      ? `reading ${paths}, from outside the project`
      : `sending ${paths}, from outside the project, to the agent`,
    cwd,
    ifUnanswered: denied(
      `A reference image is outside the allowed roots, and nobody could be asked here: ${paths}`,
      advise`${ASK_USER} copy it into ${cwd}. Then give the path of the copy.`,
    ),
  };
}

/** An image from outside the roots needs the user's word, which a command at the terminal is. */
export async function resolveImages(
  caller: Caller,
  cwd: string,
  { images: names = [], isExport = false }: TaskRequest,
): Promise<{ images: string[]; approvals: ApprovalNeed[] }> {
  const { host } = caller;
  const images = names.map((name) => realPath(resolve(cwd, expandHome(name))));
  const outside = host.isTerminal ? [] : await outsideRoots(caller, images);
  const approval = outside.length > 0 ? approvalToSend(outside, cwd, isExport) : undefined;
  if (approval && !host.ask) throw approval.ifUnanswered;
  for (const path of images) await checkImage(path, cwd, isExport);
  return { images, approvals: approval ? [approval] : [] };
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
