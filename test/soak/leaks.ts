// What a run may leave behind: processes, worktrees, branches, temporary files and memory.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { leftIn, NOTHING } from '../jobs/race/support.ts';
import { until } from '../support/wait.ts';

/** How much the long-lived bridge may grow between the second quarter of the run and the last. */
const MEMORY_GROWTH = 1.15;
/** What an ended and settled task keeps. */
const LASTING =
  /^(record\.json|events\.jsonl|(answer|task)\.txt|changes\.json|applied\.json|work\.json|base\.json|carriers\.json|diff\.utf16|blobs|cancel)$/;
/**
 * The CLIs' own, which they never remove, and the empty folders of a Codex that was killed in a command.
 * Removing those would fail a command of any other Codex that is just starting.
 */
const AGENTS_TEMP = /^(claude-|codex-bwrap-|\.(git|codex|agents|aws)$)/;

export async function checkProcesses(w) {
  await until(() => w.processes().length === 0, 'every process to end').catch(() =>
    assert.deepEqual(w.processes(), []),
  );
}

export function checkWorktrees(w) {
  assert.deepEqual(leftIn(w), NOTHING);
}

export function checkTemporaryFiles(w) {
  const tasks = join(w.bridgeHome, 'tasks');
  const inTasks = readdirSync(tasks).flatMap((taskId) =>
    readdirSync(join(tasks, taskId)).flatMap((name) =>
      LASTING.test(name) ? [] : `${taskId}/${name}`,
    ),
  );
  const inTemp = readdirSync(w.tmp).filter((name) => !AGENTS_TEMP.test(name));
  const locks = readdirSync(w.path('.git'), { recursive: true }).filter((path) =>
    path.endsWith('.lock'),
  );
  assert.deepEqual([...inTasks, ...inTemp, ...locks], []);
}

export function usageOf({ pid }) {
  const megabytes = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  return { megabytes, openFiles: readdirSync(`/proc/${pid}/fd`).length };
}

/** The median of each figure in the second, third and fourth quarter of the run. */
export function typicalUsage(samples) {
  const typical = (figure) =>
    [1, 2, 3].map((quarter) => {
      const values = samples
        .slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4)
        .map((sample) => sample[figure]);
      return Math.round(values.sort((one, other) => one - other)[values.length >> 1]);
    });
  return { megabytes: typical('megabytes'), openFiles: typical('openFiles') };
}

export function checkFlat({ megabytes, openFiles }) {
  assert.ok(megabytes[2] <= megabytes[0] * MEMORY_GROWTH, `The bridge grew: ${megabytes} MB`);
  assert.ok(openFiles[2] <= openFiles[0] + 3, `The bridge leaks files: ${openFiles}`);
}
