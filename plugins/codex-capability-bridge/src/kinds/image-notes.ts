// What the agent of an image task is told.

import { paragraphs } from '../base/text.ts';
import { formatSize, type Size } from '../images/png/format.ts';
import type { ImageSpec } from './image-collector.ts';

const TOOL_ONLY =
  'Generate pictures only with the built-in image tool, never with a script, an API key or another provider; if the tool fails, report its error. The caller saves what that tool makes, so do not copy or move it.';
const TOOL_IF_USED =
  'If you use the built-in image tool, the caller saves what it makes, so do not copy or move that. If it fails or is missing, report that, and do not bill an API key instead.';

function placeNote(
  { outputPath, setFolder }: ImageSpec,
  needsImageTool: boolean,
): string | undefined {
  const place =
    outputPath ?? (setFolder && `a new file in ${setFolder}, and overwrite nothing there`);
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

function shapeNote(size: Size): string {
  return `The shape of each picture is ${shapeOf(size)}: say so in an image prompt. The caller crops a PNG from the centre and scales it to ${formatSize(size)}, so keep the subject in the middle, and do not resize it yourself.`;
}

export function imageNotes(spec: ImageSpec, needsImageTool: boolean): string {
  return paragraphs([
    needsImageTool ? TOOL_ONLY : TOOL_IF_USED,
    spec.setFolder && 'Make each picture of the set on its own, not as a sheet.',
    placeNote(spec, needsImageTool),
    spec.size && shapeNote(spec.size),
  ]);
}
