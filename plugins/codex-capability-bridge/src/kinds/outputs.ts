// What images and other files at an `outputPath` have in common.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { endsWithSeparator } from '../access/access.ts';
import { ruleAgainst } from '../access/denials/matcher.ts';
import { IMAGE_SKILL } from '../agents/agent.ts';
import { BridgeError, errorCode, invalid, messageOf } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import type { Next } from '../base/next.ts';
import { realPath, relativePath } from '../base/paths.ts';
import { removeFile } from '../base/removal.ts';
import { Tree } from '../base/tree.ts';
import { saveCopy } from '../checkout/copies.ts';
import { runSteps } from '../checkout/transaction.ts';
import { imageTypeByName } from '../images/files.ts';
import { Blobs } from '../patch/blobs.ts';
import type { FileState } from '../patch/patch.ts';
import type { SavedAs } from '../tasks/store.ts';
import type { Planning, Workplace, WriteAuthority } from './kind.ts';

export function isImageTask({ request, skillName }: Planning): boolean {
  const { outputPath = '', imageSize, outputs } = request;
  const namesImages = !!imageTypeByName(outputPath) || endsWithSeparator(outputPath);
  return skillName === IMAGE_SKILL || namesImages || !!imageSize || !!outputs;
}

/** As in cat-2.png. */
export function numbered(path: string, count: number): string {
  const { dir, name, ext } = parse(path);
  return join(dir, `${name}-${count}${ext}`);
}

/** The real path of `outputPath`, which the policy must allow. */
export function resolveOutput(authority: WriteAuthority, name: string): string {
  const path = realPath(resolve(authority.cwd, name));
  authority.checkPlace(name, path);
  if (isFolder(path)) {
    throw invalid(
      `The output ${name} is a folder.`,
      'Give the name of a file in it. For a set of images, end it with "/".',
    );
  }
  authority.checkOwnWrites([path]);
  return path;
}

export function artifactInvalid(message: string, next: Next, resetsAt?: string): BridgeError {
  return new BridgeError('artifact_invalid', message, next, { phase: 'artifacts', resetsAt });
}

/** Reads and writes files in the working folder, by absolute path, and saves what it displaces. */
export class Outputs {
  private readonly blobs: Blobs;
  private readonly cwd: string;

  constructor(private readonly workplace: Workplace) {
    this.blobs = new Blobs(workplace.store.taskFile(workplace.taskId, 'outputs'));
    this.cwd = workplace.access.cwd;
  }

  capture(path: string): FileState | null {
    return this.blobs.capture(new Tree(this.cwd), relativePath(this.cwd, path));
  }

  bytesOf(state: FileState | null): Buffer | undefined {
    return state?.kind === 'file' && state.hash ? this.blobs.read(state.hash) : undefined;
  }

  fileOf(bytes: Buffer, mode = 0o644): FileState {
    return { kind: 'file', mode, hash: this.blobs.put(bytes) };
  }

  /** Keeps a copy of what `path` held before the task, and says where. */
  savePrevious(path: string, previous: FileState | null): string | undefined {
    const folder = this.workplace.store.savedFolder(this.workplace.taskId, 'previous');
    return previous?.hash && saveCopy(folder, relativePath(this.cwd, path), previous, this.blobs);
  }

  /** Makes a new file, and never replaces one, even if another process is doing the same. */
  create(path: string, bytes: Buffer): 'created' | 'taken' | 'failed' {
    try {
      if (this.obstacleAt(path)) return 'failed';
      mkdirSync(dirname(path), { recursive: true });
    } catch {
      return 'failed';
    }
    try {
      writeFileSync(path, bytes, { flag: 'wx', mode: 0o644 });
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return 'taken';
      // A full disk leaves half a file.
      if (errorCode(error) === 'ENOSPC') removeFile(path);
      return 'failed';
    }
    this.workplace.record({ type: 'saved', path });
    return 'created';
  }

  /** Gives the path of the new file, which has a number if `wanted` was taken. */
  createNumbered(wanted: string, bytes: Buffer): string | undefined {
    for (let count = 1; ; count++) {
      const path = count === 1 ? wanted : numbered(wanted, count);
      const outcome = this.create(path, bytes);
      if (outcome !== 'taken') return outcome === 'created' ? path : undefined;
    }
  }

  /** Gives the reason where it cannot write, since what has cost usage can still go elsewhere. */
  async write(path: string, after: FileState | null, saveAs: SavedAs): Promise<string | undefined> {
    const { store, taskId, record } = this.workplace;
    const step = { path: relativePath(this.cwd, path), before: null, after };
    try {
      const obstacle = this.obstacleAt(path);
      if (obstacle) return obstacle;
      await runSteps(this.cwd, [step], this.blobs, store.savedFolder(taskId, saveAs));
    } catch (error) {
      return messageOf(error);
    }
    record({ type: 'saved', path });
    return undefined;
  }

  /** The plan cannot check a name that comes from a prompt, a format or a number. */
  private obstacleAt(path: string): string | undefined {
    if (realPath(dirname(path)) !== dirname(path))
      return 'a folder above it became a link during the task.';
    const rule = ruleAgainst('edit', path, this.workplace.access.rules);
    return rule && `the user's settings deny ${rule.text}.`;
  }
}
