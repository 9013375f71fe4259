import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { linkStats, PRIVATE_FOLDER, writeAtomic } from '../base/files.ts';
import { imageTypeOf } from '../images/files.ts';
import type { Artifact } from '../tasks/result.ts';
import { IGNORE_FILE, OUTPUT_FOLDER } from '../work/image-folder.ts';
import type { Fitted } from './image-fitting.ts';
import type { Workplace } from './kind.ts';
import { numbered, type Outputs } from './outputs.ts';

/** Saves images under new names, and records each image of the task as an artifact. */
export class ImageSaver {
  readonly artifacts = new Map<string, Artifact>();

  constructor(
    private readonly workplace: Workplace,
    private readonly outputs: Outputs,
    private readonly outputPath?: string,
  ) {}

  /** Saves in `folder`, or else in the bridge's home. Gives the path. */
  keep(image: Fitted, folder: string | undefined, stem: string, prompt?: string): string {
    const name = `${stem}${imageTypeOf(image.bytes)?.extensions[0]}`;
    const inProject = folder && this.outputs.createNumbered(join(folder, name), image.bytes);
    const path = inProject ?? this.saveAtHome(name, image.bytes);
    this.announce(path, image, { prompt });
    if (!inProject) {
      this.workplace.record({
        type: 'warning',
        code: 'image_outside_project',
        message: `This image could not be saved in the working folder, and is at ${path}.`,
      });
    } else if (basename(dirname(path)) === OUTPUT_FOLDER) {
      this.outputs.create(join(dirname(path), IGNORE_FILE), Buffer.from('*\n'));
    }
    return path;
  }

  announce(
    path: string,
    { bytes, original, facts, warnings }: Fitted,
    { prompt, previousSavedAt }: Pick<Artifact, 'prompt' | 'previousSavedAt'> = {},
  ): Artifact {
    const { record } = this.workplace;
    const artifact = {
      path,
      mimeType: imageTypeOf(bytes)?.mimeType ?? '',
      bytes: bytes.length,
      ...facts,
      prompt,
      previousSavedAt,
      originalSavedAt: original && this.saveAtHome(join('original', basename(path)), original),
    };
    this.artifacts.set(path, artifact);
    record({ type: 'artifact', artifact, isOutput: path === this.outputPath });
    for (const warning of warnings) record({ type: 'warning', ...warning });
    return artifact;
  }

  private saveAtHome(name: string, bytes: Buffer): string {
    const { store, taskId } = this.workplace;
    const wanted = join(store.savedFolder(taskId), name);
    let path = wanted;
    for (let count = 2; linkStats(path); count++) path = numbered(wanted, count);
    mkdirSync(dirname(path), PRIVATE_FOLDER);
    writeAtomic(path, bytes);
    return path;
  }
}
