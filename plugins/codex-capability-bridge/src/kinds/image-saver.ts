import { mkdirSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { linkStats, PRIVATE_FOLDER, writeAtomic } from '../base/files.ts';
import { digestOf } from '../base/hash.ts';
import { formatOf, trueName } from '../images/files.ts';
import type { Artifact } from '../tasks/result.ts';
import { IGNORE_FILE, OUTPUT_FOLDER } from '../work/image-folder.ts';
import type { Fitted } from './image-fitting.ts';
import type { Workplace } from './kind.ts';
import { numbered, type Outputs } from './outputs.ts';

export type About = Pick<Artifact, 'prompt' | 'previousSavedAt' | 'variant'> & {
  isOutput?: boolean;
};

/** Saves images under new names, and records each image of the task as an artifact. */
export class ImageSaver {
  readonly artifacts = new Map<string, Artifact>();

  /** Where each is saved, so that the files of one picture share it. */
  private readonly originals = new Map<Buffer, string>();

  constructor(
    private readonly workplace: Workplace,
    private readonly outputs: Outputs,
  ) {}

  /** Saves in `folder`, or else in the bridge's home, under its true extension. Gives the path. */
  keep(image: Fitted, folder: string | undefined, wanted: string, about: About = {}): string {
    const name = trueName(image.bytes, wanted);
    const inProject = folder && this.outputs.createNumbered(join(folder, name), image.bytes);
    const path = inProject ?? this.saveAtHome(name, image.bytes);
    this.announce(path, image, about);
    if (!inProject) {
      this.workplace.record({
        type: 'warning',
        code: 'image_outside_project',
        message: `This image could not be saved in the working folder, and is at ${path}.`,
      });
    } else if (inProject && basename(dirname(path)) === OUTPUT_FOLDER) {
      this.outputs.create(join(dirname(path), IGNORE_FILE), Buffer.from('*\n'));
    }
    return path;
  }

  /** Whether this task has put just these bytes at `path`. */
  hasSaved(path: string, bytes: Buffer): boolean {
    return this.artifacts.get(path)?.digest === digestOf(bytes);
  }

  announce(
    path: string,
    { bytes, original, facts, warnings }: Fitted,
    { isOutput = false, ...about }: About = {},
  ): Artifact {
    const { record } = this.workplace;
    const artifact = {
      path,
      mimeType: formatOf(bytes)?.mimeType ?? 'application/octet-stream',
      bytes: bytes.length,
      ...facts,
      ...about,
      digest: digestOf(bytes),
      originalSavedAt: original && this.saveOriginal(original, parse(path).name),
    };
    this.artifacts.set(path, artifact);
    record({ type: 'artifact', artifact, isOutput });
    for (const warning of warnings) record({ type: 'warning', ...warning });
    return artifact;
  }

  private saveOriginal(bytes: Buffer, stem: string): string {
    const name = join('original', `${stem}${formatOf(bytes)?.extensions[0]}`);
    const path = this.originals.get(bytes) ?? this.saveAtHome(name, bytes);
    this.originals.set(bytes, path);
    return path;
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
