// Stacks, sums and reviews, as a person has them in a terminal.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { asks } from '../agents/codex/helpers.ts';
import { SERVER } from '../support/binaries.ts';
import { shell } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { needsOnLinux } from '../support/needs.ts';
import { openTerminal } from '../support/tmux.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { idsOf, openStacks } from '../work/stacks/support.ts';

const TMUX = needsOnLinux('tmux');
const json = async (w, ...args) => JSON.parse((await w.cli([...args, '--json'])).stdout);
const open = (w, ...args) => openTerminal(w, [process.execPath, SERVER, ...args]);
const short = ({ taskId }) => taskId.slice(0, 6);

test('the prompt says all that lands, and a yes is for that alone', TMUX, async (t) => {
  const { w, run, delegate } = await openStacks(t);
  const base = await run('echo b > base');
  const other = await run('echo o > other', { label: 'other' });
  const first = { from: idsOf(base), checkIds: ['needsMine'], label: 'first' };
  const { threadId } = await run('seq 5 > one; rm log.md', first);
  await delegate([shell('echo 2 > two')], { threadId, checks: [], label: 'second' });

  const apply = open(w, 'apply');
  await apply.shows(
    /4 files \(1 deleted\), \+7 -1, including the work of 1 other task, checks FAILED .* in “first”\s+Do you/,
  );
  await delegate([shell('echo unseen > two')], { threadId });
  await apply.enter('y');
  await apply.shows('The work has changed since it was shown');

  const together = open(w, 'apply', '--with', short(other));
  await together.shows(/with “other”: 1 file, \+1 -0, no checks\s+Do you/);
  await delegate([shell('echo unseen > other')], { threadId: other.threadId });
  await together.enter('y');
  await together.shows('The work has changed since it was shown');
  assert.equal(w.git('status', '--short'), '');
});

test('--from, --with and branch take the starts of ids', TMUX, async (t) => {
  const w = await createWorld(t, { files: { 'a.txt': 'a\n' } });
  const run = (line, ...flags) => {
    w.codexModel.setScript([{ shell: line }, { say: 'Done.' }]);
    return json(w, 'run', 'Go', '--write', '.', ...flags);
  };
  const base = await run('echo b > base', '--isolate');
  const other = await run('echo o > other', '--isolate');
  const top = await run('cp base top', '--from', short(base));

  const list = await open(w, 'tasks').shows('STANDS ON');
  assert.match(list, new RegExp(`^${short(top)} +to apply .* ${short(base)} +codex`, 'm'));
  for (const command of ['show', 'watch']) {
    const { stderr } = await w.cli([command, short(top)]);
    assert.match(stderr, new RegExp(`^Stands on: ${base.taskId}$`, 'm'));
  }

  await w.cli(['branch', short(top), 'all', '--with', short(other), '-m', 'All three']);
  assert.equal(w.git('show', '--format=%s', '--name-only', 'all'), 'All three\n\nbase\nother\ntop');
  assert.equal((await w.cli(['branch', short(top)])).code, 2);
  await w.cli(['apply', short(top), '--with', short(other)]);
  assert.equal(w.git('status', '--short'), '?? base\n?? other\n?? top');
  await w.cli(['undo', short(top), '--with', short(other)]);
  assert.equal(w.git('status', '--short'), '');
});

test('the flags of a review count, and watch shows its rounds', POSIX, async (t) => {
  const w = await createWorld(t, { files: { 'a.txt': 'a\n' } });
  const finding = { severity: 'low', title: 'Too short', file: 'b.txt', line: 1, detail: 'Why.' };
  const finds = (...findings) => ({ say: JSON.stringify({ summary: 'Seen.', findings }) });
  const writes = (text) => [{ shell: `echo ${text} > b.txt` }, { say: 'Done.' }];
  w.codexModel.setScript([...writes('b'), finds(finding), ...writes('longer'), finds()]);
  const flags = ['--review-by', 'codex', '--review-rounds', '1', '--fail-on', 'low'];
  const { taskId, review } = await json(w, 'run', 'Go', '--write', '.', '--review', ...flags);
  assert.deepEqual(review, { verdict: 'clean', rounds: 1 });
  assert.match(
    (await w.cli(['watch', taskId])).stderr,
    /F1 open: Too short.*Review round 1.*Review: clean, after 1 of at most 1 round.*F1 fixed/s,
  );
  assert.equal((await w.cli(['run', 'Go', '--review', '--no-review'])).code, 2);

  w.codexModel.setScript([finds(finding)]);
  w.claudeModel.setScript([
    { call: 'StructuredOutput', input: { summary: 'Seen.', findings: [finding] } },
  ]);
  const { stdout } = await w.cli(['review', '--by', 'codex', '--by', 'claude']);
  assert.match(stdout, /\[low\] Too short \(b\.txt:1\), from both/);
});

test('steer --question answers that question alone', POSIX, async (t) => {
  const w = await createWorld(t, { codexHome: { model: null } });
  const steps = [asks('Which port?', ['80']), asks('Which host?', ['a'])];
  w.codexModel.setScript(() => steps.shift() ?? { shell: 'true', delayMs: 200 });
  await w.cli(['run', 'Go', '--background']);
  const unanswered = async () => (await json(w, 'show')).questions ?? [];
  await until(async () => (await unanswered()).length === 2, 'both questions');
  const [port, host] = await unanswered();
  assert.equal((await w.cli(['steer', 'example', '--question', host.id])).code, 0);
  assert.deepEqual(await unanswered(), [port]);
  await w.cli(['cancel']);
});
