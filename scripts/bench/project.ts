// The repositories, the scripted edit and the yardstick that the groups share.
import { setTimeout as sleep } from 'node:timers/promises';
import { CODEX } from '../../test/support/binaries.ts';
import { expectCompleted } from './measure.ts';

export const EDITED = '0/0/0.txt';

export async function commitFiles(w, count) {
  for (let index = 0; index < count; index++)
    w.write(`${index % 50}/${index % 1000}/${index}.txt`, `${index}\n`);
  // Git rereads each file that is as new as its index, which a real checkout is not.
  await sleep(1100);
  w.git('add', '--all');
  w.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Files');
}

let edits = 0;

/** Answers at once. For a task that says "edit", it first rewrites one file by shell. */
export function codexScript({ afterTool, userTexts }) {
  const isEdit = !afterTool && userTexts.at(-1).endsWith('edit');
  return isEdit ? { shell: `echo edit ${++edits} > ${EDITED}` } : { say: 'done' };
}

export function expectDone({ code, stdout, stderr }) {
  if (code !== 0 || !stdout.includes('done')) throw new Error(`The yardstick failed: ${stderr}`);
}

/** `codex exec`, through the launcher that npm installs. */
export async function exec(w, task, options) {
  const sandbox = task === 'edit' ? 'workspace-write' : 'read-only';
  const args = [CODEX.new.launcher, 'exec', '-s', sandbox, task];
  expectDone(await w.run(process.execPath, args, options));
}

export async function delegate(bridge, task, options) {
  const writablePaths = task === 'edit' ? ['.'] : [];
  const result = await bridge.call('delegate_to_codex', { task, writablePaths, ...options });
  if (expectCompleted(result).changedFiles.length !== writablePaths.length)
    throw new Error('The edit was not measured.');
  return result;
}
