// npm run soak [-- --tasks=500 --seed=1 --minutes=60]
import { join } from 'node:path';
import { build, ensurePackages, root, runOrExit, TYPESCRIPT } from './lib/packages.mjs';

ensurePackages();
build();
runOrExit(process.execPath, [
  ...TYPESCRIPT,
  join(root, 'test', 'soak', 'main.ts'),
  ...process.argv.slice(2),
]);
