// The files that a request names for its picture.

import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { endsWithSeparator } from '../access/access.ts';
import { IMAGE_SKILL } from '../agents/agent.ts';
import { invalid } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { advise, option } from '../base/next.ts';
import { isInside } from '../base/paths.ts';
import { formatByName, headerFactsOf, ICO_TYPE, imageTypeByName } from '../images/files.ts';
import { MAX_ICON_SIDE } from '../images/ico.ts';
import { formatSize, parseSize, type Size } from '../images/png/format.ts';
import type { Planning } from './kind.ts';
import { resolveOutput } from './outputs.ts';

export interface ImageTarget {
  path: string;
  size?: Size;
  /** Whether the policy lets the picture go beside it, under another name. */
  allowsSibling: boolean;
}

function resolveImageFile({ authority, request, skillName }: Planning, name: string): string {
  const path = resolveOutput(authority, name);
  if (imageTypeByName(name)) return path;
  if (targetStats(path) && !formatByName(name))
    throw invalid(
      `The output ${name} exists and is not named like an image.`,
      'Give a name that ends in .png.',
    );
  if (!request.imageSize || request.outputs || skillName === IMAGE_SKILL) return path;
  throw invalid(
    `A size was given, but "outputPath" ${name} is not named like an image.`,
    advise`Give a name that ends in .png, or leave ${option('imageSize')} out.`,
  );
}

/** Of a file that is given none. An export may start from a larger original, but keeps the size of the file that it names. */
function usualSize({ request, images, threadImageSize }: Planning): Size | undefined {
  if (!request.isExport) return parseSize(request.outputs ? request.imageSize : threadImageSize);
  const { width, height } = headerFactsOf(readFileSync(images[0] as string));
  return width && height ? { width, height } : undefined;
}

/** An icon has sizes of its own, so only one that was given for it counts. */
function sizeOf(name: string, own: string | undefined, usual: Size | undefined): Size | undefined {
  const size = parseSize(own);
  if (formatByName(name)?.mimeType !== ICO_TYPE) return size ?? usual;
  if (!size || Math.max(size.width, size.height) <= MAX_ICON_SIDE) return size;
  throw invalid(
    `${name} cannot be ${formatSize(size)}: an icon has at most ${MAX_ICON_SIDE} pixels on a side.`,
    'Leave its size out, for 16, 32 and 48 pixels.',
  );
}

export function targetsOf(planning: Planning): ImageTarget[] {
  const { request, authority } = planning;
  const { outputPath, outputs, imageSize } = request;
  if (outputPath !== undefined && outputs)
    throw invalid('"outputPath" and "outputs" were both given.', 'Put every file in "outputs".');
  const isOneFile = outputPath && !endsWithSeparator(outputPath);
  const named = outputs ?? (isOneFile ? [{ path: outputPath, size: imageSize }] : []);
  const usual = usualSize(planning);
  const targets = named.map(({ path: name, size }) => {
    if (endsWithSeparator(name))
      throw invalid(`The output ${name} is a folder.`, 'Name a file in it.');
    const path = resolveImageFile(planning, name);
    return {
      path,
      size: sizeOf(name, size, usual),
      allowsSibling: authority.allows(dirname(path)),
    };
  });
  // Most disks take two spellings for one file.
  const paths = targets.map(({ path }) => path.toLowerCase());
  const clash = targets.find((_, index) =>
    paths.some((other, at) => at !== index && isInside(paths[index] ?? '', other)),
  );
  if (clash) throw invalid(`"outputs" names ${clash.path} twice.`, 'Give each file once.');
  return targets;
}
