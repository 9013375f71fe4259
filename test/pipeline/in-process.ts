// The whole pipeline in this process, with an agent that is a function. It starts no CLI.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { AGENTS } from '../../plugins/codex-capability-bridge/src/agents/registry.ts';
import { dispatch } from '../../plugins/codex-capability-bridge/src/tools/dispatch.ts';
import { createBareWorld } from '../support/world.ts';

export const say = (text, role = 'answer') => ({ type: 'message', text, role });

/** A turn that runs a shell line in the task's folder, and fails if that does. */
export const shell =
  (line) =>
  ({ terms }) =>
    promisify(execFile)('/bin/sh', ['-c', line], { cwd: terms.access.cwd, env: process.env });

/** Each turn plays the next of `turns`: a list of events, or a function of the turn. */
function scriptedAgent(turns, inputs) {
  return {
    ...AGENTS.codex,
    describe: async () => ({
      command: { file: 'scripted', args: [] },
      transport: 'none',
      warnings: [],
    }),
    open: (terms, supervisor) => ({
      keepsProcess: false,
      async turn(input, emit) {
        await supervisor.ready;
        inputs.push(input);
        emit({
          type: 'session',
          threadId: terms.threadId ?? `thread-${terms.taskId}`,
          model: 'scripted',
        });
        const turn = turns.shift() ?? [say('done')];
        if (Array.isArray(turn)) turn.forEach(emit);
        else await turn({ ...supervisor, emit, terms });
      },
      steer() {},
      close: async () => {},
    }),
  };
}

/** Tests that use this take over the process's environment, so they cannot run side by side. */
export async function inProcess(t, options = {}) {
  // Named checks then run with no sandbox, which would need Codex.
  const w = await createBareWorld(t, {
    ...options,
    config: { unsandboxed: true, allowUnenforcedDenials: true, ...options.config },
  });
  const { env } = process;
  const { codex } = AGENTS;
  const turns = [];
  const inputs = [];
  // `homedir` does not see this object, and would lead to the machine's own Claude Code.
  w.env.CLAUDE_CONFIG_DIR ??= join(w.home, '.claude');
  process.env = w.env;
  AGENTS.codex = scriptedAgent(turns, inputs);
  t.after(() => {
    process.env = env;
    AGENTS.codex = codex;
  });

  async function call(tool, args = {}, { voice, ...more } = {}) {
    const host = {
      signal: new AbortController().signal,
      meta: {},
      roots: async () => [],
      progress() {},
      ...more,
    };
    return (await dispatch(tool, args, { '--project-dir': w.project }, host, voice)).outcome;
  }
  function delegate(script, args = {}, host = {}) {
    turns.push(...script);
    const tool = args.threadId ? 'continue_codex_task' : 'delegate_to_codex';
    return call(tool, { task: 'Work.', ...args }, host);
  }
  return { w, call, delegate, inputs, turns };
}
