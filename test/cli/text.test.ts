import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkWords } from '../../plugins/codex-capability-bridge/src/cli/check-words.ts';
import { helpFor, MANUALS, overview } from '../../plugins/codex-capability-bridge/src/cli/help.ts';
import { fit, wrap } from '../../plugins/codex-capability-bridge/src/cli/layout.ts';
import { findTaskId } from '../../plugins/codex-capability-bridge/src/cli/task-ids.ts';
import { renderVerdict } from '../../plugins/codex-capability-bridge/src/cli/verdict.ts';
import { clock } from '../../plugins/codex-capability-bridge/src/tools/wording/times.ts';
import { IS_WINDOWS } from '../support/machine.ts';

test('a check is split into words as a shell would split it', () => {
  const lines = [
    [' npm  test ', ['npm', 'test']],
    ['true', ['true']],
    ['["npm","a && b"]', ['npm', 'a && b']],
    ['[ -f a.txt ]', ['[', '-f', 'a.txt', ']']],
    [`pytest -k 'a or (b)' --name="it's *" ''`, ['pytest', '-k', 'a or (b)', "--name=it's *", '']],
    ['make CC=gcc HEAD~1 a.py::t[x]', ['make', 'CC=gcc', 'HEAD~1', 'a.py::t[x]']],
  ];
  for (const [line, words] of lines) assert.deepEqual(checkWords(line), words);
  if (IS_WINDOWS) assert.deepEqual(checkWords('bin\\test'), ['bin\\test']);
  else assert.deepEqual(checkWords('a\\ b \\* "\\"\\$\\d"'), ['a b', '*', '"$\\d']);
});

test('a check that needs a shell is refused', () => {
  const lines = ['a | b', 'a; b', 'a > f', 'a $X', 'a "$X"', 'a `b`', 'a *.js', 'a ~/f', 'CI=1 a'];
  for (const line of [...lines, 'a\nb', 'a {b,c}', 'a # b'])
    assert.throws(() => checkWords(line), /shell syntax/, line);
  assert.throws(() => checkWords('a "b'), /leaves a quote open/);
  assert.throws(() => checkWords('["npm", test]'), /is not JSON/);
});

test('text is fitted by the cells that it takes, and a command is never broken', () => {
  assert.equal(fit('修复登录页面', 8), '修复登…');
  assert.equal(fit('one\n  two', 7), 'one two');
  assert.equal(
    wrap('Stop it with "codex-bridge cancel 1". Or wait.', 20, '> '),
    '> Stop it with\n  "codex-bridge cancel 1".\n  Or wait.',
  );
  assert.deepEqual([7_900, 247_000, 3_847_000].map(clock), ['0:07', '4:07', '1:04:07']);
});

test('every help page fits 80 columns', () => {
  const pages = Object.entries(MANUALS).map(([name, manual]) => helpFor(name, manual));
  const lines = [overview(), ...pages].flatMap((page) => page.split('\n'));
  assert.deepEqual(
    lines.filter(({ length }) => length > 80),
    [],
  );
});

test('an id is a unique prefix, or the latest task', async () => {
  const tasks = [
    { taskId: 'ab1111111111', status: 'completed' },
    { taskId: 'ab2222222222', status: 'running' },
  ];
  const find = (...args) => findTaskId({ call: async () => ({ tasks }) }, ...args);
  assert.equal(await find([]), 'ab1111111111');
  assert.equal(await find([], { prefersRunning: true }), 'ab2222222222');
  assert.equal(await find(['ab2']), 'ab2222222222');
  // An unset variable in a script must not mean the latest task.
  assert.equal(await find(['']), '');
  await assert.rejects(find(['ab']), /could be ab1111111111, ab2222222222/);
  await assert.rejects(find(['b2']), /No task of this project/);
});

test('the verdict names what waits, and gives a person the allowance in local time', () => {
  const resetsAt = new Date(2020, 2, 3, 14, 5).toISOString();
  const outcome = {
    status: 'running',
    taskId: 'ab1111111111',
    allowance: { usedPercent: 91, resetsAt },
    questions: [{ question: 'Which port?', options: ['80', '443'] }],
    steers: [
      { message: 'use tabs', delivered: true },
      { message: 'be brief', delivered: false },
    ],
    next: `Try after ${resetsAt}.`,
  };
  const lines = (isTerminal) =>
    renderVerdict(outcome, { isTerminal, columns: 80, paint: (_, text) => text }).split('\n');
  const waiting = ['Question: Which port? (80 / 443)', 'Not delivered yet: be brief'];
  assert.deepEqual(lines(true), [
    'running: task ab1111111111',
    'Allowance: 91% used, until Mar 3 14:05',
    ...waiting,
    'Next: Try after Mar 3 14:05.',
  ]);
  assert.deepEqual(lines(false), [
    'running: task ab1111111111',
    ...waiting,
    `Next: Try after ${resetsAt}.`,
  ]);
});
