import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePng } from '../support/codex-model.ts';
import { createWorld } from '../support/world.ts';

export function addSkill(w, folder, description = 'Does things.', body = '') {
  return w.write(join(folder, 'SKILL.md'), `---\ndescription: ${description}\n---\n${body}\n`);
}

export function addToml(w, text) {
  appendFileSync(join(w.codexHome, 'config.toml'), `${text}\n`);
}

/** Scripts Codex's model afresh, and gives `run_codex_capability`'s result. */
export function runner(w, bridge, defaults) {
  return (script, args, options) => {
    w.codexModel.requests.length = 0;
    w.codexModel.setScript(script);
    return bridge.call('run_codex_capability', { ...defaults, ...args }, options);
  };
}

/** The real Codex behind a wrapper that notes the arguments of each start. */
export function watchedCodex(w) {
  const log = w.write(join(w.root, 'starts.jsonl'), '');
  const source = `
    const args = process.argv.slice(2);
    require('node:fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify(args) + '\\n');
    const { status } = require('node:child_process').spawnSync(${JSON.stringify(w.codexBinary)}, args, { stdio: 'inherit' });
    process.exit(status);`;
  const wrapper = w.write(join(w.root, 'watched.cjs'), source);
  return {
    env: {
      CODEX_BRIDGE_CODEX_COMMAND: process.execPath,
      CODEX_BRIDGE_CODEX_ARGS_JSON: JSON.stringify([wrapper]),
    },
    starts: () => w.read(log).split('\n').slice(0, -1),
  };
}

/** Gives Codex an MCP server "studio". Both its tools return the world's PNG, and "paint" needs an approval. */
export function addStudio(w) {
  const source = `
    const inputSchema = { type: 'object', properties: {} };
    const results = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
      'tools/list': { tools: [{ name: 'look', inputSchema, annotations: { readOnlyHint: true } }, { name: 'paint', inputSchema }] },
      'tools/call': { content: [{ type: 'image', mimeType: 'image/png', data: '${w.codexModel.png.toString('base64')}' }] },
    };
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
    });`;
  const script = w.write(join(w.root, 'studio.cjs'), source);
  addToml(
    w,
    `[mcp_servers.studio]\ncommand = "node"\nargs = [${JSON.stringify(script)}]\nrequired = true`,
  );
}

/** A reply of the image endpoint. */
export const returning = (bytes, more) => ({
  body: { created: 1, data: [{ b64_json: bytes.toString('base64') }], ...more },
});

/** `draw(script, args, ...replies)` runs imagegen. The image endpoint gives `replies` first, then the usual PNG. */
export async function studio(t, codex) {
  let queue = [];
  const route = ({ path }) => (path.includes('/images/') ? queue.shift() : undefined);
  const files = { 'other.png': makePng(3, 3), 'notes.txt': 'notes' };
  const w = await createWorld(t, {
    codex,
    codexHome: { images: true },
    codexModel: { route },
    files,
  });
  addSkill(w, join(w.codexHome, 'skills/chart'));
  const bridge = await w.bridge();
  const run = runner(w, bridge, { capability: 'imagegen', task: '生成一张猫咪的图片' });
  const draw = (script, args, ...replies) => {
    queue = replies;
    return run(script, args);
  };
  return { w, bridge, run, draw };
}
