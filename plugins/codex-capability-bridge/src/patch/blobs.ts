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
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { BridgeError } from '../base/errors.ts';
import { flush, PRIVATE_FOLDER, renameOver, writeAtomic } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { randomHex } from '../base/ids.ts';
import { MIB } from '../base/limits.ts';
import { removeFile } from '../base/removal.ts';
import { ifReadable, type Tree } from '../base/tree.ts';
import type { FileState } from './patch.ts';

/** A larger file is never held in memory. It is copied only where it is known to be work. */
export const MAX_COPY_BYTES = 32 * MIB;

/** As a limit on the size of copies: only hashes are taken. */
export const NO_COPIES = -1;

const CHUNK_BYTES = 64 * 1024;

export function isEmptyFile(state: FileState | null): boolean {
  return state?.hash === hashOf(Buffer.alloc(0));
}

/** `size` bytes of a file, from `offset` on. Each piece is overwritten by the next. */
export function* chunksOf(path: string, offset = 0, size = Infinity): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
  const file = openSync(path, 'r');
  try {
    for (let done = 0; done < size; ) {
      const length = readSync(file, buffer, 0, Math.min(buffer.length, size - done), offset + done);
      if (length === 0) return;
      done += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

function hashOfFile(path: string): string {
  const hash = createHash('sha256');
  for (const chunk of chunksOf(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** Undefined where nothing is there, or it cannot be read. */
export function hashOfPath(tree: Tree, path: string): string | undefined {
  const info = tree.info(path);
  if (info?.kind === 'file') return ifReadable(() => hashOfFile(tree.absolute(path)));
  const target = info && tree.bytes(path, info);
  return target ? hashOf(target) : undefined;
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

  /** Stores what `pour` writes, if `isWanted` says so of its hash. Gives the hash. */
  async receive(
    pour: (write: (chunk: Buffer) => void) => Promise<void>,
    isWanted: (hash: string) => boolean,
  ): Promise<string> {
    mkdirSync(this.folder, PRIVATE_FOLDER);
    const temporary = join(this.folder, `${randomHex(12)}.tmp`);
    const file = openSync(temporary, 'w', 0o600);
    const hasher = createHash('sha256');
    try {
      await pour((chunk) => {
        hasher.update(chunk);
        writeFileSync(file, chunk);
      }).finally(() => closeSync(file));
      const hash = hasher.digest('hex');
      if (!isWanted(hash)) return hash;
      flush(temporary);
      renameOver(temporary, this.path(hash));
      return hash;
    } finally {
      removeFile(temporary);
    }
  }

  remove(hash: string): void {
    this.verified.delete(hash);
    removeFile(this.path(hash));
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
    if (size <= Math.min(maxBytes, MAX_COPY_BYTES)) {
      const bytes = tree.bytes(path, info);
      return { kind, mode, hash: bytes && this.put(bytes) };
    }
    const hash = hashOfPath(tree, path);
    if (hash && size <= maxBytes && !this.isIntact(hash)) this.copyIn(tree.absolute(path), hash);
    return { kind, mode, hash };
  }
}

/** As git writes a text file where it converts line ends. */
export function withCrlf(stored: Buffer): Buffer {
  return Buffer.from(stored.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}
