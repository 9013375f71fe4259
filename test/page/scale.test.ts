// How long these take is for the benchmark's group "page".
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsOnLinux } from '../support/needs.ts';
import { createWorld } from '../support/world.ts';
import { openPage } from './browser.ts';
import { addLargeDiff, fillWithCopies } from './large.ts';

test('of much, only what is near the screen is drawn', needsOnLinux('chromium'), async (t) => {
  const w = await createWorld(t);
  const taskId = await addLargeDiff(w);
  fillWithCopies(w, taskId, 5000);
  const { context, page, faults, visit, sees } = await openPage(w);

  async function assertScrolls(firstText, lastText) {
    await sees(firstText);
    assert.equal(await page.getByText(lastText).count(), 0);
    await page.keyboard.press('End');
    await sees(lastText);
    await page.getByText(firstText).waitFor({ state: 'detached' });
    assert.ok((await page.locator('*').count()) < 4000);
  }

  await t.test('5,000 tasks', async () => {
    await page.getByRole('button', { name: 'All 5,000' }).waitFor();
    await assertScrolls('Generate', 'Number 4999');
    await page.getByLabel('Search tasks').fill('number 4321');
    await page.getByRole('link', { name: /Number 4321/ }).waitFor();
  });

  await t.test('a diff of 50,000 lines', async () => {
    await visit(`task/${taskId}`);
    await assertScrolls('value000001 ', 'value410000 ');
  });

  assert.deepEqual(faults, []);
  await context.close();
});
