import { releaseKeptProcess } from '../agents/codex/mcp-server.ts';
import { FLAGS, textLayer } from '../base/config.ts';
import { settlesWithin } from '../base/time.ts';
import { McpServer } from '../rpc/mcp-server.ts';
import { toolService } from '../tools/service.ts';
import type { Flags } from '../tools/settings.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A task that needs longer to wind up is left to its guardian. */
const SHUTDOWN_MS = 3000;

/** Serves MCP on stdio until the host goes. */
export async function serve(flags: Flags): Promise<number> {
  // A wrong flag cannot be corrected while the server runs, so it ends the start.
  textLayer(FLAGS, flags);
  if (process.stdin.isTTY) console.error('Serving MCP on stdio. For the commands, see "codex-bridge --help".');
  const server = await new Promise<McpServer>((resolve) => {
    const started: McpServer = new McpServer(process.stdin, process.stdout, toolService(flags), () => resolve(started));
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve(started));
  });
  await settlesWithin(server.close().then(releaseKeptProcess), SHUTDOWN_MS);
  return 0;
}
