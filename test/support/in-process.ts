// The whole pipeline in this process, with an agent that is a function. It starts no CLI.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { AGENTS } from '../../plugins/codex-capability-bridge/src/agents/registry.ts';
import { dispatch } from '../../plugins/codex-capability-bridge/src/tools/dispatch.ts';
import { createBareWorld, createWorld } from './world.ts';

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
        else {
          emit({ type: 'busy', id: 'turn', from: Date.now() - 20 });
          await turn({ ...supervisor, emit, terms });
        }
      },
      steer() {},
      close: async () => {},
    }),
  };
}

/** Tests that use this take over the process's environment, so they cannot run side by side. */
export async function inProcess(t, options = {}) {
  // Named checks then run with no sandbox, which would need Codex.
  const config = { unsandboxed: true, allowUnenforcedDenials: true, ...options.config };
  return takeOver(t, await createBareWorld(t, { ...options, config }));
}

function takeOver(t, w) {
  const { env } = process;
  const { HOME } = env;
  const { codex } = AGENTS;
  const turns = [];
  const inputs = [];
  // `homedir` reads the real variable, and would lead to the machine's own home.
  env.HOME = w.home;
  w.env.CLAUDE_CONFIG_DIR ??= join(w.home, '.claude');
  process.env = w.env;
  AGENTS.codex = scriptedAgent(turns, inputs);
  t.after(() => {
    process.env = Object.assign(env, { HOME });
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

/** A step in which the agent only thinks, and the user does `act` in the task's folder. */
export const meanwhile = (act) => ({ meanwhile: act });

/** Long enough for the disk's clock to tick, and for the bridge to look. A stall of this process uses up only one tick. */
async function pause() {
  for (let tick = 0; tick < 15; tick++) await sleep(10);
}

/** Any other step is a shell line, whose exit code does not count, or a function of the working folder. */
const playing = (steps) => async (turn) => {
  const { cwd } = turn.terms.access;
  let id = 'turn';
  for (let step = steps.shift(); step && !step.say; step = steps.shift()) {
    if (typeof step === 'string') await shell(`${step}\ntrue`)(turn);
    else if (!step.meanwhile) await step(cwd);
    else {
      turn.emit({ type: 'busy', id, to: Date.now() });
      await pause();
      await step.meanwhile(cwd);
      await pause();
      id += '+';
      turn.emit({ type: 'busy', id, from: Date.now() - 20 });
      await pause();
    }
  }
  turn.emit(say('done'));
};

/** As `open`, with the in-process agent. The settings are the defaults, and checks run in the real sandbox. */
export async function openInProcess(t, options) {
  return connectInProcess(t, await createWorld(t, options));
}

/** The same for a world that exists. */
export function connectInProcess(t, world) {
  const { w, call, delegate, turns, inputs } = takeOver(t, world);
  return {
    w,
    b: { call },
    turns,
    inputs,
    delegate(steps, args) {
      // A step `{ say }` ends a turn, and the rest is for the repair rounds.
      turns.splice(0, turns.length, ...Array(4).fill(playing([steps].flat())));
      return delegate([], args);
    },
    settle: ({ taskId }, action) => call('settle_bridge_task', { taskId, action }),
  };
}
