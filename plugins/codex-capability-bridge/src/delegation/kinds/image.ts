// Pictures. Any task may bring some back, and an image task must.

import { join } from 'node:path';
import { IMAGE_SKILL } from '../../agents/agent.ts';
import { denied, invalid } from '../../base/errors.ts';
import { targetStats } from '../../base/files.ts';
import { isInside, isInsideAny, realPath } from '../../base/paths.ts';
import { paragraphs } from '../../base/text.ts';
import { type WritablePath, writablePathsOf } from '../../workspace/access.ts';
import { imageTypeByName } from '../../workspace/images.ts';
import type { Authority } from '../plan/policy.ts';
import { ImageCollector, type ImageSpec } from './image-collector.ts';
import type { Kind, Planning } from './kind.ts';
import { isImageTask, resolveOutput } from './outputs.ts';

const OUTPUT_FOLDER = '.codex-bridge-output';
const IMAGE_NOTE =
  'Generate pictures only with the built-in image tool, never with a script, an API key or another provider; if the tool fails, report its error. The caller saves what that tool makes, so do not copy or move it.';

function resolveImageOutput(authority: Authority, name: string): string {
  const path = resolveOutput(authority, name);
  if (imageTypeByName(name) || !targetStats(path)) return path;
  throw invalid(
    `"outputPath" ${name} exists and is not named like an image.`,
    'Give a name that ends in .png.',
  );
}

/** Where the bridge will write the image of an image task. */
function destinationOf({ request, authority }: Planning, folder: string): WritablePath {
  if (request.outputPath !== undefined)
    return { path: resolveImageOutput(authority, request.outputPath), isFile: true };
  authority.checkPlace(OUTPUT_FOLDER, folder);
  if (authority.allows(folder)) return { path: folder, isFile: false };
  throw denied(
    `The policy does not let the image be saved in ${OUTPUT_FOLDER}/.`,
    'Give an "outputPath" that the policy allows.',
  );
}

function mayKeepImagesIn(folder: string, planning: Planning, ownWrites: WritablePath[]): boolean {
  const { authority, caller, granted } = planning;
  const approved = writablePathsOf({ writable: [...granted, ...ownWrites] });
  const needsNoAsking = !caller.settings.policy.requireApproval || isInsideAny(approved, folder);
  return isInside(authority.cwd, folder) && authority.allows(folder) && needsNoAsking;
}

export const imageKind: Kind<ImageSpec> = {
  async prepare(planning) {
    const { request, authority, skillName, threadSkillName, whereItWorks } = planning;
    const folder = realPath(join(authority.cwd, OUTPUT_FOLDER));
    const destination = isImageTask(planning) ? destinationOf(planning, folder) : undefined;
    const ownWrites = destination ? [destination] : [];
    const outputPath = destination?.isFile ? whereItWorks(destination.path) : undefined;
    const spec = {
      isRequired: !!destination,
      isExpected: threadSkillName === IMAGE_SKILL,
      outputPath,
      folder: mayKeepImagesIn(folder, planning, ownWrites) ? whereItWorks(folder) : undefined,
    };
    if (!destination) return { spec };
    const finishing = `If the task calls for a chart, a screenshot or a finishing step, write the result to ${outputPath}`;
    return {
      spec,
      outputPath,
      ownWrites,
      notes: paragraphs([IMAGE_NOTE, outputPath && finishing]),
      needsImageTool: true,
      yieldsGrant: skillName === IMAGE_SKILL && !request.writablePaths,
    };
  },

  start: (spec, workplace) => new ImageCollector(spec, workplace),
};
