// Validates the marketplace and the plugin with the pinned Claude Code. Each run misses faults that the other finds.
import { ensurePackages } from './lib/packages.mjs';

ensurePackages();
await import('./lib/typescript.mjs');
const { PLUGIN_DIR, REPO_ROOT } = await import('../test/support/binaries.ts');
const { withWorld } = await import('../test/support/world.ts');

await withWorld({ codex: false, git: false }, async (w) => {
  for (const folder of [REPO_ROOT, PLUGIN_DIR]) {
    const { code, stdout, stderr } = await w.claude(['plugin', 'validate', '--strict', folder]);
    process.stdout.write(stdout + stderr);
    if (code !== 0) process.exitCode = 1;
  }
});
