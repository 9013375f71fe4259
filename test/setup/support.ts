// What the install tests share: a home with spaces and CJK in its path, and copies of the repository as a user gets it.
import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { desktopFolders } from '../../plugins/codex-capability-bridge/src/setup/desktop-config.ts';
import { resultIn } from '../kinds/cat-request.ts';
import { REPO_ROOT } from '../support/binaries.ts';
import { IS_WINDOWS, machineProgram } from '../support/machine.ts';
import { createWorld } from '../support/world.ts';

export const PLUGIN_ID = 'codex-capability-bridge@codex-bridge';
export const SERVER_IN_ROOT = join('plugins', 'codex-capability-bridge', 'server.mjs');
export const CAN_DRAW = {
  codexHome: { images: true },
  codexScript: [{ image: 'a cat' }, { say: 'Here it is.' }],
};
export const CAT = {
  capability: 'imagegen',
  task: '生成一张猫咪的图片',
  outputPath: 'output/cat.png',
};

const SHIPPED = [
  '.claude-plugin',
  'plugins',
  'scripts',
  'package.json',
  'setup.sh',
  'setup.ps1',
  'LICENSE',
  'NOTICE',
];
const npmProgram = realpathSync(machineProgram('npm') ?? process.execPath);
const NPM = IS_WINDOWS
  ? join(dirname(npmProgram), 'node_modules', 'npm', 'bin', 'npm-cli.js')
  : npmProgram;

/** A world where Codex and the bridge find their homes by default, below a home with an awkward name. */
export async function userWorld(t, options = {}) {
  const w = await createWorld(t, { name: '我的 project', ...options });
  const home = join(w.root, "用户 o'home");
  renameSync(w.home, home);
  Object.assign(w, {
    home,
    codexHome: join(home, '.codex'),
    bridgeHome: join(home, '.codex-bridge'),
  });
  Object.assign(w.env, {
    HOME: home,
    USERPROFILE: home,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  });
  if (IS_WINDOWS)
    Object.assign(w.env, { APPDATA: join(home, 'Roaming'), LOCALAPPDATA: join(home, 'Local') });
  w.env.CODEX_HOME = w.env.CODEX_BRIDGE_HOME = undefined;
  return w;
}

/** The repository with no node_modules. */
export function freshClone(w, folder = join(w.root, '下载 checkout')) {
  for (const name of SHIPPED)
    cpSync(join(REPO_ROOT, name), join(folder, name), { recursive: true });
  return folder;
}

export function commitAll(w, folder) {
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'Release']])
    w.git('-C', folder, ...args);
}

export function npm(w, args, options) {
  return w.run(process.execPath, [NPM, ...args], options);
}

/** `npm run`, typed in the project. */
export function npmRun(w, clone, script, ...flags) {
  return npm(w, ['--prefix', clone, 'run', script, '--', ...flags]);
}

export function cliIn(w, root, args, options) {
  return w.run(process.execPath, [join(root, SERVER_IN_ROOT), ...args], options);
}

export async function succeeds(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

export async function fails(running, message) {
  const { code, stdout, stderr } = await running;
  assert.notEqual(code, 0, stdout);
  assert.match(stderr, message);
  return stdout + stderr;
}

/** Makes it look as if Claude Desktop had run, and returns the path of its config. */
export function addDesktop(w, content) {
  const [folder] = desktopFolders(w.env);
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'claude_desktop_config.json');
  return content === undefined ? path : w.write(path, content);
}

export function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

export async function pluginInstalls(w, cwd = w.project) {
  const listed = JSON.parse(
    await succeeds(w.claude(['plugin', 'list', '--json'], undefined, { cwd })),
  );
  return listed.filter(({ id }) => id === PLUGIN_ID);
}

/** Doctor's lines on registrations, by host. */
export async function registrations(w) {
  const { checks } = JSON.parse((await w.cli(['doctor', '--json'])).stdout);
  const lines = checks.filter(({ name }) => name.startsWith('Setup in '));
  return Object.fromEntries(
    lines.map(({ name, ...line }) => [name.slice('Setup in '.length), line]),
  );
}

/** { relative path: bytes } of every file below `folder`. */
export function filesIn(folder) {
  const entries = existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true })
    : [];
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [relative(folder, path), readFileSync(path, 'latin1')]),
  );
}

/** Starts a Desktop entry as Desktop would: from the root folder, with next to no environment. */
export function startAsDesktop(w, { args: [server, ...args], env }) {
  const bare = Object.fromEntries(
    Object.keys(IS_WINDOWS ? {} : w.env).map((name) => [name, undefined]),
  );
  const path = IS_WINDOWS ? {} : { PATH: join(w.root, 'nothing') };
  // The proxy keeps Codex on loopback.
  const kept = { HOME: w.home, CODEX_BRIDGE_DISABLE_NPX: '1', ...w.codexModel.env };
  return w.bridge({ server, args, cwd: '/', env: { ...bare, ...path, ...kept, ...env } });
}

export async function assertDrawsCat(w, client) {
  const result = await client.call('run_codex_capability', CAT);
  assert.equal(result.status, 'completed', JSON.stringify(result));
  assert.equal(result.artifacts[0].path, w.path(CAT.outputPath));
  assert.deepEqual(w.read(CAT.outputPath, null), w.codexModel.png);
}

/** The cat request, typed into the real Claude Code, which has to find the plugin by itself. */
export async function assertClaudeDrawsCat(w) {
  w.claudeModel.setScript([{ call: 'run_codex_capability', input: CAT }, 'Saved.']);
  await succeeds(
    w.claude(
      ['--allowedTools', 'mcp__plugin_codex-capability-bridge_codex'],
      '使用 codex 的插件生成一张猫咪的图片',
    ),
  );
  assert.deepEqual(w.claudeModel.problems, []);
  assert.equal(
    resultIn(w.claudeModel.toolResults().at(-1)).artifacts[0].path,
    w.path(CAT.outputPath),
  );
  assert.deepEqual(w.read(CAT.outputPath, null), w.codexModel.png);
}
