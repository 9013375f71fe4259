// Where the programs under test are. Install scripts may not have run, so native binaries come from the platform packages.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const REPO_ROOT = join(import.meta.dirname, '..', '..');
export const PLUGIN_DIR = join(REPO_ROOT, 'plugins', 'codex-capability-bridge');
export const SERVER = join(PLUGIN_DIR, 'server.mjs');
export const EXE = process.platform === 'win32' ? '.exe' : '';
export const CODEX_VERSIONS = ['new', 'old'];

function pinned(name, platformPrefix) {
  if (process.env.UNIT_TESTS) {
    throw new Error(`A unit test cannot use ${name}. Use createBareWorld, or move the test.`);
  }
  const manifest = join(REPO_ROOT, 'test', 'node_modules', name, 'package.json');
  const platformManifest = createRequire(manifest).resolve(
    `${platformPrefix}-${process.platform}-${process.arch}/package.json`,
  );
  const { version } = JSON.parse(readFileSync(manifest, 'utf8'));
  return { version, folder: dirname(manifest), platformFolder: dirname(platformManifest) };
}

function codex(name) {
  const { version, folder, platformFolder } = pinned(name, '@openai/codex');
  const vendor = join(platformFolder, 'vendor');
  const binary = join(vendor, readdirSync(vendor)[0], 'bin', `codex${EXE}`);
  return { version, binary, launcher: join(folder, 'bin', 'codex.js') };
}

function claude(name) {
  const { version, folder, platformFolder } = pinned(name, '@anthropic-ai/claude-code');
  return {
    version,
    binary: join(platformFolder, `claude${EXE}`),
    launcher: join(folder, 'cli-wrapper.cjs'),
  };
}

/** Looks for the package only when a field is read, so this file loads where none is installed. */
function lazily(find) {
  return {
    get version() {
      return find().version;
    },
    get binary() {
      return find().binary;
    },
    get launcher() {
      return find().launcher;
    },
  };
}

/** Each is { version, binary, launcher }. A launcher is a script for `node`. */
export const CODEX = {
  new: lazily(() => codex('codex-new')),
  old: lazily(() => codex('codex-old')),
  /** The oldest that the bridge supports. */
  oldest: lazily(() => codex('codex-oldest')),
};
export const CLAUDE = lazily(() => claude('@anthropic-ai/claude-code'));
/** Its plugin commands have no --json. */
export const CLAUDE_OLD = lazily(() => claude('claude-old'));
