// Writes the generated files of the plugin. With --check it only fails when one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { lazyBuiltins } from './lib/lazy-builtins.mjs';

const root = join(import.meta.dirname, '..');
const plugin = 'plugins/codex-capability-bridge';
const { name, version, description, author, license } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;

function emit(path, text, mode) {
  const file = join(root, path);
  if (existsSync(file) && readFileSync(file, 'utf8') === text) return;
  if (!check) return writeFileSync(file, text, { mode });
  console.error(`${path} is stale. Run "npm run build" and commit the result.`);
  process.exitCode = 1;
}

const manifest = { name, version, description, author: { name: author }, license };
emit(`${plugin}/.claude-plugin/plugin.json`, `${JSON.stringify(manifest, null, 2)}\n`);

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: [`${plugin}/src/main.ts`],
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  banner: { js: '#!/usr/bin/env node\n// Generated from src/ by "npm run build". Apache-2.0.' },
  plugins: [lazyBuiltins],
  // Node reads through all of the file before it can answer, so its size is most of the start-up time.
  minify: true,
  lineLimit: 200,
  write: false,
});
emit(`${plugin}/server.mjs`, outputFiles[0].text, 0o755);
