import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIMITS } from '../../plugins/codex-capability-bridge/src/base/limits.ts';
import { shorten } from '../../plugins/codex-capability-bridge/src/tools/shorten.ts';
import { createRandom } from '../support/random.ts';

const files = (count) =>
  Array.from({ length: count }, (_, index) => ({ path: `src/file-${index}.ts`, change: 'added' }));
const FAILED = {
  status: 'failed',
  failure: { kind: 'check_failed', message: 'It failed.' },
  next: 'Fix it.',
};

test('a small result loses only its empty fields', () => {
  const result = shorten(
    { answer: '', warnings: [], changedFiles: [], output: null, status: 'completed' },
    1000,
  );
  assert.equal(JSON.stringify(result), '{"status":"completed","changedFiles":[],"output":null}');
});

test('an answer keeps 20,000 characters and a list 200 entries, and the rest is counted', () => {
  const outcome = {
    answer: `a${'😀'.repeat(15_000)}`,
    output: ['x'.repeat(30_000)],
    changedFiles: files(212),
  };
  const { answer, output, changedFiles, omitted, next } = shorten(outcome, LIMITS.resultChars);
  assert.deepEqual([answer.length, output, changedFiles], [19_999, undefined, files(200)]);
  assert.deepEqual(omitted, { answer: 10_002, output: 30_004, changedFiles: 12 });
  assert.match(next, /get_bridge_task, with detail "answer"/);
});

test("a long list of files does not crowd out a failed check's output", () => {
  const checks = [
    { command: ['npm', 'test'], passed: false, exitCode: 1, output: 'e'.repeat(2000) },
  ];
  const result = shorten({ ...FAILED, changedFiles: files(500), checks }, LIMITS.errorChars);
  assert.deepEqual(
    [result.checks, result.changedFiles, result.omitted],
    [checks, files(100), { changedFiles: 400 }],
  );
});

test('whatever an error holds, it stays under 9,000 characters with its verdict and ids first', () => {
  for (let seed = 1; seed <= 25; seed++) {
    const random = createRandom(seed);
    const text = (sizes = [1, 300, 5000, 60_000]) =>
      random.pick(['x', '\x01', '"', '漢', '😀']).repeat(random.pick(sizes));
    const many = (entry, counts = [1, 30, 300]) => Array(random.pick(counts)).fill(entry);
    const short = () => text([1, 300, 4000]);
    const outcome = {
      answer: text(),
      output: { [text()]: text() },
      model: text(),
      cwd: short(),
      grant: { writablePaths: many(short()), network: false },
      changedFiles: many({ path: short(), change: 'added' }),
      checks: many({ command: many(short(), [1, 20]), output: text() }, [1, 20]),
      findings: many({ title: short(), file: short(), detail: short() }),
      declined: many(short()),
      warnings: many({ code: 'c', message: short() }),
      plan: { args: many(short()) },
      threadId: 'thread',
      taskId: '0123456789ab',
      next: text(),
      failure: { kind: 'crashed', message: text() },
      status: 'failed',
    };
    const result = shorten(outcome, LIMITS.errorChars);
    const json = JSON.stringify(result);
    assert.ok(json.length < 9000, `seed ${seed}: ${json.length}`);
    assert.doesNotMatch(json, /\\ud[89a-f]/, `seed ${seed}: half a character`);
    assert.deepEqual(
      Object.keys(result).slice(0, 5),
      ['status', 'failure', 'next', 'taskId', 'threadId'],
      `seed ${seed}`,
    );
    const listed = (result.changedFiles?.length ?? 0) + (result.omitted?.changedFiles ?? 0);
    assert.equal(listed, outcome.changedFiles.length, `seed ${seed}`);
    assert.notDeepEqual(
      result.changedFiles,
      [],
      `seed ${seed}: an empty list would mean no changes`,
    );
  }
});
