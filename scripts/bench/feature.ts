// What a caller spends on a feature: two tasks side by side, a reviewed third that needs both, and a branch.
import { withWorld } from '../../test/support/world.ts';
import { expectCompleted, row } from './measure.ts';

const MOST_CALLS = 6;
const RESULT_CHARS = 1500;
const CHECK = ['sh', '-c', 'seq 200; cat first second third'];

function codexScript({ afterTool, userTexts, body }) {
  if (body.text?.format) return { say: JSON.stringify({ summary: 'Fine.', findings: [] }) };
  const [name] = userTexts.at(-1).match(/\w+$/);
  return afterTool ? { say: `The ${name} part is written.` } : { shell: `echo ${name} > ${name}` };
}

export function feature() {
  return withWorld({ codexScript, files: { 'README.md': 'A shop.\n' } }, async (w) => {
    const bridge = await w.bridge();
    const lengths = [];
    async function call(tool, args) {
      const result = await bridge.call(tool, args);
      lengths.push(result.raw.content[0].text.length);
      return result;
    }
    const contract = { writablePaths: ['.'], isolate: true, background: true };
    const send = async (name, more) =>
      (await call('delegate_to_codex', { task: `Write ${name}`, ...contract, ...more })).taskId;
    const from = [await send('first'), await send('second')];
    const taskId = await send('third', { from, checks: [CHECK], review: { by: ['codex'] } });
    expectCompleted(await call('get_bridge_task', { taskId, waitSeconds: 120 }));
    expectCompleted(
      await call('settle_bridge_task', { taskId, action: 'branch', branch: 'feature' }),
    );
    const characters = lengths.reduce((sum, length) => sum + length);
    return [
      row(
        'A feature of three tasks, reviewed, as a branch',
        'calls',
        [lengths.length, MOST_CALLS],
        'the ceiling',
        1,
      ),
      row(
        'All of their results',
        'characters',
        [characters, lengths.length * RESULT_CHARS],
        '1,500 for each',
        1,
      ),
    ];
  });
}
