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

function bundleOf(entry, options) {
  const { outputFiles } = buildSync({
    // The bundle names each module by its path from here.
    absWorkingDir: join(root, plugin),
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    charset: 'utf8',
    write: false,
    ...options,
  });
  return outputFiles[0];
}

/** The page's code stays code: src/page/assets.ts serves the text of these functions. */
function pageFunctions() {
  const forBrowser = (name) => bundleOf(`src/page/client/${name}`, { target: 'es2023' }).text;
  const style = forBrowser('style.css');
  if (/`|\$\{/.test(style)) throw new Error('The style sheet would end its template literal.');
  return [
    '\n// What follows runs only in the browser.',
    `function pageClient(openCommand) {\n${forBrowser('main.ts')}}`,
    `function pageServiceWorker(openCommand) {\n${forBrowser('service-worker.ts')}}`,
    `function pageStyle() {\n  return String.raw\`\n${style}\`;\n}\n`,
  ].join('\n');
}

const { text, hash } = bundleOf('src/main.ts', {
  platform: 'node',
  target: 'node20',
  define: { PLUGIN_PARTS: JSON.stringify(parts) },
});
const bundle = text.replace('BUILD_ID = "not-bundled"', () => `BUILD_ID = "${hash}"`);
emit(`${plugin}/server.mjs`, banner + bundle + pageFunctions(), 0o755);
