// The server of release 0.1.0, for tests of what users already have. It is a fixture, because a shallow clone has no history:
//
//   git show b68744e:plugins/codex-capability-bridge/server.mjs | gzip -9n
//
// Never update it. A later release gets a fixture of its own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { REPO_ROOT } from './binaries.ts';

const FIXTURE = join(REPO_ROOT, 'test', 'support', 'fixtures', 'server-0.1.0.mjs.gz');

/** Unpacks the released server in the world, and returns its path, for `w.bridge({ server })`. */
export function unpackReleasedServer(w) {
  return w.write(join(w.root, 'released', 'server.mjs'), gunzipSync(readFileSync(FIXTURE)));
}
