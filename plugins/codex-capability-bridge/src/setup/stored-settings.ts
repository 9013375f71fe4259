import { delimiter, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { configFileIn, type Env, readConfigFile } from '../base/config.ts';
import type { Config } from '../base/config-schema.ts';
import { invalid } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { choice } from '../base/schema.ts';
import { SANDBOXES } from '../tools/options.ts';
import { existingFolder, type SetupFlags, typedPath } from './arguments.ts';
import { jsonLike, readExactly, type Say, saveWithBackup } from './host-file.ts';

function auditFile(path: string, env: Env): string {
  const file = typedPath(path, env);
  existingFolder(dirname(file), '--audit-log', env);
  if (!isFolder(file)) return file;
  throw invalid(`--audit-log: ${file} is a folder.`, 'Name a file.');
}

/**
 * The bridge's config.json with the flags of `install` in it. A flag that is left out keeps its stored value.
 * All hosts share this file, so it never gets `agents` or `projectDir`.
 */
export function configWith(flags: SetupFlags, home: string, env: Env): Config {
  const config = readConfigFile(home);
  config.tools = [...new Set([...(config.tools ?? []), 'core', 'cc-bridge'] as const)];
  const { 'allowed-roots': roots, 'audit-log': auditLog, 'codex-sandbox': sandbox } = flags;
  if (roots) {
    const entries = roots.split(delimiter).filter((root) => root.trim());
    config.allowedRoots = entries.map((root) =>
      existingFolder(root.trim(), '--allowed-roots', env),
    );
  }
  if (auditLog) config.auditLog = auditFile(auditLog, env);
  if (sandbox) {
    const mode = choice(...SANDBOXES).parse(sandbox, '--codex-sandbox');
    if (mode === 'danger-full-access')
      console.log('Note: the sandbox stays on. Tasks get workspace-write at most.');
    config.policy = { ...config.policy, readonly: mode === 'read-only' };
  }
  return config;
}

export function storeConfig(config: Config, home: string, say: Say = console.log): void {
  const path = configFileIn(home);
  const isStored = isDeepStrictEqual(readConfigFile(home), config);
  if (!isStored) saveWithBackup(path, jsonLike(readExactly(path) ?? '', config), say);
  say(`Settings: stored in ${path}`);
}
