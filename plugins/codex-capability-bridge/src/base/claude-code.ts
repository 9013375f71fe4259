// What Claude Code tells the servers and hooks that it starts.

import { setValue } from './config.ts';
import { realPath } from './paths.ts';
import type { JsonObject } from './schema.ts';

/** The id of the model's tool call, which hooks get as `tool_use_id`. No other host sends it. */
export function callIdIn(meta: JsonObject): string | undefined {
  const id = meta['claudecode/toolUseId'];
  return typeof id === 'string' ? id : undefined;
}

export function sessionProject(): string {
  return realPath(setValue(process.env.CLAUDE_PROJECT_DIR) ?? process.cwd());
}

/** False in `claude -p`. Claude Code 2.1.200 sets only the entry point, and passes on the rest. */
export function isAttended(): boolean {
  const entryPoint = process.env.CLAUDE_CODE_ENTRYPOINT;
  const attended = process.env.CLAUDE_CODE_SESSION_ATTENDED;
  if (entryPoint === 'sdk-cli') return false;
  return attended ? attended === '1' : entryPoint === 'cli';
}
