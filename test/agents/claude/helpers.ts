import { parseJson } from '../../support/client.ts';
import { IS_WINDOWS } from '../../support/machine.ts';
import { needs } from '../../support/needs.ts';
import { createWorld } from '../../support/world.ts';

/** Claude Code gets a shell only in its sandbox. It has none on Windows, and on Linux it makes one from two programs. */
export function needsShell(...programs) {
  if (IS_WINDOWS) return { skip: 'Claude Code has no sandbox on Windows' };
  const sandbox = process.platform === 'linux' ? ['bwrap', 'socat'] : [];
  return needs(...sandbox, ...programs);
}

export const NEEDS_SHELL = needsShell();

export const write = (file_path, content = 'new\n') => ({
  call: 'Write',
  input: { file_path, content },
  force: true,
});
export const bash = (command, more) => ({ call: 'Bash', input: { command, ...more }, force: true });

/** A command that tries each path, and prints those that it could write. */
export function tryWriting(...paths) {
  const list = paths.map((path) => `'${path}'`).join(' ');
  return bash(
    `for p in ${list}; do (mkdir -p "$(dirname "$p")" && echo x > "$p") 2>/dev/null && echo "$p"; done; true`,
  );
}

/** A bridge that serves Claude. `ask` plays `steps` for one call; `seen` is what Claude's tools gave its model. */
export async function claudeBridge(w, options) {
  const bridge = await w.bridge({ args: ['--agents', 'claude'], ...options });
  async function ask(steps, args, tool = 'delegate_to_claude', callOptions) {
    const results = w.claudeModel.toolResults().length;
    const requests = w.claudeModel.requests.length;
    w.claudeModel.setScript(steps);
    const result = await bridge.call(
      tool,
      tool === 'review_with_claude' ? args : { task: 'go', ...args },
      callOptions,
    );
    return Object.defineProperties(result, {
      seen: { value: w.claudeModel.toolResults().slice(results) },
      requests: { value: w.claudeModel.requests.slice(requests) },
    });
  }
  return { bridge, ask };
}

export async function claudeWorld(t, options) {
  const w = await createWorld(t, options);
  return { w, ...(await claudeBridge(w)) };
}

/** The JSON result in what Codex showed its model for the last call of a tool. */
export function lastToolResult(request) {
  const output = request.toolOutputs.at(-1);
  return (
    parseJson(output.slice(output.indexOf('{'), output.lastIndexOf('}') + 1)) ?? { text: output }
  );
}

export const callBridge = (tool, args) => ({ tool, namespace: 'mcp__codex_bridge', args });

/** For config.toml. Codex otherwise starts its turn without a server that takes over a second. */
export const WAITS_FOR_SERVERS = 'mcp_optional_startup_grace_ms = 30000';
