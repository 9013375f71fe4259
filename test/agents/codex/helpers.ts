import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { addStudio, addToml } from '../../kinds/support.ts';
import { createWorld } from '../../support/world.ts';

let calls = 0;

/** A tool that code mode does not wrap. */
export function direct(name, args, namespace) {
  const call = { type: 'function_call', call_id: `direct_${++calls}`, name, namespace };
  return { items: [{ ...call, arguments: JSON.stringify(args) }] };
}

export const asks = (title, options) =>
  direct('request_user_input_async', { questions: [{ title, options }] });

/** Both transports of the old Codex, and the only one of the new. */
export const ROUTES = [
  ['new', 'app-server'],
  ['old', 'mcp-server'],
];

export async function codexWorld(t, options, bridgeOptions) {
  const w = await createWorld(t, options);
  const bridge = await w.bridge(bridgeOptions);
  const ask = (script, args, tool = 'delegate_to_codex') => {
    w.codexModel.requests.length = 0;
    w.codexModel.setScript(script);
    return bridge.call(tool, tool.startsWith('review') ? args : { task: 'go', ...args });
  };
  const sent = () => JSON.stringify(w.codexModel.requests.map(({ body }) => body));
  return { w, bridge, ask, sent };
}

async function listHooks(w) {
  const codex = spawn(w.codexBinary, ['app-server'], { env: w.env, cwd: w.project });
  const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`);
  const capabilities = { experimentalApi: true };
  send({
    id: 1,
    method: 'initialize',
    params: { clientInfo: { name: 'test', version: '1' }, capabilities },
  });
  let hooks = [];
  for await (const line of createInterface({ input: codex.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [w.project] } });
    if (id !== 2) continue;
    hooks = result.data[0].hooks;
    codex.stdin.end();
  }
  return hooks;
}

/** Gives Codex hooks that the user has trusted: { Event: shell command }. */
export async function addHooks(w, commands) {
  const hooks = Object.entries(commands).map(([event, command]) => [
    event,
    [{ hooks: [{ type: 'command', command }] }],
  ]);
  w.write(join(w.codexHome, 'hooks.json'), JSON.stringify({ hooks: Object.fromEntries(hooks) }));
  await trustHooks(w);
}

/** Does what the user does under /hooks. */
export async function trustHooks(w) {
  for (const { key, currentHash } of await listHooks(w)) {
    // The new Codex adds a hash of a plugin's script.
    const [command, script] = currentHash.split('/');
    const content = script ? `\ntrusted_content_hash = "${script}"` : '';
    addToml(w, `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${command}"${content}`);
  }
}

/** The top of a config.toml with a default profile of the user's own. */
export const OWN_PROFILE = `default_permissions = "mine"
[permissions.mine]
extends = ":workspace"
[permissions.mine.filesystem.":workspace_roots"]
".env" = "deny"`;

/** Hooks, two MCP servers and deny rules, for both agents. The world needs OWN_PROFILE. */
export async function moveIn(w) {
  const log = `cat >> '${join(w.root, 'hooks.log')}'`;
  await addHooks(w, { SessionStart: log, PreToolUse: log, Stop: log });
  addStudio(w);
  const server = { command: 'node', args: [join(w.root, 'studio.cjs')] };
  addToml(w, `[mcp_servers.docs]\ncommand = "node"\nargs = ${JSON.stringify(server.args)}`);
  const settings = {
    permissions: { deny: ['Read(./.env)', 'Read(~/.ssh/**)'] },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: log }] }] },
  };
  w.write(join(w.home, '.claude', 'settings.json'), JSON.stringify(settings));
  w.write(
    join(w.home, '.claude.json'),
    JSON.stringify({ mcpServers: { studio: server, docs: server } }),
  );
  w.write(join(w.home, '.ssh', 'config'), 'Host example\n');
  w.write('.git/info/exclude', '.env\n');
  w.write('.env', 'COLOUR=teal\n');
}
