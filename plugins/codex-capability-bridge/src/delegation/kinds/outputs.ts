// What images and other files at an `outputPath` have in common.

import { dirname, resolve } from 'node:path';
import { IMAGE_SKILL } from '../../agents/agent.ts';
import { BridgeError, invalid, messageOf } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import type { Next } from '../../base/next.ts';
import { realPath, relativePath } from '../../base/paths.ts';
import type { SavedAs } from '../../tasks/store.ts';
import { endsWithSeparator } from '../../workspace/access.ts';
import { Blobs, type FileState } from '../../workspace/blobs.ts';
import { imageTypeByName } from '../../workspace/images.ts';
import { runSteps, saveCopy } from '../../workspace/transaction.ts';
import { Tree } from '../../workspace/tree.ts';
import type { Authority } from '../plan/policy.ts';
import type { Planning, Workplace } from './kind.ts';

export function isImageTask({ request, skillName }: Planning): boolean {
  return skillName === IMAGE_SKILL || !!imageTypeByName(request.outputPath ?? '');
}

/** The real path of `outputPath`, which the policy must allow. */
export function resolveOutput(authority: Authority, name: string): string {
  const path = realPath(resolve(authority.cwd, name));
  authority.checkPlace(name, path);
  if (endsWithSeparator(name) || isFolder(path)) {
    throw invalid(`"outputPath" ${name} is a folder.`, 'Give the name of a file in it.');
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

  /** Gives the reason where it cannot write, since what has cost usage can still go elsewhere. */
  async write(path: string, after: FileState | null, saveAs: SavedAs): Promise<string | undefined> {
    const { store, taskId, record } = this.workplace;
    const step = { path: relativePath(this.cwd, path), before: null, after };
    try {
      if (realPath(dirname(path)) !== dirname(path))
        return 'a folder above it became a link during the task.';
      await runSteps(this.cwd, [step], this.blobs, store.savedFolder(taskId, saveAs));
    } catch (error) {
      return messageOf(error);
    }
    record({ type: 'saved', path });
    return undefined;
  }
}
