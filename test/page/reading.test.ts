// What a person reads before settling is true, and stays so.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { makePng } from '../support/codex-model.ts';
import { needsOnLinux } from '../support/needs.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { openPage } from './browser.ts';

const ANSWER = [
  '## 完成',
  'I fixed **`sum()`** in src/**/*.c and test/**/*.c, as [this](https://example.invalid) says:',
  '````md',
  '```',
  '# **no heading**',
  '````',
  '| a | b |',
].join('\n');
const TIDY = [
  "mv 'old name.txt' '新 名.txt'",
  'chmod +x run.sh',
  'echo x >> 图.png',
  String.raw`printf '\033[31merror\033[0m: gh\033[1mp_%s\n' ${'a1B2'.repeat(9)}`,
  'false',
].join('; ');

test('reading a task', needsOnLinux('chromium'), async (t) => {
  const files = { 'old name.txt': 'one\ntwo\n', 'run.sh': 'true\n', '图.png': makePng() };
  const w = await createWorld(t, { name: '账本 app', files });
  const bridge = await w.bridge();
  const { context, page, faults, visit, press, confirm, sees } = await openPage(w);
  const textsOf = (selector) => page.locator(selector).allTextContents();
  const shows = (selector, texts) =>
    until(async () => isDeepStrictEqual(await textsOf(selector), texts), `${selector}: ${texts}`);
  function run(shell, args, say = 'Done.') {
    w.codexModel.setScript([{ shell }, { say }]);
    const tool = args.threadId ? 'continue_codex_task' : 'delegate_to_codex';
    return bridge.call(tool, { task: 'Tidy', ...args });
  }
  const first = await run(TIDY, { writablePaths: ['.'], isolate: true }, ANSWER);
  await visit(`task/${first.taskId}`);

  await t.test("an answer's code is set apart, and no character is lost", async () => {
    await shows('.answer', [`${ANSWER}\n`]);
    assert.deepEqual(await textsOf('.answer strong'), ['`sum()`']);
    assert.deepEqual(await textsOf('.answer .code-line'), ['```\n', '# **no heading**\n']);
    assert.deepEqual(await textsOf('.answer a'), []);
  });

  await t.test("a command's colours are dropped before it is masked", () =>
    shows('.activity pre', ['error: gh_[REDACTED]']),
  );

  await t.test('a move, a mode and a binary file are named', async () => {
    await shows('.file details:not([open]) .move', [
      'moved to 新 名.txt',
      'moved from old name.txt',
    ]);
    assert.deepEqual(await textsOf('.line.note'), ['Now executable', 'Not a text file']);
  });

  await t.test("a later turn's work joins the diff that is open", async () => {
    await run('echo more > later.txt', { threadId: first.threadId });
    await sees('later.txt', '.diff');
    await sees('Changes of all turns');
  });

  await t.test('what is applied is marked and can be undone, after a reload too', async () => {
    await page.getByLabel('Choose later.txt').check();
    await shows('.changes-bar .buttons button', ['Apply 1 file']);
    await shows('header button', ['Discard', 'Make a branch…', 'Apply']);
    await press('Apply 1 file');
    await confirm('Apply');
    await sees('Applied 1 file');
    await page.reload();
    await shows('.file summary:has(.badge.good) .path', ['later.txt']);
    await shows('header button', ['Undo', 'Discard', 'Make a branch…', 'Apply']);
    await press('Discard');
    await confirm('Discard');
    await sees('Discarded the work');
    await press('Undo');
    await confirm('Undo');
    await sees('Undid 1 file');
    assert.ok(!w.exists('later.txt'));
  });

  await t.test('work in place offers what can be done, and drops spent advice', async () => {
    const args = { writablePaths: ['.'], checks: [['false']], repairRounds: 0 };
    await visit(`task/${(await run('echo a > a.txt; echo b > b.txt', args)).taskId}`);
    await sees('“Undo”', '.notice.bad');
    await page.getByLabel('Choose a.txt').check();
    await shows('.changes-bar .buttons button', ['Undo 1 file']);
    await press('Undo 1 file');
    await confirm('Undo');
    await shows('.file summary:has(.badge.plain) .path', ['a.txt']);
    await shows('.changes-bar .buttons button', []);
    await page.getByLabel('Choose a.txt').check();
    await shows('.changes-bar .buttons button', ['Apply 1 file']);
    await press('Undo');
    await confirm('Undo');
    await shows('header button', ['Apply']);
    assert.doesNotMatch(await page.locator('.notice.bad').innerText(), /“Undo”/);
  });

  await t.test('a changed config.json takes effect on an open page', async () => {
    const config = (text) => w.write(join(w.bridgeHome, 'config.json'), text);
    await visit('');
    config('{bad');
    await sees('is not valid JSON');
    config('{}');
    await sees('Tidy', '.rows');
  });

  assert.deepEqual(faults, []);
  await context.close();
});
