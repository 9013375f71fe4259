// A baseline's copies of the files that git does not hold. They lie in packs, which never change.
// So later baselines link to a pack, and unchanged bytes are not copied again.

import { createHash } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  constants,
  linkSync,
  mkdirSync,
  openSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { flush, linkStats, namesIn, PRIVATE_FOLDER, stampOf } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { randomHex } from '../base/ids.ts';
import { MIB } from '../base/limits.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { removeFile } from '../base/removal.ts';
import { type Infer, number } from '../base/schema.ts';
import { anyText, many, stored } from '../base/stored.ts';
import { canRead, changedAt, type Tree } from '../base/tree.ts';
import { chunksOf } from '../patch/blobs.ts';
import { readState, writeState } from '../tasks/store.ts';
import type { Baseline, KnownFile } from './baseline-shape.ts';
import { latestMomentOf } from './change-time.ts';

/** A larger file is a pack by itself, which the disk may be able to clone. */
const MAX_PACKED_BYTES = 8 * MIB;
/** Less than this is copied more quickly than it is looked up. */
const FEW_BYTES = MIB;
const FEW_FILES = 200;
/** That of a file which names no other. */
const OWN_PACK = 'pack';

type Entry = [path: string, file: KnownFile];

const indexSchema = stored({
  /** Of the pack, as `size:mtime`. */
  mark: anyText,
  files: many(
    stored({ path: anyText, stamp: anyText, size: number(), offset: number(), hash: anyText }),
  ),
});
type Index = Infer<typeof indexSchema>;

export function packOf({ folder }: Baseline, { pack = OWN_PACK }: KnownFile): string {
  return join(folder, pack);
}

function markOf(pack: string): string {
  const stats = linkStats(pack);
  return `${stats?.size}:${stats?.mtimeMs}`;
}

function bytesOf(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

function isWorthSharing(entries: Entry[]): boolean {
  return entries.length > FEW_FILES || bytesOf(entries.map(([, file]) => file)) > FEW_BYTES;
}

/** Another process may just have removed the pack, and some disks have no hard links. */
function tryLinking(pack: string, name: string): boolean {
  return !!unlessThrows(() => linkSync(pack, name) === undefined);
}

/** The packs that the baselines of one project share. Each has an index beside it. */
class SharedPacks {
  private readonly indexes = new Map<string, Index | undefined>();

  constructor(
    private readonly folder: string,
    private readonly tree: Tree,
  ) {
    for (const name of namesIn(folder).filter((each) => !each.includes('.'))) {
      const index = readState(this.indexFile(name), indexSchema);
      this.indexes.set(name, index?.mark === markOf(join(folder, name)) ? index : undefined);
    }
  }

  private indexFile(pack: string): string {
    return join(this.folder, `${pack}.json`);
  }

  /** Links the packs that hold some of `entries` into `storage`. Gives the other entries. */
  lend(entries: Entry[], storage: string): Entry[] {
    const wanted = new Map(entries.map((entry) => [this.tree.absolute(entry[0]), entry]));
    for (const [pack, index] of this.indexes) {
      const held = index?.files.filter(({ path, stamp }) => wanted.get(path)?.[1].stamp === stamp);
      if (!held?.length || !tryLinking(join(this.folder, pack), join(storage, pack))) continue;
      for (const { path, offset, hash } of held) {
        Object.assign(wanted.get(path)?.[1] ?? {}, { pack, offset, hash });
        wanted.delete(path);
      }
    }
    unlessThrows(() => utimesSync(this.folder, new Date(), new Date()));
    return [...wanted.values()];
  }

  share(pack: string, entries: Entry[]): void {
    const shared = join(this.folder, basename(pack));
    const files = entries.map(([path, { stamp, size, offset, hash }]) => ({
      path: this.tree.absolute(path),
      stamp,
      size,
      offset,
      hash,
    }));
    mkdirSync(this.folder, PRIVATE_FOLDER);
    if (tryLinking(pack, shared))
      writeState(this.indexFile(basename(pack)), { mark: markOf(shared), files });
  }

  /** Removes each pack of which most has changed since. */
  async dropStale(): Promise<void> {
    for (const [pack, index] of this.indexes) {
      const current = await pacedFilter(index?.files ?? [], ({ path, stamp }) => {
        const stats = unlessThrows(() => linkStats(path));
        return !!stats && stampOf(stats) === stamp;
      });
      const size = linkStats(join(this.folder, pack))?.size ?? 0;
      if (current.length > 0 && 2 * bytesOf(current) >= size) continue;
      removeFile(this.indexFile(pack));
      removeFile(join(this.folder, pack));
    }
  }
}

async function packTogether(tree: Tree, entries: Entry[], pack: string): Promise<void> {
  const output = openSync(pack, 'w', 0o600);
  try {
    let offset = 0;
    for await (const [path, file] of paced(entries)) {
      const bytes = tree.bytes(path, file);
      if (!bytes) continue;
      writeFileSync(output, bytes);
      Object.assign(file, {
        pack: basename(pack),
        offset,
        size: bytes.length,
        hash: hashOf(bytes),
      });
      offset += bytes.length;
    }
  } finally {
    closeSync(output);
  }
  flush(pack);
}

async function packAlone(tree: Tree, [path, file]: Entry, pack: string): Promise<void> {
  if (!canRead(tree.absolute(path))) return;
  await copyFile(tree.absolute(path), pack, constants.COPYFILE_FICLONE);
  chmodSync(pack, 0o600);
  flush(pack);
  const hash = createHash('sha256');
  for await (const chunk of paced(chunksOf(pack))) hash.update(chunk);
  Object.assign(file, {
    pack: basename(pack),
    offset: 0,
    size: statSync(pack).size,
    hash: hash.digest('hex'),
  });
}

/** Copies `entries` into `folder`, and notes in each where its bytes lie. */
export async function packFiles(
  tree: Tree,
  entries: Entry[],
  { folder, takenAt }: Pick<Baseline, 'folder' | 'takenAt'>,
  sharedFolder?: string,
): Promise<void> {
  const shared =
    sharedFolder && isWorthSharing(entries) ? new SharedPacks(sharedFolder, tree) : undefined;
  const missing = shared?.lend(entries, folder) ?? entries;
  const isLarge = ([, { size }]: Entry): boolean => size > MAX_PACKED_BYTES;
  // A file that was written in this tick of the disk's clock can change again, and keep its stamp.
  const isSettled = ([, file]: Entry): boolean =>
    !!file.hash && latestMomentOf(changedAt(file)) < takenAt;
  const groups = [
    missing.filter((entry) => !isLarge(entry)),
    ...missing.filter(isLarge).map((entry) => [entry]),
  ];
  if (isWorthSharing(missing)) await shared?.dropStale();
  for (const group of groups) {
    const [first] = group;
    if (!first) continue;
    const pack = join(folder, `${OWN_PACK}-${randomHex(12)}`);
    await (isLarge(first) ? packAlone(tree, first, pack) : packTogether(tree, group, pack));
    const settled = group.filter(isSettled);
    if (isWorthSharing(settled)) shared?.share(pack, settled);
  }
}
