// Pictures. Any task may bring some back, and an image task must.

import { join, resolve } from 'node:path';
import { type WritablePath, writablePathsOf } from '../access/access.ts';
import { IMAGE_SKILL } from '../agents/agent.ts';
import { denied, invalid } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { isInside, isInsideAny, realPath } from '../base/paths.ts';
import { paragraphs } from '../base/text.ts';
import { parseSize } from '../images/png/format.ts';
import { OUTPUT_FOLDER } from '../work/image-folder.ts';
import { ImageCollector, type ImageSpec } from './image-collector.ts';
import { conversionsOf } from './image-conversions.ts';
import { imageNotes, shapeNote } from './image-notes.ts';
import { exportSource } from './image-source.ts';
import { type ImageTarget, targetsOf } from './image-targets.ts';
import type { Kind, Planning, WriteAuthority } from './kind.ts';
import { isImageTask, numbered } from './outputs.ts';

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

/** Where the images of an image task go, if it names no file. */
function destinationFolder({ request, authority }: Planning, folder: string): WritablePath {
  if (request.outputPath)
    return { path: resolveSetFolder(authority, request.outputPath), isFile: false };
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

function ownWritesOf(planning: Planning, targets: ImageTarget[], folder: string): WritablePath[] {
  if (targets.length === 0) return [destinationFolder(planning, folder)];
  const { variants: length } = planning.request;
  const paths = targets.flatMap(({ path }) =>
    length ? Array.from({ length }, (_, index) => numbered(path, index + 1)) : path,
  );
  planning.authority.checkOwnWrites(paths);
  return paths.map((path) => ({ path, isFile: true }));
}

export const imageKind: Kind<ImageSpec> = {
  async prepare(planning) {
    const { request, caller, authority, threadSkillName, whereItWorks } = planning;
    const folder = realPath(join(authority.cwd, OUTPUT_FOLDER));
    const isRequired = isImageTask(planning);
    const targets = isRequired ? targetsOf(planning) : [];
    const ownWrites =
      isRequired && !request.variantOf ? ownWritesOf(planning, targets, folder) : [];
    const namedPaths =
      request.outputPath || request.outputs
        ? writablePathsOf({ writable: ownWrites }).map(whereItWorks)
        : [];
    const hasImageTool = threadSkillName === IMAGE_SKILL;
    const spec: ImageSpec = {
      isRequired,
      isExpected: hasImageTool,
      targets: targets.map((target) => ({ ...target, path: whereItWorks(target.path) })),
      setFolder: targets.length === 0 ? namedPaths[0] : undefined,
      folder: mayKeepImagesIn(folder, planning, ownWrites) ? whereItWorks(folder) : undefined,
      size: parseSize(planning.threadImageSize),
      source: request.isExport ? await exportSource(planning, targets) : undefined,
      redactEmails: caller.settings.redactEmails,
    };
    if (!isRequired) return { spec, notes: shapeNote(spec) };
    const conversions = conversionsOf(targets);
    // A variant only makes the picture. The task above it brings that into shape, and saves it.
    const ofVariant = { isRequired, isExpected: true, targets: [], conversions };
    return {
      spec: request.variantOf ? ofVariant : spec,
      outputPaths: namedPaths,
      ownWrites,
      notes: paragraphs([
        imageNotes(request.variantOf ? ofVariant : spec, hasImageTool),
        shapeNote(spec),
      ]),
      wantsImage: true,
      needsImageTool: hasImageTool,
      yieldsGrant: hasImageTool && !request.writablePaths,
    };
  },

  start: (spec, workplace) => new ImageCollector(spec, workplace),
};
