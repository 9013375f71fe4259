// The server of each release, for tests of what users already have. They are fixtures, because a shallow clone has no history:
//
//   git show COMMIT:plugins/codex-capability-bridge/server.mjs | gzip -9n
//
// 0.1.0 is b68744e, and 0.2.0 is f54fa92. Never update one. A later release gets a fixture of its own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { REPO_ROOT } from './binaries.ts';

/** Unpacks a released server in the world, and returns its path, for `w.bridge({ server })`. */
export function unpackReleasedServer(w, version = '0.1.0') {
  const fixture = join(REPO_ROOT, 'test', 'support', 'fixtures', `server-${version}.mjs.gz`);
  return w.write(join(w.root, 'released', 'server.mjs'), gunzipSync(readFileSync(fixture)));
}
