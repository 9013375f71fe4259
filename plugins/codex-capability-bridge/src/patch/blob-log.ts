// A flush is slow, above all on macOS. So where many small blobs are stored at once, they also go into one
// log, and only that is flushed. A blob that a loss of power has damaged is made again from it.

import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flushLater, namesIn } from '../base/files.ts';
import { randomHex } from '../base/ids.ts';

const ENDING = '.log';
const HEADER = /^(\w{64}) (\d+)$/;

export class BlobLog {
  bytes = 0;
  private readonly file: string;

  constructor(folder: string) {
    this.file = join(folder, randomHex(12) + ENDING);
  }

  add(hash: string, bytes: Buffer): void {
    appendFileSync(this.file, Buffer.concat([Buffer.from(`${hash} ${bytes.length}\n`), bytes]), {
      mode: 0o600,
    });
    this.bytes += bytes.length;
    flushLater(this.file);
  }
}

/** The blobs in a folder's logs. The end of a log may be torn. */
export function* loggedIn(folder: string): Generator<[hash: string, bytes: Buffer]> {
  for (const name of namesIn(folder).filter((each) => each.endsWith(ENDING))) {
    const log = readFileSync(join(folder, name));
    for (let at = 0, end = log.indexOf('\n'); end !== -1; end = log.indexOf('\n', at)) {
      const [, hash, size] = HEADER.exec(log.toString('latin1', at, end)) ?? [];
      if (!hash) break;
      at = end + 1 + Number(size);
      yield [hash, log.subarray(end + 1, at)];
    }
  }
}
