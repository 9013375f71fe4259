// Runs Windows Node in one run's prefix and network: node inside.mjs FOLDER ARGUMENT…
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startGitRelay } from './git-relay.mjs';
import { driveIn, WINE, WINESERVER } from './wine.mjs';

const [folder, ...args] = process.argv.slice(2);

/** WINEPREFIX names the one server that this ends, with all of its programs. */
function stopWine() {
  spawnSync(WINESERVER, ['--kill']);
}

await startGitRelay(driveIn(folder));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stopWine);

// Windows Node cannot use a Unix pipe or terminal, so it prints to a file.
const log = join(folder, 'output.log');
const output = openSync(log, 'a');
const unread = openSync(log, 'r');
const printNews = () => process.stdout.write(readFileSync(unread));
const node = spawn(WINE, ['C:\\nodejs\\node.exe', ...args], {
  cwd: join(driveIn(folder), 'bridge'),
  env: { ...process.env, WINEPATH: 'C:\\nodejs;C:\\git' },
  stdio: ['ignore', output, output],
});
setInterval(printNews, 200);
const [code] = await once(node, 'exit');
stopWine();
process.stdout.write(readFileSync(unread), () => process.exit(code ?? 1));
