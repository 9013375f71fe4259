// The entry point inside the .mcpb. It gives server.mjs what "setup desktop" would have recorded.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

/** An app that is started from the Dock gets a PATH without Homebrew, nvm and the like. */
function usualFolders() {
  if (process.platform === 'win32') return [];
  const nvm = join(homedir(), '.nvm/versions/node');
  const versions = existsSync(nvm)
    ? readdirSync(nvm).filter((name) => Number.parseInt(name.slice(1), 10) >= 20)
    : [];
  const newestFirst = versions.sort((one, other) =>
    other.localeCompare(one, 'en', { numeric: true }),
  );
  return [
    ...['.local/bin', '.volta/bin', '.npm-global/bin'].map((folder) => join(homedir(), folder)),
    ...newestFirst.map((version) => join(nvm, version, 'bin')),
    '/opt/homebrew/bin',
    '/usr/local/bin',
  ].filter(existsSync);
}

const folders = [
  ...new Set([...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute), ...usualFolders()]),
];
process.env.PATH = folders.join(delimiter);

// Desktop's built-in Node is its own Electron binary, which cannot be started as Node for a worker.
const node = process.versions.electron
  ? folders
      .map((folder) => join(folder, process.platform === 'win32' ? 'node.exe' : 'node'))
      .find(existsSync)
  : process.execPath;
if (node) process.execPath = node;
else
  console.error(
    'No Node was found, so tasks run inside their call, which Desktop ends after about a minute.',
  );

process.argv.splice(
  2,
  Number.POSITIVE_INFINITY,
  '--agents',
  'codex',
  ...(node ? ['--wait', '45'] : []),
);
await import('./server.mjs');
