import { join } from 'node:path';
import { addFilePatch } from '../../support/codex-model.ts';

export const AGENTS = ['codex', 'claude'];
export const SECRET = `sk-${'a1'.repeat(15)}`;

export const serving = (tools, agents = 'codex,claude') => ['--tools', tools, '--agents', agents];
export const modelOf = (w, agent) => w[`${agent}Model`];

/** The agent tries to create each file with its own edit tool, then says `answer`. */
export function script(w, agent, files, answer = 'done') {
  const steps = Object.entries(files).map(([path, content]) =>
    agent === 'codex'
      ? { patch: addFilePatch(path, content) }
      : { call: 'Write', force: true, input: { file_path: w.path(path), content } },
  );
  modelOf(w, agent).setScript([...steps, { say: answer }]);
}

/** All that the model was last sent. */
export const lastPrompt = (w, agent) => JSON.stringify(modelOf(w, agent).requests.at(-1).body);

export const contract = (scope = {}, more = {}) => ({
  contract_version: '1',
  goal: 'Do the work.',
  requested_scope: scope,
  ...more,
});

/** A safe-agent server, and `configure`, which rewrites its config file. */
export async function safeAgent(w, { agents, env } = {}) {
  const file = join(w.root, 'safe.json');
  const configure = (config) =>
    w.write(file, JSON.stringify({ allowedRoots: [w.project], ...config }));
  configure({});
  const bridge = await w.bridge({
    args: [...serving('safe-agent', agents), '--config', file],
    env,
  });
  return { bridge, configure, file };
}
