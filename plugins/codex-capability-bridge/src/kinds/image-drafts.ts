// Decides what each named file is made from: the agent's own version of it, or the task's picture.

import { formatOf, headerFactsOf, isPng, suitsName } from '../images/files.ts';
import { isSameSize } from '../images/png/format.ts';
import type { ImageFile } from './image-file.ts';
import { type Fitted, fit } from './image-fitting.ts';

/** A named file, and what the agent has written for it. */
export interface Draft {
  file: ImageFile;
  own?: Buffer;
}

/** The agent's version that the other files are made from. One that is cut to a later file's size is only for that file. */
export function finishedAmong(drafts: Draft[], hasOtherPicture: boolean): Buffer | undefined {
  const isFinished = ({ file, own }: Draft, index: number): boolean => {
    if (!own || !isPng(own)) return false;
    return index === 0 || !isSameSize(headerFactsOf(own), file.target.size ?? {});
  };
  const finished = drafts.find(isFinished)?.own;
  if (finished || hasOtherPicture) return finished;
  return drafts.find(({ own }) => own && formatOf(own))?.own;
}

export async function fitDraft(
  { file, own }: Draft,
  picture: Buffer,
  isOneOfSeveral: boolean,
): Promise<Fitted> {
  const { path, size } = file.target;
  const isUsable = own && (isPng(own) || suitsName(own, path));
  const source = isUsable && !own.equals(picture) ? own : picture;
  const fitted = await fit(source, size, path);
  // The bridge can start again only from a PNG.
  const original = isPng(source) ? source : picture;
  const isDerived = isOneOfSeveral || !fitted.bytes.equals(original);
  // To scale is what several files are for.
  const isPlain = isOneOfSeveral && !fitted.isCropped;
  const warnings = fitted.warnings.filter(({ code }) => !isPlain || code !== 'image_resized');
  return { ...fitted, original: isDerived ? original : undefined, warnings };
}
