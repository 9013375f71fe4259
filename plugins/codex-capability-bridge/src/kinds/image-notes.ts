// What the agent of an image task is told.

import { join } from 'node:path';
import { TEMP_FOLDER } from '../access/scratch/variables.ts';
import { paragraphs } from '../base/text.ts';
import { formatByName, ICO_TYPE, needsConversion } from '../images/files.ts';
import { ICON_SIZES } from '../images/ico.ts';
import { formatSize, type Size } from '../images/png/format.ts';
import type { ImageSpec } from './image-collector.ts';
import type { ImageTarget } from './image-targets.ts';

const TOOL_ONLY =
  'Generate pictures only with the built-in image tool, never with a script, an API key or another provider; if the tool fails, report its error. The caller saves what that tool makes, so do not copy or move it.';
const TOOL_IF_USED =
  'If you use the built-in image tool, the caller saves what it makes, so do not copy or move that. If it fails or is missing, report that, and do not bill an API key instead.';

function placeNote({ targets, setFolder }: ImageSpec, needsImageTool: boolean): string | undefined {
  const place =
    targets[0]?.path ?? (setFolder && `a new file in ${setFolder}, and overwrite nothing there`);
  if (!place) return undefined;
  return needsImageTool
    ? `If the task calls for a chart, a screenshot or a finishing step, write the result to ${place}`
    : `Write a picture that you make by other means to ${place}`;
}

function shapeOf({ width, height }: Size): string {
  if (width === height) return 'square';
  const ratio = Number((Math.max(width, height) / Math.min(width, height)).toFixed(2));
  return width > height ? `landscape, ${ratio}:1` : `portrait, 1:${ratio}`;
}

export function shapeNote({ targets, size }: ImageSpec): string | undefined {
  const isIcon = ({ path }: ImageTarget): boolean => formatByName(path)?.mimeType === ICO_TYPE;
  const ofTargets = targets.map(
    (target) => target.size ?? (isIcon(target) ? ICON_SIZES.at(-1) : undefined),
  );
  const sizes = (targets.length > 0 ? ofTargets : [size]).filter((each) => each !== undefined);
  const shapes = [...new Set(sizes.map(shapeOf))];
  if (shapes.length === 0) return undefined;
  const shape =
    shapes.length === 1
      ? `The shape of each picture is ${shapes[0]}: say so in an image prompt.`
      : `The one picture must suit these shapes: ${shapes.join('; ')}.`;
  return `${shape} The caller crops a PNG from the centre and scales it to ${sizes.map(formatSize).join(', ')}, so keep the subject in the middle, and do not resize it yourself.`;
}

function conversionNote({ targets, conversions }: ImageSpec): string | undefined {
  const inTemp = conversions?.map((each) => ({ ...each, path: join(TEMP_FOLDER, each.path) }));
  const foreign = inTemp ?? targets.filter(({ path }) => needsConversion(path));
  const files = foreign.map(({ path, size }) => (size ? `${path} at ${formatSize(size)}` : path));
  if (files.length === 0) return undefined;
  return `There is one exception: the caller cannot write ${files.join(', ')}. If a program that is installed here can, convert the picture to that format with it. If none can, say so. Never just rename a file.`;
}

export function imageNotes(spec: ImageSpec, needsImageTool: boolean): string {
  return paragraphs([
    needsImageTool ? TOOL_ONLY : TOOL_IF_USED,
    conversionNote(spec),
    spec.setFolder && 'Make each picture of the set on its own, not as a sheet.',
    spec.targets.length > 1 &&
      'Make one picture only. The caller makes every file and size from it.',
    placeNote(spec, needsImageTool),
  ]);
}
