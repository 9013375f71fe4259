// Writes the generated files of the plugin. With --check it only fails when one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';

const root = join(import.meta.dirname, '..');
const plugin = 'plugins/codex-capability-bridge';
const { name, version, description, author, license, files } = JSON.parse(
  readFileSync(join(root, 'package.json'), 'utf8'),
);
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

// Codex reads this manifest in place of Claude Code's.
const codexParts = {
  skills: './codex/skills/',
  mcpServers: './codex/mcp.json',
  hooks: './codex/hooks.json',
};
const codexManifest = {
  ...manifest,
  description: 'Ask Claude Code for a review, an answer or a fix.',
  ...codexParts,
};
emit(`${plugin}/.codex-plugin/plugin.json`, `${JSON.stringify(codexManifest, null, 2)}\n`);

const parts = files
  .filter((path) => path.startsWith(`${plugin}/`))
  .map((path) => path.slice(plugin.length + 1));
const banner = '#!/usr/bin/env node\n// Generated from src/ by "npm run build". Apache-2.0.\n';
const { outputFiles } = buildSync({
  // The bundle names each module by its path from here.
  absWorkingDir: join(root, plugin),
  entryPoints: ['src/main.ts'],
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  charset: 'utf8',
  define: { PLUGIN_PARTS: JSON.stringify(parts) },
  write: false,
});
const [{ text, hash }] = outputFiles;
const bundle = text.replace('BUILD_ID = "not-bundled"', () => `BUILD_ID = "${hash}"`);
emit(`${plugin}/server.mjs`, banner + bundle, 0o755);
