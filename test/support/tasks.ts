import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './wait.ts';

export const projectNames = (w) => readdirSync(w.project).sort();
export const recordPath = (w, taskId) => join(w.bridgeHome, 'tasks', taskId, 'record.json');
export const recordOf = (w, taskId) => JSON.parse(w.read(recordPath(w, taskId)));

/** Starts a call with a new script for the model. */
export function ask(w, bridge, script, tool, args, options) {
  w.codexModel.setScript(script);
  return bridge.call(tool, args, options);
}

/** One model step that says something and then runs a command, so that the turn goes on. */
export function sayAndRun(text, cmd, args = {}) {
  const content = [{ type: 'output_text', text }];
  const call = JSON.stringify({ cmd, login: false, ...args });
  return {
    items: [
      { type: 'message', id: 'msg_first', role: 'assistant', phase: 'commentary', content },
      {
        type: 'function_call',
        call_id: `call_${Math.random()}`,
        name: 'exec_command',
        arguments: call,
      },
    ],
  };
}

/** A model step that asks to run `shell` outside the sandbox. */
export const escalate = (shell) => ({
  shell,
  args: { sandbox_permissions: 'require_escalated', justification: 'It needs more room.' },
});

/** Scripts `steps`, then a model that never answers. Resolves to that last request once it has come. */
export function hangAfter(w, steps = [], waitMs = 60_000) {
  const index = w.codexModel.requests.length + steps.length;
  w.codexModel.setScript([...steps, { hang: true }]);
  return until(() => w.codexModel.requests[index], 'the model request that hangs', waitMs);
}

/** Says "Half way.", writes `file`, and stays in a command, during which the sandbox's placeholders exist. */
export function stayInCommand(w, file) {
  const command = `echo work > ${file}; setsid sleep 601 & sleep 600`;
  w.codexModel.setScript([
    sayAndRun('Half way.', command, { yield_time_ms: 30_000 }),
    { hang: true },
  ]);
  return until(
    () => w.processes().some(({ command }) => command === 'sleep 600'),
    'the command',
    60_000,
  );
}

export function codexPids(w) {
  return w
    .processes()
    .filter(({ command }) => /^\S*codex (app|mcp)-server/.test(command))
    .map(({ pid }) => pid);
}

/** Fails unless every process of the world but these bridges is gone within 5 s. */
export async function assertNoneLeft(w, ...bridges) {
  const left = () =>
    w.processes().filter(({ pid }) => !bridges.some(({ child }) => child.pid === pid));
  await until(() => left().length === 0, '', 5000).catch(() => assert.deepEqual(left(), []));
}

export async function newestTaskId(bridge) {
  return (await bridge.call('get_bridge_task')).tasks[0].taskId;
}

export const finished = (bridge, { taskId }) =>
  bridge.call('get_bridge_task', { taskId, waitSeconds: 120 });

/** A result has only the end of a passing check's output. */
export const outputOfCheck = (w, { taskId }, index = 0) =>
  recordOf(w, taskId).result.checks[index].output;
