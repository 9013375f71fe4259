// Pictures. Any task may bring some back, and an image task must.

import { join, resolve } from 'node:path';
import { endsWithSeparator, type WritablePath, writablePathsOf } from '../access/access.ts';
import { IMAGE_SKILL } from '../agents/agent.ts';
import { denied, invalid } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { advise, option } from '../base/next.ts';
import { isInside, isInsideAny, realPath } from '../base/paths.ts';
import { imageTypeByName } from '../images/files.ts';
import { parseSize } from '../images/png/format.ts';
import { OUTPUT_FOLDER } from '../work/image-folder.ts';
import { ImageCollector, type ImageSpec } from './image-collector.ts';
import { imageNotes } from './image-notes.ts';
import type { Kind, Planning, WriteAuthority } from './kind.ts';
import { isImageTask, resolveOutput } from './outputs.ts';

function resolveImageFile({ authority, request, skillName }: Planning, name: string): string {
  const path = resolveOutput(authority, name);
  if (imageTypeByName(name)) return path;
  if (targetStats(path)) {
    throw invalid(
      `"outputPath" ${name} exists and is not named like an image.`,
      'Give a name that ends in .png.',
    );
  }
  if (!request.imageSize || skillName === IMAGE_SKILL) return path;
  throw invalid(
    `A size was given, but "outputPath" ${name} is not named like an image.`,
    advise`Give a name that ends in .png, or leave ${option('imageSize')} out.`,
  );
}

function resolveSetFolder(authority: WriteAuthority, name: string): string {
  const path = realPath(resolve(authority.cwd, name));
  authority.checkPlace(name, path);
  if (targetStats(path)?.isDirectory() === false) {
    throw invalid(
      `"outputPath" ${name} ends in "/", but is a file.`,
      'Name a folder, or leave the "/" out.',
    );
  }
  authority.checkOwnWrites([path]);
  return path;
}

/** Where the bridge will write the images of an image task. */
function destinationOf(planning: Planning, folder: string): WritablePath {
  const { request, authority } = planning;
  const name = request.outputPath;
  if (name && endsWithSeparator(name))
    return { path: resolveSetFolder(authority, name), isFile: false };
  if (name) return { path: resolveImageFile(planning, name), isFile: true };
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
    const { request, caller, authority, threadSkillName, whereItWorks } = planning;
    const folder = realPath(join(authority.cwd, OUTPUT_FOLDER));
    const destination = isImageTask(planning) ? destinationOf(planning, folder) : undefined;
    const ownWrites = destination ? [destination] : [];
    const outputPath = request.outputPath && destination && whereItWorks(destination.path);
    const spec: ImageSpec = {
      isRequired: !!destination,
      isExpected: threadSkillName === IMAGE_SKILL,
      ...(destination?.isFile ? { outputPath } : { setFolder: outputPath }),
      folder: mayKeepImagesIn(folder, planning, ownWrites) ? whereItWorks(folder) : undefined,
      size: parseSize(request.imageSize),
      redactEmails: caller.settings.redactEmails,
    };
    if (!destination) return { spec };
    const needsImageTool = threadSkillName === IMAGE_SKILL;
    return {
      spec,
      outputPath,
      ownWrites,
      notes: imageNotes(spec, needsImageTool),
      wantsImage: true,
      needsImageTool,
      yieldsGrant: needsImageTool && !request.writablePaths,
    };
  },

  start: (spec, workplace) => new ImageCollector(spec, workplace),
};
