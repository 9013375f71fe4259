import { until } from '../support/wait.ts';

export const planOf = (step) => ({
  tool: 'update_plan',
  args: { plan: [{ step, status: 'in_progress' }] },
});

/** Makes Codex's model take each step when it is given. A step resolves with the time at which it was sent. */
export function puppet(w) {
  const waiting = [];
  w.codexModel.setScript((request) => new Promise((answer) => waiting.push({ request, answer })));
  // A steer may end the request that is open, so the step can wait for one that has `told`.
  return async (step, told = '') => {
    for (;;) {
      const { request, answer } = await until(() => waiting.shift(), 'a request to the model');
      const isReady = request.userTexts.join().includes(told);
      answer(isReady ? step : planOf('Listen'));
      if (isReady) return Date.now();
    }
  };
}
