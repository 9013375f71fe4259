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
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { BridgeError } from '../base/errors.ts';
import { flush, flushLater, PRIVATE_FOLDER, renameOver, writeWhole } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { randomHex } from '../base/ids.ts';
import { MIB } from '../base/limits.ts';
import { removeFile } from '../base/removal.ts';
import { ifReadable, type Tree } from '../base/tree.ts';
import { BlobLog, loggedIn } from './blob-log.ts';
import type { FileState } from './patch.ts';

/** A larger file is never held in memory. It is copied only where it is known to be work. */
export const MAX_COPY_BYTES = 32 * MIB;

/** As a limit on the size of copies: only hashes are taken. */
export const NO_COPIES = -1;

const CHUNK_BYTES = 64 * 1024;
/** Past this many, a small blob is logged, and not flushed by itself. */
const FLUSHED_ALONE = 4;
const MAX_LOGGED_BYTES = 256 * 1024;
const MAX_LOG_BYTES = 16 * MIB;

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
  private stored = 0;
  private log?: BlobLog;
  private wasMended = false;

  /** New bytes go into `folder`. */
  constructor(
    readonly folder: string,
    readonly moreFolders: string[] = [],
  ) {}

  private path(hash: string): string {
    const elsewhere = this.moreFolders.map((folder) => join(folder, hash)).find(existsSync);
    return elsewhere ?? join(this.folder, hash);
  }

  /** A missing or damaged one may still be in a log. */
  private isIntact(hash: string): boolean {
    if (this.isWhole(hash)) return true;
    if (this.wasMended) return false;
    this.wasMended = true;
    for (const folder of [this.folder, ...this.moreFolders]) {
      for (const [logged, bytes] of loggedIn(folder)) {
        const file = join(folder, logged);
        const isThere = ifReadable(() => hashOfFile(file)) === logged;
        if (!isThere && hashOf(bytes) === logged) writeWhole(file, bytes);
      }
    }
    return this.isWhole(hash);
  }

  /** Puts a finished file in its place. It will be on the disk before anything that names it. */
  private install(temporary: string, hash: string): void {
    if (++this.stored <= FLUSHED_ALONE || statSync(temporary).size > MAX_LOGGED_BYTES)
      flush(temporary);
    else {
      if (!this.log || this.log.bytes > MAX_LOG_BYTES) this.log = new BlobLog(this.folder);
      this.log.add(hash, readFileSync(temporary));
    }
    renameOver(temporary, this.path(hash));
    flushLater(this.folder);
  }

  private isWhole(hash: string): boolean {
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
    if (this.isWhole(hash)) return hash;
    const temporary = this.newTemporary();
    try {
      writeFileSync(temporary, bytes, { mode: 0o600 });
      this.install(temporary, hash);
    } finally {
      removeFile(temporary);
    }
    return hash;
  }

  private newTemporary(): string {
    mkdirSync(this.folder, PRIVATE_FOLDER);
    return join(this.folder, `${randomHex(12)}.${process.pid}.tmp`);
  }

  /** Stores what `pour` writes, if `isWanted` says so of its hash. Gives the hash. */
  async receive(
    pour: (write: (chunk: Buffer) => void) => Promise<void>,
    isWanted: (hash: string) => boolean,
  ): Promise<string> {
    const temporary = this.newTemporary();
    const file = openSync(temporary, 'w', 0o600);
    const hasher = createHash('sha256');
    try {
      await pour((chunk) => {
        hasher.update(chunk);
        writeFileSync(file, chunk);
      }).finally(() => closeSync(file));
      const hash = hasher.digest('hex');
      if (isWanted(hash) && !this.isWhole(hash)) this.install(temporary, hash);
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
    this.install(temporary, hash);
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
    if (hash && size <= maxBytes && !this.isWhole(hash)) this.copyIn(tree.absolute(path), hash);
    return { kind, mode, hash };
  }
}

/** As git writes a text file where it converts line ends. */
export function withCrlf(stored: Buffer): Buffer {
  return Buffer.from(stored.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}
