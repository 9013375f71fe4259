// Tells an index that some files are as it holds them. Git has no command for that which would not run their filter.
// The layout is that of versions 2 and 3 in gitformat-index(5).

import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../base/files.ts';
import type { Repository } from './repository.ts';

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const MODE_FIELD = 6;
const HAS_MORE_FLAGS = 0x4000;
const NS_IN_S = 1_000_000_000n;

/** In the index's order. Git for Windows has no inode, and takes the time of birth for that of change. */
function fieldsOf(file: string): bigint[] {
  const stats = lstatSync(file, { bigint: true });
  const { mtimeNs, dev, mode, uid, gid, size } = stats;
  const isWindows = process.platform === 'win32';
  const changed = isWindows ? stats.birthtimeNs : stats.ctimeNs;
  const times = [changed, mtimeNs].flatMap((time) => [time / NS_IN_S, time % NS_IN_S]);
  return [...times, dev, isWindows ? 0n : stats.ino, mode, uid, gid, size];
}

/** Only for an index that nothing else is using. */
export async function noteAsClean(repository: Repository, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await repository.bytes(['update-index', '--no-split-index', '--index-version=2']);
  const algorithm = await repository.text(['rev-parse', '--show-object-format']);
  const hash = createHash(algorithm);
  const idBytes = hash.copy().digest().length;
  const index = readFileSync(repository.indexFile);
  const wanted = new Set(paths);
  let at = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    const flagsAt = at + STAT_BYTES + idBytes;
    const nameAt = flagsAt + (index.readUInt16BE(flagsAt) & HAS_MORE_FLAGS ? 4 : 2);
    const end = index.indexOf(0, nameAt);
    const path = index.toString('utf8', nameAt, end);
    const fields = wanted.has(path) ? fieldsOf(join(repository.root, path)) : [];
    for (const [place, value] of fields.entries())
      if (place !== MODE_FIELD)
        index.writeUInt32BE(Number(BigInt.asUintN(32, value)), at + 4 * place);
    // Each entry is padded to a multiple of eight bytes.
    at += (end - at + 8) & ~7;
  }
  const body = index.subarray(0, -idBytes);
  writeWhole(repository.indexFile, Buffer.concat([body, hash.update(body).digest()]));
}
