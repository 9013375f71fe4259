import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { advise, guideModel } from '../../base/next.ts';
import { ancestors } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import type { Emit, Turn } from '../agent.ts';
import type { Connection } from './connection.ts';
import { notLoggedIn } from './failures.ts';
import { checkEffort } from './models.ts';
import type { CodexConfig } from './protocol.ts';
import { imageToolObstacle, readConfig, readLogin } from './questions.ts';
import { RULE_FILE_NAMES } from './user-config.ts';

function hasRuleFile(cwd: string, config: CodexConfig): boolean {
  const names = [...RULE_FILE_NAMES, ...(config.project_doc_fallback_filenames ?? [])];
  return ancestors(cwd).some((folder) => names.some((name) => existsSync(join(folder, name))));
}

/** Checks the login and the image tool at no usage. Gives the config overrides for the thread. */
export async function preflight(codex: Connection, turn: Turn, emit: Emit): Promise<JsonObject> {
  const [login, config] = await Promise.all([
    readLogin(codex, turn.needsImageTool),
    readConfig(codex, turn.access.cwd),
  ]);
  if (login.isMissing) throw notLoggedIn();
  emit({ type: 'session', billing: login.billing });
  if (turn.effort) await checkEffort(codex, turn.effort, turn.model ?? config.model);
  const obstacle =
    turn.needsImageTool && (await imageToolObstacle(codex, login, turn.model ?? config.model));
  if (obstacle) {
    const next = advise`${obstacle.fix} ${guideModel('Tell the user that. Do not make the image in another way.')}`;
    throw new BridgeError(
      'agent_unavailable',
      `Codex's image tool is unavailable: ${obstacle.reason}.`,
      next,
    );
  }

  // Codex filters the environment of its MCP servers, and any of them could be a bridge.
  const servers = Object.entries(config.mcp_servers ?? {}).filter(
    ([name, { command }]) => command && !name.includes('.'),
  );
  const tables = [
    'shell_environment_policy.set',
    ...servers.map(([name]) => `mcp_servers.${name}.env`),
  ];
  const chain = tables.flatMap((table) =>
    Object.entries(turn.chain).map(([name, value]) => [`${table}.${name}`, value]),
  );
  const forCommands = Object.entries(turn.commandEnv).map(([name, value]) => [
    `shell_environment_policy.set.${name}`,
    value,
  ]);
  return {
    model_reasoning_summary: config.model_reasoning_summary ?? 'auto',
    // Codex starts a sandbox to look for one, which takes a tenth of a second.
    ...((turn.loadsNoRules || !hasRuleFile(turn.access.cwd, config)) && {
      project_doc_max_bytes: 0,
    }),
    ...turn.tuning.config,
    ...Object.fromEntries([...forCommands, ...chain]),
    // Else a refused connection is retried for ever.
    'features.unbounded_connection_retries': false,
    // Else Codex takes 2 s to exit wherever it has an MCP server.
    'features.mcp_connection_sharing': false,
    // A thread with a goal starts a turn of its own when it is resumed, in a read-only sandbox.
    'features.goals': false,
    'tools.update_plan.enabled': true,
    // A thread of mcp-server heeds no argument of its process, and would have no sandbox.
    ...(config.windows?.sandbox && { 'windows.sandbox': config.windows.sandbox }),
    ...(turn.serviceTier && { service_tier: turn.serviceTier }),
    // The imagegen skill comes with a script that would bill this key.
    ...(turn.wantsImage && { 'shell_environment_policy.set.OPENAI_API_KEY': '' }),
  };
}
