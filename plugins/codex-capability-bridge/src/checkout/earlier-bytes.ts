// Fetches what files held at a baseline, from its packs or from git, with few bytes in memory at once.

import { statSync } from 'node:fs';
import { linkStats } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import type { Repository } from '../git/repository.ts';
import { type Blobs, chunksOf, withCrlf } from '../patch/blobs.ts';
import type { Baseline, KnownFile } from './baseline-shape.ts';
import { packOf } from './packs.ts';

const BATCH_BYTES = 16 * MIB;

export interface Wanted {
  file: KnownFile;
  /** Whether the bytes with this hash are to be stored. */
  isKept(hash: string): boolean;
}

/** The bytes that were on disk, given git's copy and the size on disk. Git may have taken out carriage returns. */
function bytesOnDisk(stored: Buffer, size: number): Buffer | undefined {
  if (size === stored.length || Number.isNaN(size)) return stored;
  const converted = withCrlf(stored);
  return converted.length === size ? converted : undefined;
}

/** False where the pack no longer has the bytes that were put in it. */
async function fromPack(
  baseline: Baseline,
  { file, isKept }: Wanted,
  blobs: Blobs,
): Promise<boolean> {
  const { offset, size, hash } = file;
  const pack = packOf(baseline, file);
  if (offset === undefined || !linkStats(pack)) return false;
  if (hash && !isKept(hash)) return true;
  const isWhole = (found: string): boolean =>
    hash ? found === hash : offset + size <= statSync(pack).size;
  const found = await blobs.receive(
    async (write) => {
      for await (const chunk of paced(chunksOf(pack, offset, size))) write(chunk);
    },
    (each) => isWhole(each) && isKept(each),
  );
  if (isWhole(found)) file.hash = found;
  return isWhole(found);
}

/** False where git has the file with other line ends, or not at all. */
async function streamFromGit(
  repository: Repository,
  { file, isKept }: Wanted,
  blobs: Blobs,
): Promise<boolean> {
  let size = 0;
  let fault: unknown;
  const pour = async (write: (chunk: Buffer) => void): Promise<void> => {
    const onOutput = (chunk: Buffer): void => {
      size += chunk.length;
      try {
        write(chunk);
      } catch (error) {
        fault ??= error;
      }
    };
    await repository.attempt(['cat-file', 'blob', file.object?.id ?? ''], { onOutput });
    if (fault) throw fault;
  };
  const hash = await blobs.receive(pour, (each) => size === file.size && isKept(each));
  if (size === file.size) file.hash = hash;
  return size === file.size;
}

async function fromGit(repository: Repository, batch: Wanted[], blobs: Blobs): Promise<void> {
  const objects = await repository.objects(batch.map(({ file }) => file.object?.id ?? ''));
  for await (const { file, isKept } of paced(batch)) {
    const stored = objects.get(file.object?.id ?? '');
    const bytes = stored && bytesOnDisk(stored, file.size);
    if (!bytes) continue;
    file.hash = hashOf(bytes);
    if (isKept(file.hash)) blobs.put(bytes);
  }
}

/** Gives each file its `hash`, where that can be known. `repositories` are by their folders. */
export async function fetchEarlierBytes(
  baseline: Baseline,
  repositories: Map<string, Repository>,
  wanted: Wanted[],
  blobs: Blobs,
): Promise<void> {
  const unpacked: Wanted[] = [];
  for await (const each of paced(wanted))
    if (!(await fromPack(baseline, each, blobs))) unpacked.push(each);
  for (const [folder, repository] of repositories) {
    let batch: Wanted[] = [];
    let bytes = 0;
    for (const each of unpacked.filter(({ file }) => file.object?.folder === folder)) {
      if (each.file.size > BATCH_BYTES && (await streamFromGit(repository, each, blobs))) continue;
      batch.push(each);
      bytes += each.file.size || 0;
      if (bytes < BATCH_BYTES) continue;
      await fromGit(repository, batch, blobs);
      batch = [];
      bytes = 0;
    }
    await fromGit(repository, batch, blobs);
  }
}
