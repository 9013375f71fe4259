import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import marketplace from '../../../../.claude-plugin/marketplace.json' with { type: 'json' };
import type { Env } from '../base/config.ts';
import { invalid } from '../base/errors.ts';
import { PRIVATE_FOLDER, writeAtomic } from '../base/files.ts';
import { THIS_MACHINE, variable } from '../base/machine.ts';
import { NAME, PLUGIN_DIR } from '../base/product.ts';

export const MARKETPLACE: string = marketplace.name;
const MARKETPLACE_FILE = join('.claude-plugin', 'marketplace.json');
/** What ships in the plugin's folder. The build fills it in from "files" in package.json. */
declare const PLUGIN_PARTS: string[];
/** The caches of npx, pnpm dlx, yarn dlx and bunx, and the links that fnm makes for one shell. */
const TEMPORARY = /[\\/](_npx|dlx(-\w+)?|bunx-[^\\/]+|fnm_multishells)[\\/]/;

export function isTemporary(path: string): boolean {
  return TEMPORARY.test(path);
}

function copy(from: string, to: string): void {
  if (statSync(from).isDirectory()) {
    for (const name of readdirSync(from)) copy(join(from, name), join(to, name));
    return;
  }
  mkdirSync(dirname(to), PRIVATE_FOLDER);
  writeAtomic(to, readFileSync(from));
}

/**
 * A marketplace folder that holds this plugin and will stay. That is the checkout or the installed package.
 * From a cache, or from a plugin folder that stands alone, it is a copy in the bridge's home.
 */
export function lastingRoot(home: string): string {
  const root = dirname(dirname(PLUGIN_DIR));
  const isPackage =
    PLUGIN_DIR === join(root, 'plugins', NAME) && existsSync(join(root, MARKETPLACE_FILE));
  if (isPackage && !isTemporary(PLUGIN_DIR)) return root;
  const kept = join(home, 'app');
  for (const part of PLUGIN_PARTS.filter((name) => existsSync(join(PLUGIN_DIR, name)))) {
    copy(join(PLUGIN_DIR, part), join(kept, 'plugins', NAME, part));
  }
  mkdirSync(dirname(join(kept, MARKETPLACE_FILE)), PRIVATE_FOLDER);
  writeAtomic(join(kept, MARKETPLACE_FILE), `${JSON.stringify(marketplace, null, 2)}\n`);
  console.log(`${PLUGIN_DIR} may not stay, so the bridge was copied to ${kept}`);
  return kept;
}

export function serverIn(root: string): string {
  return join(root, 'plugins', NAME, 'server.mjs');
}

/** The folders of PATH, without those that npm and npx add for one command. */
export function lastingFolders(env: Env): string[] {
  const isFromNpm = (folder: string): boolean =>
    /node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder);
  const folders = (variable(env, 'PATH', THIS_MACHINE) ?? '').split(delimiter);
  return [...new Set(folders)].filter(
    (folder) => isAbsolute(folder) && !isFromNpm(folder) && !isTemporary(folder),
  );
}

/** A link on PATH, such as Homebrew's, survives the upgrade that removes the file behind it. */
export function lastingPath(
  program: string,
  env: Env,
  name = basename(program),
): string | undefined {
  const candidates = [...lastingFolders(env).map((folder) => join(folder, name)), program];
  const real = THIS_MACHINE.file(program)?.realPath;
  if (!real || isTemporary(real)) return undefined;
  return candidates.find(
    (path) => !isTemporary(path) && THIS_MACHINE.file(path)?.realPath === real,
  );
}

export function lastingNode(env: Env): string {
  const node = lastingPath(process.execPath, env);
  if (node) return node;
  throw invalid(
    `Node runs from a temporary folder: ${process.execPath}`,
    'Install Node 20 or newer, and run setup with it.',
  );
}
