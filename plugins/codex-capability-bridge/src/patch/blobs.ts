import { createHash } from 'node:crypto';
import {
  chmodSync,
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
import { BridgeError } from '../base/errors.ts';
import { flush, PRIVATE_FOLDER, renameOver, writeAtomic } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { MIB } from '../base/limits.ts';
import { ifReadable, type Tree } from '../base/tree.ts';
import type { FileState } from './patch.ts';

/** A larger file is measured, but no copy of it is kept for undo. */
export const MAX_COPY_BYTES = 32 * MIB;

/** As a limit on the size of copies: only hashes are taken. */
export const NO_COPIES = -1;

export function isEmptyFile(state: FileState | null): boolean {
  return state?.hash === hashOf(Buffer.alloc(0));
}

function hashOfFile(path: string): string {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(64 * 1024);
  const file = openSync(path, 'r');
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk))
      hash.update(chunk.subarray(0, size));
    return hash.digest('hex');
  } finally {
    closeSync(file);
  }
}

/** File contents by their hash, in a task's folder. Each is checked against its hash before use. */
export class Blobs {
  private readonly verified = new Set<string>();

  /** New bytes go into `folder`. */
  constructor(
    readonly folder: string,
    readonly moreFolders: string[] = [],
  ) {}

  private path(hash: string): string {
    const elsewhere = this.moreFolders.map((folder) => join(folder, hash)).find(existsSync);
    return elsewhere ?? join(this.folder, hash);
  }

  private isIntact(hash: string): boolean {
    if (this.verified.has(hash)) return true;
    if (ifReadable(() => hashOfFile(this.path(hash))) !== hash) return false;
    this.verified.add(hash);
    return true;
  }

  intactPath(hash: string): string {
    if (this.isIntact(hash)) return this.path(hash);
    throw new BridgeError(
      'crashed',
      `The stored copy ${this.path(hash)} is missing or damaged.`,
      'Restore the file with git or from a backup.',
    );
  }

  /** Whether `state` can be put back: it is an absence, or its bytes are here. */
  canRestore(state: FileState | null): boolean {
    return !state || (state.hash !== undefined && this.isIntact(state.hash));
  }

  /** Whether a copy of `state` was kept, and no longer has its bytes. */
  isDamaged(state: FileState | null): boolean {
    return !!state?.hash && existsSync(this.path(state.hash)) && !this.isIntact(state.hash);
  }

  read(hash: string): Buffer {
    return readFileSync(this.intactPath(hash));
  }

  put(bytes: Buffer): string {
    const hash = hashOf(bytes);
    if (this.isIntact(hash)) return hash;
    mkdirSync(this.folder, PRIVATE_FOLDER);
    writeAtomic(this.path(hash), bytes);
    return hash;
  }

  /** Takes over the bytes of `state`, where `other` has them. */
  adopt(state: FileState | null, other: Blobs): void {
    if (state?.hash && !this.canRestore(state) && other.canRestore(state))
      this.copyIn(other.path(state.hash), state.hash);
  }

  private copyIn(file: string, hash: string): void {
    const temporary = `${this.path(hash)}.tmp`;
    mkdirSync(this.folder, PRIVATE_FOLDER);
    copyFileSync(file, temporary, constants.COPYFILE_FICLONE);
    chmodSync(temporary, 0o600);
    flush(temporary);
    renameOver(temporary, this.path(hash));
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
    if (hash && size <= maxBytes && !this.isIntact(hash)) this.copyIn(tree.absolute(path), hash);
    return { kind, mode, hash };
  }
}

/** As git writes a text file where it converts line ends. */
export function withCrlf(stored: Buffer): Buffer {
  return Buffer.from(stored.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}
