// Makes one picture on the user's real Codex account. It needs only the committed bundle.
import { join } from 'node:path';
import { root, runOrExit } from './lib/packages.mjs';

const OUTPUT = 'output/codex-bridge-cat.png';
const TASK = 'Draw a cute cat sitting by a sunny window.';

console.log(
  `This spends usage on your real Codex account: one turn and one picture, saved as ${OUTPUT}.`,
);
if (process.env.CI) {
  console.error(
    'Refused, because CI is set. Run it yourself in a terminal; "npm run smoke" needs no account.',
  );
  process.exit(2);
}
const server = join(root, 'plugins', 'codex-capability-bridge', 'server.mjs');
runOrExit(process.execPath, [
  server,
  'run',
  '--project-dir',
  root,
  '--capability',
  'imagegen',
  '--output',
  OUTPUT,
  TASK,
]);
