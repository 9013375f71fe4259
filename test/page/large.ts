// A project with much to show, for the tests and the benchmark.
import assert from 'node:assert/strict';
import { join } from 'node:path';

const GENERATE = `for f in 0 1 2 3 4; do seq -f "export const value$f%05g = compute(input, options);" 10000 > big$f.js; done`;

/** Runs a task whose diff has 50,000 lines, and gives its id. */
export async function addLargeDiff(w) {
  w.codexModel.setScript([{ shell: GENERATE }, { say: 'Generated.' }]);
  const bridge = await w.bridge();
  const args = { task: 'Generate', writablePaths: ['.'], isolate: true };
  const { taskId, diffStat } = await bridge.call('delegate_to_codex', args);
  assert.equal(diffStat.added, 50_000);
  return taskId;
}

/** Copies the record of `taskId` until there are `count`. The copies are "Number 1" and so on, each older than the last. */
export function fillWithCopies(w, taskId, count) {
  const record = JSON.parse(w.read(join(w.bridgeHome, 'tasks', taskId, 'record.json')));
  for (let index = 1; index < count; index++) {
    const id = index.toString(16).padStart(12, '0');
    const createdAt = new Date(Date.parse(record.createdAt) - index * 60_000).toISOString();
    const result = { ...record.result, taskId: id, threadId: id, branch: undefined };
    const copy = { ...record, taskId: id, title: `Number ${index}`, createdAt, result };
    const json = JSON.stringify({ ...copy, worktreeId: undefined });
    w.write(join(w.bridgeHome, 'tasks', id, 'record.json'), json);
  }
}
