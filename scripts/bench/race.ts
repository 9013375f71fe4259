import { withWorld } from '../../test/support/world.ts';
import { expectCompleted, interleave, row, timed } from './measure.ts';

const ROUNDS = 5;
const TURN_MS = 5000;
const FILES = Object.fromEntries(
  Array.from({ length: 200 }, (_, index) => [`src/${index % 10}/${index}.txt`, `${index}\n`]),
);
const CONTRACT = {
  task: 'Fix it.',
  writablePaths: ['.'],
  checks: [['sh', '-c', 'test "$(cat src/0/0.txt)" = fixed']],
};

const codexScript = ({ afterTool }) =>
  afterTool ? { say: 'done' } : { shell: 'echo fixed > src/0/0.txt', delayMs: TURN_MS };

export function race() {
  return withWorld({ files: FILES, codexScript }, async (w) => {
    const bridge = await w.bridge();
    const sampler = (tool, options) => () =>
      timed(async () => expectCompleted(await bridge.call(tool, { ...CONTRACT, ...options })));
    const both = await interleave(
      ROUNDS,
      sampler('race_bridge_task'),
      sampler('delegate_to_codex', { isolate: true }),
    );
    return [row('A race of two, with turns of 5 s', 'ms', both, 'one isolated task', 1.25)];
  });
}
