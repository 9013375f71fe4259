import { homedir } from 'node:os';
import { join } from 'node:path';
import { missingProviderKey, providerKeyFix, readUserConfig } from '../agents/codex/user-config.ts';
import { settingPath } from '../base/config.ts';
import type { Entry } from './entry.ts';

/** A key that works in the user's shell does not reach a Codex that Desktop starts. Only the entry's variables do. */
export function providerKeyFault({ env }: Entry): { detail: string; fix: string } | undefined {
  const codexHome = settingPath(env.CODEX_HOME) ?? join(homedir(), '.codex');
  const name = missingProviderKey(readUserConfig(codexHome), codexHome, env);
  if (!name) return undefined;
  return {
    detail: `Codex's provider needs the variable ${name}, and Claude Desktop passes on none of your shell's.`,
    fix: providerKeyFix(name, codexHome),
  };
}
