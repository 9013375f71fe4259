import { createWorld } from './world.ts';

export const sh = (line) => ['sh', '-c', line];

/** A bridge with short forms of its calls. A step that is a string is a shell line, and a function gives its step. */
export async function connect(w, options) {
  const b = await w.bridge(options);
  const play = (steps) => {
    const left = [steps].flat();
    w.codexModel.setScript((request) => {
      const step = left.shift() ?? { say: 'done' };
      return typeof step === 'string'
        ? { shell: step }
        : typeof step === 'function'
          ? step(request)
          : step;
    });
  };
  const start = (steps, args) => {
    play(steps);
    return b.start(args?.threadId ? 'continue_codex_task' : 'delegate_to_codex', {
      task: 'Work.',
      ...args,
    });
  };
  return {
    b,
    start,
    delegate: (steps, args) => start(steps, args).result,
    settle: ({ taskId }, action) => b.call('settle_bridge_task', { taskId, action }),
    /** What the model was told about its last step. */
    lastOutput: () => w.codexModel.requests.at(-1).toolOutputs.at(-1),
  };
}

export async function open(t, options) {
  const w = await createWorld(t, options);
  return { w, ...(await connect(w)) };
}
