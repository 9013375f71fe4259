import { sh } from '../../support/calls.ts';
import { inProcess, shell } from '../../support/in-process.ts';

export const files = {
  'log.md': 'Start\n',
  'src/main.js': 'main\n',
  'test/a.test.sh': 'grep -q main src/main.js\n',
  '.gitignore': '*.out\n',
};
export const checks = {
  one: sh('test $(ls src | grep -c only) -le 1'),
  needsMine: sh('test -f mine.txt'),
  suite: sh('sh test/a.test.sh'),
};

export async function openStacks(t, options) {
  const opened = await inProcess(t, { files, config: { checks }, ...options });
  const { call, delegate } = opened;
  return {
    ...opened,
    run: (line, args) => delegate([shell(line)], { writablePaths: ['.'], isolate: true, ...args }),
    settle: (task, action, more) => {
      const named = Array.isArray(task) ? { taskIds: idsOf(...task) } : { taskId: task.taskId };
      return call('settle_bridge_task', { ...named, action, ...more });
    },
    stateOf: async ({ taskId }) => (await call('get_bridge_task', { taskId })).settled,
  };
}

export const idsOf = (...tasks) => tasks.map(({ taskId }) => taskId);
