// One named file of an image task. It gets bytes of its own format, or stays as it was.

import { basename, dirname, join } from 'node:path';
import { mayWrite } from '../access/access.ts';
import { damageOf } from '../images/damage.ts';
import { suitsName, trueName } from '../images/files.ts';
import { type FileState, sameBytes } from '../patch/patch.ts';
import type { Fitted } from './image-fitting.ts';
import type { About, ImageSaver } from './image-saver.ts';
import type { ImageTarget } from './image-targets.ts';
import type { Workplace } from './kind.ts';
import type { Outputs } from './outputs.ts';

/** What an agent has written for `path`, if it is whole. */
export async function unlessBroken(
  bytes: Buffer,
  path: string,
  { record }: Workplace,
): Promise<Buffer | undefined> {
  const damage = await damageOf(bytes);
  if (!damage) return bytes;
  const message = `What the agent made for ${path} was not used: ${damage}.`;
  record({ type: 'warning', code: 'image_failed', message });
  return undefined;
}

export class ImageFile {
  /** Where its picture is. That is another path if the picture has another format. */
  deliveredAt?: string;
  /** Why a good picture is not there. */
  obstacle?: string;
  /** What it held before the task, and what the bridge has put there since. */
  private previous: FileState | null;
  private placed?: FileState;

  constructor(
    readonly target: ImageTarget,
    private readonly workplace: Workplace,
    private readonly outputs: Outputs,
    private readonly saver: ImageSaver,
  ) {
    this.previous = outputs.capture(target.path);
  }

  /** Takes back what the agent has written there, and gives it unless it is broken. */
  async takeAgentsVersion(wasLetOut: boolean): Promise<Buffer | undefined> {
    const { access } = this.workplace;
    const { path } = this.target;
    const now = this.outputs.capture(path);
    // Where the agent cannot write, a change is the user's or another task's.
    const isClosed = access.isSandboxed && !wasLetOut && !mayWrite(access, path);
    if (isClosed && !this.placed) this.previous = now;
    const expected = this.placed ?? this.previous;
    if (isClosed || sameBytes(now, expected)) return undefined;
    await this.outputs.write(path, expected, 'replaced');
    const bytes = this.outputs.bytesOf(now);
    return bytes && unlessBroken(bytes, path, this.workplace);
  }

  /** `spareFolder` serves where the picture cannot go beside the file. */
  async deliver(fitted: Fitted, about: About, spareFolder?: string): Promise<void> {
    const { saver } = this;
    const { path, allowsSibling } = this.target;
    const hasItsFormat = suitsName(fitted.bytes, path);
    // The user has not named a variant's file, so that replaces none.
    if (hasItsFormat && !about.variant) return this.place(fitted, about);
    const name = trueName(fitted.bytes, basename(path));
    const sibling = join(dirname(path), name);
    const folder = allowsSibling ? dirname(path) : spareFolder;
    this.deliveredAt = saver.hasSaved(sibling, fitted.bytes)
      ? sibling
      : saver.keep(fitted, folder, name, about);
    if (hasItsFormat) return;
    this.workplace.record({
      type: 'warning',
      code: 'extension_mismatch',
      message: `The picture is at ${this.deliveredAt}. Nothing converted it to the format of ${path}, so that was not written.`,
    });
  }

  private async place(fitted: Fitted, about: About): Promise<void> {
    const { outputs, previous } = this;
    const { path } = this.target;
    const file = outputs.fileOf(fitted.bytes, previous?.mode);
    const previousSavedAt = outputs.savePrevious(path, previous);
    // What stands there now is either the previous file, which has its own copy, or an earlier turn's.
    const saveAs = sameBytes(outputs.capture(path), previous) ? 'previous' : 'replaced';
    this.obstacle = await outputs.write(path, file, saveAs);
    if (this.obstacle) return;
    this.placed = file;
    this.deliveredAt = path;
    this.saver.announce(path, fitted, { ...about, previousSavedAt });
  }
}
