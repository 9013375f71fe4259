// The page, in the chromium on PATH, and `codex-bridge watch` beside it.
import { setTimeout as sleep } from 'node:timers/promises';
import { linkOf, openBrowser, openPage } from '../../test/page/browser.ts';
import { addLargeDiff, fillWithCopies } from '../../test/page/large.ts';
import { planOf, puppet } from '../../test/page/puppet.ts';
import { until } from '../../test/support/wait.ts';
import { withWorld } from '../../test/support/world.ts';
import { interleave, median, row } from './measure.ts';

const FIRST_SCREEN_MS = 1000;
/** Two frames of a screen at 60 Hz. */
const FRAME_MS = 34;
const EVENT_MS = 250;
/** Long enough for a page to finish what it does after its first screen. */
const REST_MS = 1500;

const underCeiling = (measure, ms, ceiling) => row(measure, 'ms', [ms, ceiling], 'the ceiling', 1);

/** In the browser: notes when a frame with each selector was first drawn, from the start of the navigation. */
function noteFirstSights(selectors) {
  window.firstSight = {};
  const note = (selector) => {
    window.firstSight[selector] ??= performance.now();
  };
  new MutationObserver(() => {
    for (const selector of selectors.filter((each) => document.querySelector(each)))
      requestAnimationFrame(() => setTimeout(note, 0, selector));
  }).observe(document, { childList: true, subtree: true });
}

/** In the browser. */
async function framesOfScrolling() {
  const frames = [];
  let last = await new Promise(requestAnimationFrame);
  while (frames.length < 90) {
    scrollBy(0, 120);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}

function muchToShow() {
  return withWorld({}, async (w) => {
    const taskId = await addLargeDiff(w);
    fillWithCopies(w, taskId, 5000);
    const { context, page } = await openBrowser(w);
    await context.addInitScript(noteFirstSights, ['a.row', '.line.added']);

    async function firstSightOf(selector) {
      const sight = await page.waitForFunction((key) => window.firstSight[key], selector);
      await sleep(REST_MS);
      return sight.jsonValue();
    }
    const scrollingFrame = async () => median(await page.evaluate(framesOfScrolling));

    // Each sample has a new server, which has read no record yet.
    const [list] = await interleave(5, async () => {
      await page.goto(await linkOf(w));
      return firstSightOf('a.row');
    });
    const listFrame = await scrollingFrame();
    await page.goto(new URL(`#/task/${taskId}`, page.url()).href);
    await firstSightOf('.line.added');
    const [diff] = await interleave(5, async () => {
      await page.reload();
      return firstSightOf('.line.added');
    });
    const diffFrame = await scrollingFrame();
    await context.close();
    return [
      underCeiling("The page's first screen, 5,000 tasks", list, FIRST_SCREEN_MS),
      underCeiling('A frame while scrolling them', listFrame, FRAME_MS),
      underCeiling("The page's first screen, a 50,000-line diff", diff, FIRST_SCREEN_MS),
      underCeiling('A frame while scrolling it', diffFrame, FRAME_MS),
    ];
  });
}

/** In the browser: notes when each step of the plan was first shown. */
function noteSteps() {
  window.shownAt = {};
  new MutationObserver(() => {
    window.shownAt[document.querySelector('.plan li')?.lastChild.data] ??= Date.now();
  }).observe(document.body, { childList: true, subtree: true });
}

/** The time runs from the model's reply, so it includes what Codex takes to pass that on. */
function liveEvents() {
  return withWorld({}, async (w) => {
    const play = puppet(w);
    const bridge = await w.bridge();
    const { taskId } = await bridge.call('delegate_to_codex', { task: 'go', background: true });
    let steps = 0;

    async function delayUntil(shownAt) {
      const [ms] = await interleave(15, async () => {
        const step = `Step ${++steps}.`;
        // Uneven pauses keep the steps from falling in time with a poll.
        await sleep(100 + ((steps * 37) % 100));
        const playedAt = await play(planOf(step));
        return (await shownAt(step)) - playedAt;
      });
      return ms;
    }

    const { context, page, visit, sees } = await openPage(w);
    await visit(`task/${taskId}`);
    await page.evaluate(noteSteps);
    const toPage = await delayUntil(async (step) => {
      await sees(step, '.plan');
      return page.evaluate((key) => window.shownAt[key], step);
    });
    await context.close();

    const printed = [];
    const { stdout, stderr } = w.cli(['watch', taskId]).child;
    for (const stream of [stdout, stderr])
      stream.on('data', (text) => printed.push({ text, at: Date.now() }));
    const toWatch = await delayUntil((step) =>
      until(() => printed.find(({ text }) => text.includes(step))?.at, `watch to print ${step}`),
    );
    return [
      underCeiling('An event, from the agent to the page', toPage, EVENT_MS),
      underCeiling('The same, to `codex-bridge watch`', toWatch, EVENT_MS),
    ];
  });
}

export async function page() {
  return [...(await muchToShow()), ...(await liveEvents())];
}
