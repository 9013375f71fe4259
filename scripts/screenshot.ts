// npm run screenshot: makes the README's picture of the page, with scripted models.
// With "-- --all FOLDER" it writes every view there instead: light and dark, wide and narrow.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { linkOf, openPage } from '../test/page/browser.ts';
import { REPO_ROOT } from '../test/support/binaries.ts';
import { withWorld } from '../test/support/world.ts';
import { playScenes, WORLD } from './screenshot/scenes.ts';

/** The page polls for news all the time, so the browser cannot tell when it has loaded. */
const LOADING_MS = 1500;
const WIDTHS = { wide: 1280, narrow: 320 };

const { all } = parseArgs({ options: { all: { type: 'string' } } }).values;

await withWorld(WORLD, async (w) => {
  const { context, page, visit, press, confirm, sees, faults } = await openPage(w);

  async function shootAll(name, address) {
    if (address !== undefined) await visit(address);
    await page.waitForTimeout(LOADING_MS);
    // A dialog covers only the screen.
    const fullPage = (await page.getByRole('dialog').count()) === 0;
    for (const [size, width] of Object.entries(WIDTHS)) {
      await page.setViewportSize({ width, height: 560 });
      const overflow = (await page.evaluate(() => document.documentElement.scrollWidth)) - width;
      if (overflow > 0) faults.push(`${name} scrolls sideways by ${overflow} px at ${width} px.`);
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        const path = join(all, `${name}-${size}-${colorScheme}.png`);
        await page.screenshot({ path, fullPage });
      }
    }
  }

  if (all) await shootAll('empty', '');
  const views = await playScenes(w);
  if (all) {
    for (const [name, address] of Object.entries(views)) await shootAll(name, address);
    await visit(views.done);
    await page.getByLabel('Choose README.md').check();
    await press('Apply 1 file');
    await shootAll('question');
    await confirm('Apply');
    await sees('Applied 1 file');
    await shootAll('applied');
    await page.goto('about:blank');
    await page.goto(await linkOf(w, { env: { CODEX_BRIDGE_WAITS: '{"pageLinkMs":1}' } }));
    await sees('expired');
    await shootAll('closed');
  } else {
    await page.setViewportSize({ width: 1400, height: 720 });
    await visit(views.race);
    await page.locator('.file').nth(2).waitFor();
    await page.screenshot({ path: join(REPO_ROOT, 'docs', 'page.png') });
  }
  await context.close();
  if (faults.length > 0) throw new Error(faults.join('\n'));
});
