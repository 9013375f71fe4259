// What the bridge must know of the user's Codex config before Codex runs, or where it will run elsewhere.

import { join, resolve } from 'node:path';
import { type Env, expandHome } from '../../base/config.ts';
import { unlessThrows } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { fieldsOf, type JsonObject, listOf } from '../../base/schema.ts';
import { parseToml } from '../../base/toml.ts';
import type { RuleFiles } from '../agent.ts';

/** A file that Codex cannot read fails the turn, with Codex's own words. */
export function readUserConfig(folder: string, name = 'config.toml'): JsonObject {
  return unlessThrows(() => parseToml(readText(join(folder, name)) ?? '')) ?? {};
}

/** The folders that the user's config.toml opens in Codex's own workspace sandbox. */
export function writableRootsIn(codexHome: string): string[] {
  const roots = listOf(fieldsOf(readUserConfig(codexHome).sandbox_workspace_write).writable_roots);
  return roots
    .filter((root) => typeof root === 'string')
    .map((root) => resolve(codexHome, expandHome(root)));
}

export const RULE_FILE_NAMES = ['AGENTS.override.md', 'AGENTS.md'];

export function codexRuleFiles(codexHome: string): RuleFiles {
  const fallbacks = listOf(readUserConfig(codexHome).project_doc_fallback_filenames).map(String);
  return {
    names: [...RULE_FILE_NAMES, ...fallbacks],
    readsAll: false,
    isLoadedByAgent: true,
  };
}

/** Codex adds the variables of this file to those that it is started with. */
function dotEnvOf(codexHome: string): string {
  return join(codexHome, '.env');
}

/** The variable that holds the key of the chosen provider, if Codex would not have it under `env`. */
export function missingProviderKey(
  config: object,
  codexHome: string,
  env: Env,
): string | undefined {
  const { model_provider: chosen, model_providers: providers } = fieldsOf(config);
  const name = fieldsOf(fieldsOf(providers)[String(chosen)]).env_key;
  if (typeof name !== 'string' || env[name]?.trim()) return undefined;
  const file = unlessThrows(() => readText(dotEnvOf(codexHome))) ?? '';
  const assignments = [...file.matchAll(/^\s*(?:export\s+)?([\w.]+)[ \t]*=[ \t]*\S/gm)];
  // Codex skips its own variables there.
  const isInFile = !/^CODEX_/i.test(name) && assignments.some(([, each]) => each === name);
  return isInFile ? undefined : name;
}

export function providerKeyFix(name: string, codexHome: string): string {
  const inHost = `Add ${name} to "env" of the bridge's entry in the host's settings, and restart the host`;
  if (/^CODEX_/i.test(name)) return `${inHost}.`;
  return `${inHost}. Or add the line ${name}=<your key> to ${dotEnvOf(codexHome)}, which Codex reads under every host.`;
}
