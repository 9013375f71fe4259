import { parseArgs } from 'node:util';
import { shutDownAgents } from '../agents/registry.ts';
import type { Flags } from '../base/config.ts';
import { FLAGS, textLayer } from '../base/config-text.ts';
import { unlessThrows } from '../base/errors.ts';
import { STOP_SIGNALS } from '../base/process.ts';
import { settlesWithin } from '../base/time.ts';
import { McpServer } from '../rpc/mcp-server.ts';
import { toolService } from '../tools/service.ts';

/** A task that needs longer to wind up is left to its guardian. */
const SHUTDOWN_MS = 3000;

const STRING = { type: 'string' } as const;
const SERVER_FLAGS = {
  agents: STRING,
  tools: STRING,
  wait: STRING,
  'project-dir': STRING,
  config: STRING,
};

/** A wrong flag cannot be corrected while the server runs, so it throws. */
export function parseServerFlags(args: string[]): Flags {
  const { values } = parseArgs({ args, options: SERVER_FLAGS });
  const flags = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`--${name}`, value]),
  );
  textLayer(FLAGS, flags);
  return flags;
}

/** Undefined where the arguments are a command, or a mistake for the command line to explain. */
export function serverFlagsIn(args: string[]): Flags | undefined {
  return unlessThrows(() => parseServerFlags(args));
}

/** Serves MCP on stdio until the host goes. */
export async function serve(flags: Flags): Promise<number> {
  if (process.stdin.isTTY)
    console.error('Serving MCP on stdio. For the commands, see "codex-bridge --help".');
  const service = toolService(flags);
  const server = await new Promise<McpServer>((resolve) => {
    const started: McpServer = new McpServer(process.stdin, process.stdout, service, () =>
      resolve(started),
    );
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve(started));
  });
  await settlesWithin(server.close().then(shutDownAgents), SHUTDOWN_MS);
  return 0;
}
