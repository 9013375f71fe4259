// Random steps from the page, a terminal and git. After each, the page must agree with the disk.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsOnLinux } from '../support/needs.ts';
import { createRandom } from '../support/random.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { openPage } from './browser.ts';

const NAMES = ['a.txt', 'b.txt', 'c.txt'];
const SEED = Number(process.env.PAGE_SEED ?? 1);
const STEPS = 40;

/** Runs in the browser: each file's new text, and whether the page says that it is in the folder. */
function readPage() {
  const state = document.querySelector('header .badge')?.textContent;
  const files = [...document.querySelectorAll('.file')].map((file) => {
    const mark = file.querySelector('.badge')?.textContent;
    const isIn = mark
      ? mark === 'applied earlier'
      : /^((partly )?applied|completed)$/.test(state) &&
        !document.querySelector('.file .badge.good');
    return [
      file.querySelector('.path').textContent,
      isIn ? file.querySelector('.added code').textContent : 'old',
    ];
  });
  return Object.fromEntries(files);
}

/** Runs in the browser, in one step, since the buttons change as the page catches up with a terminal. */
function pressOne(choice) {
  const buttons = [...document.querySelectorAll('button')].filter(
    (each) =>
      each.checkVisibility() && /^(Apply|Undo|Discard)( \d files?)?$/.test(each.textContent),
  );
  const chosen = buttons[choice % buttons.length];
  chosen?.click();
  return chosen?.textContent;
}

test(`seed ${SEED}`, needsOnLinux('chromium'), async (t) => {
  const random = createRandom(SEED);
  const w = await createWorld(t, {
    files: Object.fromEntries(NAMES.map((name) => [name, 'old\n'])),
  });
  const bridge = await w.bridge();
  const { context, page, faults, visit, confirm, callEnds } = await openPage(w);
  let taskId = '';
  let count = 0;

  async function newTask() {
    w.git('checkout', '.');
    w.codexModel.setScript([
      { shell: `echo new${++count} | tee ${NAMES.join(' ')}` },
      { say: 'Done.' },
    ]);
    ({ taskId } = await bridge.call('delegate_to_codex', {
      task: 'Go.',
      writablePaths: ['.'],
      isolate: random.chance(0.7),
    }));
    await visit(`task/${taskId}`);
    await page.getByText(taskId, { exact: true }).waitFor();
  }
  async function onPage() {
    if (random.chance()) await page.getByLabel(`Choose ${random.pick(NAMES)}`).check();
    const pressed = await page.waitForFunction(pressOne, random.int(0, 59));
    const label = await pressed.jsonValue();
    await confirm(label.split(' ')[0]);
    await callEnds();
    return label;
  }
  async function inTerminal() {
    const action = random.pick(['apply', 'apply', 'undo', 'undo', 'discard']);
    const words = [
      action,
      taskId,
      ...(action !== 'discard' && random.chance() ? [random.pick(NAMES)] : []),
    ];
    await w.cli(words);
    return words.join(' ');
  }
  async function withGit() {
    const path = random.pick([...NAMES, '.']);
    w.git('checkout', path);
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    return `git checkout ${path}`;
  }

  const story = [];
  for (let step = 0; step < STEPS; step++) {
    story.push(
      await (step % 10 === 0
        ? newTask
        : random.pick([onPage, onPage, inTerminal, inTerminal, withGit]))(),
    );
    const onDisk = JSON.stringify(
      Object.fromEntries(NAMES.map((name) => [name, w.read(name).trim()])),
    );
    const shown = async () => JSON.stringify(await page.evaluate(readPage));
    await until(async () => (await shown()) === onDisk, 'the page to agree', 10_000).catch(
      async () =>
        assert.equal(
          await shown(),
          onDisk,
          `${await page.locator('header .badge').innerText()} after ${story.join('; ')}`,
        ),
    );
  }
  assert.deepEqual(faults, []);
  await context.close();
});
