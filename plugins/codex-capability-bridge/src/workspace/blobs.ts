import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
} from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER, renameOver, writeAtomic } from '../base/files.ts';
import { MIB } from '../base/limits.ts';
import { choice, number, optional, type Schema } from '../base/schema.ts';
import { matching, stored } from '../base/stored.ts';
import { type FileInfo, ifReadable, type Tree } from './tree.ts';

/** A file or link at one moment. With no `hash`, it was there but its bytes are not known. */
export interface FileState {
  kind: FileInfo['kind'];
  mode: number;
  hash?: string;
}

export const fileStateSchema: Schema<FileState> = stored({
  kind: choice('file', 'link'),
  mode: number(),
  hash: optional(matching((hash) => /^[0-9a-f]{64}$/.test(hash))),
});

/** A larger file is measured, but no copy of it is kept for undo. */
export const MAX_COPY_BYTES = 32 * MIB;

/** As a limit on the size of copies: only hashes are taken. */
export const NO_COPIES = -1;

export function sameBytes(one: FileState | null, other: FileState | null): boolean {
  if (!one || !other) return one === other;
  return one.kind === other.kind && one.hash !== undefined && one.hash === other.hash;
}

export function sameState(one: FileState | null, other: FileState | null): boolean {
  return sameBytes(one, other) && one?.mode === other?.mode;
}

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function hashOfFile(path: string): string {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(MIB);
  const file = openSync(path, 'r');
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk))
      hash.update(chunk.subarray(0, size));
    return hash.digest('hex');
  } finally {
    closeSync(file);
  }
}

/** File contents by their hash, in a task's folder. */
export class Blobs {
  constructor(private readonly folder: string) {}

  path(hash: string): string {
    return join(this.folder, hash);
  }

  /** Whether `state` can be put back: it is an absence, or its bytes are here. */
  canRestore(state: FileState | null): boolean {
    return !state || (state.hash !== undefined && existsSync(this.path(state.hash)));
  }

  read(hash: string): Buffer {
    return readFileSync(this.path(hash));
  }

  put(bytes: Buffer): string {
    const hash = hashOf(bytes);
    mkdirSync(this.folder, PRIVATE_FOLDER);
    if (!existsSync(this.path(hash))) writeAtomic(this.path(hash), bytes);
    return hash;
  }

  /** The state of a path now. Its bytes are kept too, if they are at most `maxBytes`. */
  capture(tree: Tree, path: string, maxBytes = Number.POSITIVE_INFINITY): FileState | null {
    const info = tree.info(path);
    if (!info) return null;
    const { kind, mode, size } = info;
    if (size <= MAX_COPY_BYTES) {
      const bytes = tree.bytes(path, info);
      return { kind, mode, hash: bytes && (size <= maxBytes ? this.put(bytes) : hashOf(bytes)) };
    }
    const hash = ifReadable(() => hashOfFile(tree.absolute(path)));
    if (hash && size <= maxBytes && !existsSync(this.path(hash))) {
      mkdirSync(this.folder, PRIVATE_FOLDER);
      copyFileSync(tree.absolute(path), `${this.path(hash)}.tmp`, constants.COPYFILE_FICLONE);
      renameOver(`${this.path(hash)}.tmp`, this.path(hash));
    }
    return { kind, mode, hash };
  }
}
