import { CODEX } from '../../test/support/binaries.ts';
import { withWorld } from '../../test/support/world.ts';
import { expectCompleted, interleave, row, timed } from './measure.ts';

const ROUNDS = 40;
const FILES = Object.fromEntries(
  Array.from({ length: 200 }, (_, index) => [`src/${index % 10}/${index}.txt`, `${index}\n`]),
);

let edits = 0;
/** Answers at once. For a task that says "edit", it first rewrites one file by shell. */
function codexScript({ afterTool, userTexts }) {
  return !afterTool && userTexts.at(-1).endsWith('edit')
    ? { shell: `echo edit ${++edits} > src/0/0.txt` }
    : { say: 'done' };
}

function succeeded({ code, stdout, stderr }) {
  if (code !== 0 || !stdout.includes('done')) throw new Error(`The yardstick failed: ${stderr}`);
}

export function tasks() {
  return withWorld({ files: FILES, codexScript, claudeScript: () => 'done' }, async (w) => {
    const bridge = await w.bridge({ args: ['--agents', 'codex,claude'] });
    const call = async (tool, args) => expectCompleted(await bridge.call(tool, args));
    const exec = (sandbox, task) => () =>
      timed(() =>
        w.run(process.execPath, [CODEX.new.launcher, 'exec', '-s', sandbox, task]).then(succeeded),
      );
    const read = () => timed(() => call('delegate_to_codex', { task: 'answer' }));
    const firstRead = async () => {
      const fresh = await w.bridge();
      const ms = await timed(async () =>
        expectCompleted(await fresh.call('delegate_to_codex', { task: 'answer' })),
      );
      await fresh.close();
      return ms;
    };
    const edit = async (options) => {
      const result = await call('delegate_to_codex', {
        task: 'edit',
        writablePaths: ['.'],
        ...options,
      });
      if (result.changedFiles.length !== 1) throw new Error('The edit was not measured.');
      return result;
    };
    const write = () => timed(edit);
    const background = () =>
      timed(async () => {
        const { taskId } = await bridge.call('delegate_to_codex', {
          task: 'answer',
          background: true,
        });
        await call('get_bridge_task', { taskId, waitSeconds: 60 });
      });
    const isolated = () =>
      timed(async () =>
        call('settle_bridge_task', {
          taskId: (await edit({ isolate: true })).taskId,
          action: 'apply',
        }),
      );
    const claude = () => timed(() => call('delegate_to_claude', { task: 'answer' }));
    const bareClaude = () => timed(() => w.claude(['-p', 'answer']).then(succeeded));
    return [
      row(
        'A read-only task',
        'ms',
        await interleave(ROUNDS, read, exec('read-only', 'answer')),
        '`codex exec` from npm',
        1,
      ),
      row(
        'A write task, changes measured',
        'ms',
        await interleave(ROUNDS, write, exec('workspace-write', 'edit')),
        'the same',
        1.2,
      ),
      row(
        'A Claude task',
        'ms',
        await interleave(ROUNDS, claude, bareClaude),
        'bare `claude -p`',
        1.2,
      ),
      row("A bridge's first task", 'ms', await interleave(10, firstRead, read), 'a later one'),
      row(
        '`background`, until fetched',
        'ms',
        await interleave(10, background, read),
        'the foreground',
      ),
      row(
        '`isolate` and `apply`, 200 files',
        'ms',
        await interleave(10, isolated, write),
        'in place',
      ),
    ];
  });
}
