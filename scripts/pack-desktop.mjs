// Builds the double-click installer for Claude Desktop. It needs only Node, so it works on a fresh clone with no network.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { zip } from './pack-desktop/zip.mjs';

const USAGE = 'Usage: npm run pack:desktop -- [--out FOLDER or FILE.mcpb]';
const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => readFileSync(join(root, path));
const plugin = 'plugins/codex-capability-bridge';
const product = JSON.parse(read(`${plugin}/.claude-plugin/plugin.json`));

const manifest = {
  manifest_version: '0.3',
  ...product,
  display_name: 'Codex Capability Bridge',
  description:
    "Lets Claude use the local Codex's skills and plugins, and hand it tasks and reviews.",
  server: {
    type: 'node',
    entry_point: 'desktop.mjs',
    mcp_config: {
      command: 'node',
      // biome-ignore-start lint/suspicious/noTemplateCurlyInString: Desktop fills these in
      args: ['${__dirname}/desktop.mjs'],
      env: {
        CODEX_BRIDGE_PROJECT_DIR: '${user_config.project_dir}',
        CODEX_BRIDGE_POLICY_READONLY: '${user_config.read_only}',
        CODEX_BRIDGE_AUDIT_LOG: '${user_config.audit_log}',
        CODEX_CLI_PATH: '${user_config.codex_path}',
      },
      // biome-ignore-end lint/suspicious/noTemplateCurlyInString: end
    },
  },
  tools_generated: true,
  compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: '>=20.0.0' } },
  user_config: {
    project_dir: {
      type: 'directory',
      title: 'Project folder',
      description: 'The folder that Codex works in. Pictures are saved here.',
      required: true,
    },
    read_only: {
      type: 'boolean',
      title: 'Read-only mode',
      description:
        'Refuse every change to the folder. Codex can then review and answer, but not save a picture.',
      default: false,
    },
    audit_log: {
      type: 'string',
      title: 'Audit file',
      description: 'Optional. The full path of a file that gets one line for each call.',
    },
    codex_path: {
      type: 'file',
      title: 'Path of Codex',
      description: 'Optional. Needed only if the bridge does not find the Codex CLI by itself.',
    },
  },
};

function target() {
  const { out } = parseArgs({ options: { out: { type: 'string' } } }).values;
  const name = `${product.name}.mcpb`;
  if (out === undefined) return join(root, 'dist', name);
  const path = resolve(
    (process.env.npm_package_name === product.name && process.env.INIT_CWD) || '.',
    out,
  );
  if (path.endsWith('.mcpb')) return path;
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return join(path, name);
  throw new Error(`--out: ${path} is neither a folder nor the name of an .mcpb file.`);
}

try {
  const path = target();
  const archive = zip({
    'manifest.json': Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`),
    'desktop.mjs': read('scripts/pack-desktop/desktop.mjs'),
    'server.mjs': read(`${plugin}/server.mjs`),
    LICENSE: read('LICENSE'),
    NOTICE: read('NOTICE'),
  });
  mkdirSync(dirname(path), { recursive: true });
  // Not through a temporary file: Cowork's connected folders may refuse to delete one.
  writeFileSync(path, archive);
  console.log(`Wrote ${path} (${archive.length} bytes). Nothing is installed yet.`);
  console.log(
    'Next: open that file with Claude Desktop, choose the project folder, and click Install.',
  );
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exitCode = 1;
}
