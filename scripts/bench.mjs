// npm run bench [-- --only=GROUP,… --search-data=FOLDER]
import { join } from 'node:path';
import { build, ensurePackages, root, runOrExit, TYPESCRIPT } from './lib/packages.mjs';

ensurePackages();
build();
runOrExit(process.execPath, [
  ...TYPESCRIPT,
  join(root, 'scripts', 'bench', 'main.ts'),
  ...process.argv.slice(2),
]);
