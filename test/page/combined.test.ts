// Branches, sums and stacks land only as the page has shown them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shell } from '../support/in-process.ts';
import { needsOnLinux } from '../support/needs.ts';
import { idsOf, openStacks } from '../work/stacks/support.ts';
import { openPage } from './browser.ts';

const CHANGED = 'The work has changed since it was shown';

test('work that lands with other work', needsOnLinux('chromium'), async (t) => {
  const { w, run, delegate, settle } = await openStacks(t);
  const { context, page, faults, visit, press, confirm, callEnds, sees } = await openPage(w);
  const followUp = ({ threadId }, line) => delegate([shell(line)], { threadId });
  async function show({ taskId }, text) {
    await visit(`task/${taskId}`);
    await sees(taskId, 'header');
    await sees(text, '.diff');
  }
  async function answer(button, report) {
    await confirm(button);
    await callEnds();
    await sees(report, '.report');
  }

  await t.test('a change behind a dialog is refused, in a ticked task too', async () => {
    const other = await run('echo o > other', { label: 'Other' });
    const own = await run('echo shown > own');
    await show(own, 'shown');
    await press('Make a branch…');
    await page.getByLabel('Name').fill('feature');
    await followUp(own, 'echo second > own');
    await answer('Make the branch', CHANGED);
    assert.equal(w.git('branch', '--list', 'feature'), '');

    for (const [task, path] of [
      [other, 'other'],
      [own, 'own'],
    ]) {
      await page.reload();
      await sees('second', '.diff');
      await press('Apply with…');
      await page.getByLabel(/Other|Work\./).check();
      await followUp(task, `echo unseen > ${path}`);
      await answer('Apply', CHANGED);
      assert.equal(w.git('status', '--short'), '');
    }
  });

  await t.test('a part of a sum is in the folder, and Undo takes the sum back', async () => {
    const both = [await run('echo a > a.txt'), await run('echo b > b.txt')];
    await settle(both, 'apply');
    await show(both[0], 'a.txt');
    assert.equal(await page.locator('header .badge').innerText(), 'applied');
    assert.deepEqual(await page.locator('header button').allInnerTexts(), ['Undo']);
    await press('Undo');
    await sees('2 files (2 deleted), +0 -2', 'dialog');
    await answer('Undo', 'Undid 2 files');
    assert.equal(w.git('status', '--short'), '');
  });

  await t.test("a stack's dialogs count its base, and say that it failed", async () => {
    const base = await run('seq 5 > big; rm log.md', { checkIds: ['needsMine'], label: 'base' });
    await show(await run('echo 1 > top', { from: idsOf(base), checkIds: ['suite'] }), 'top');
    await press('Apply');
    await sees(/^3 files \(1 deleted\), .* checks FAILED .* in “base”$/, 'dialog');
    await answer('Apply', 'Applied 3 files');
    await sees('An undo also takes back', '.diff');
    await press('Undo');
    await sees('3 files (2 deleted)', 'dialog');
    await answer('Undo', 'Undid 3 files');
  });

  await t.test('a mode and an unseen character are changes to look at', async () => {
    const task = await run(String.raw`chmod 600 log.md; printf 'ma\342\200\213in\n' > src/main.js`);
    await show(task, 'ma‹U+200B›in');
    await sees(/^Mode 600 \(was \d+\)$/, '.file:has-text("log.md")');
    await page.getByLabel('Choose log.md').check();
    await press('Apply 1 file');
    await sees('1 file, +0 -0', 'dialog');
    await answer('Apply', 'Applied 1 file');
  });
  assert.deepEqual(faults, []);
  await context.close();
});
