import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsOnLinux } from '../support/needs.ts';
import { createWorld } from '../support/world.ts';
import { linkOf, openBrowser } from './browser.ts';

const FIRST_SCREEN_MS = 1000;
/** Two frames of a screen at 60 Hz. */
const FRAME_MS = 34;

/** Notes when each selector first matches, from the start of the navigation. */
function noteFirstSights() {
  window.firstSight = {};
  new MutationObserver(() => {
    for (const selector of ['a.row', '.answer', '.file'])
      if (document.querySelector(selector)) window.firstSight[selector] ??= performance.now();
  }).observe(document, { childList: true, subtree: true });
}

async function medianFrameOfScrolling() {
  const frames = [];
  let last = await new Promise(requestAnimationFrame);
  while (frames.length < 90) {
    scrollBy(0, 120);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames.sort((one, other) => one - other)[45];
}

test('much to show', needsOnLinux('chromium'), async (t) => {
  const shell = `for f in 0 1 2 3 4; do seq -f "export const value$f%05g = compute(input, options);" 10000 > big$f.js; done`;
  const w = await createWorld(t, { codexScript: [{ shell }, { say: 'Generated.' }] });
  const bridge = await w.bridge();
  const args = { task: 'Generate', writablePaths: ['.'], isolate: true };
  const { taskId, diffStat } = await bridge.call('delegate_to_codex', args);
  assert.equal(diffStat.added, 50_000);
  const record = JSON.parse(w.read(join(w.bridgeHome, 'tasks', taskId, 'record.json')));
  for (let index = 1; index < 5000; index++) {
    const id = index.toString(16).padStart(12, '0');
    const createdAt = new Date(Date.parse(record.createdAt) - index * 60_000).toISOString();
    const result = { ...record.result, taskId: id, threadId: id, branch: undefined };
    const copy = { ...record, taskId: id, title: `Number ${index}`, createdAt, result };
    const json = JSON.stringify({ ...copy, worktreeId: undefined });
    w.write(join(w.bridgeHome, 'tasks', id, 'record.json'), json);
  }
  const { context, page, faults } = await openBrowser(w);
  await context.addInitScript(noteFirstSights);

  async function firstSightOf(t, selector) {
    await page.locator(selector).first().waitFor();
    const ms = Math.round(await page.evaluate((key) => window.firstSight[key], selector));
    t.diagnostic(`${selector} showed after ${ms} ms`);
    return ms;
  }
  async function assertScrollsTo(t, lastText) {
    const frame = await page.evaluate(medianFrameOfScrolling);
    t.diagnostic(`The median frame took ${Math.round(frame)} ms`);
    await page.keyboard.press('End');
    await page.getByText(lastText).waitFor();
    assert.ok((await page.locator('*').count()) < 4000);
    assert.ok(frame <= FRAME_MS, `${frame} ms`);
  }

  await t.test('5,000 tasks', async (t) => {
    await page.goto(await linkOf(w));
    const ms = await firstSightOf(t, 'a.row');
    await page.getByRole('button', { name: 'All 5,000' }).waitFor();
    await assertScrollsTo(t, 'Number 4999');
    await page.getByLabel('Search tasks').fill('number 4321');
    await page.getByRole('link', { name: /Number 4321/ }).waitFor();
    assert.ok(ms <= FIRST_SCREEN_MS, `${ms} ms`);
  });

  await t.test('a diff of 50,000 lines', async (t) => {
    await page.goto(`${new URL(page.url()).origin}/#/task/${taskId}`);
    await page.locator('.file').first().waitFor();
    await page.reload();
    const ms = await firstSightOf(t, '.answer');
    await firstSightOf(t, '.file');
    await page.getByText('value000001 ').waitFor();
    await assertScrollsTo(t, 'value410000 ');
    assert.ok(ms <= FIRST_SCREEN_MS, `${ms} ms`);
  });

  assert.deepEqual(faults, []);
  await context.close();
});
