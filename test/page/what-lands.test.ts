// What the page shows is what a button acts on, whatever a terminal or the user does meanwhile.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { asks } from '../agents/codex/helpers.ts';
import { CHECK, FILES } from '../jobs/race/support.ts';
import { sh } from '../support/calls.ts';
import { needsOnLinux } from '../support/needs.ts';
import { logo } from '../support/pictures.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { linkOf, openBrowser, openPage } from './browser.ts';
import { puppet } from './puppet.ts';

const ISOLATED = { writablePaths: ['.'], isolate: true };
const CHROMIUM = needsOnLinux('chromium');

test('the page shows what will land', CHROMIUM, async (t) => {
  const w = await createWorld(t, {
    files: { ...FILES, 'a.txt': 'a\n' },
    config: { agents: ['codex'] },
    codexHome: { images: true, model: null },
    codexModel: { png: logo(64, 64) },
  });
  const bridge = await w.bridge();
  const { context, page, faults, visit, press, confirm, callEnds, sees } = await openPage(w);
  const gone = (text, selector = 'main') =>
    page.locator(selector).getByText(text).waitFor({ state: 'detached' });
  const doing = (shell) => w.codexModel.setScript([{ shell }, { say: 'Done.' }]);
  const settles = async (label, verb = label) => {
    await press(label);
    await confirm(verb);
    await callEnds();
  };
  async function show(args, tool = 'delegate_to_codex') {
    const result = await bridge.call(tool, { task: 'Go.', ...args });
    await visit(`task/${result.taskId}`);
    await sees(result.taskId, 'header');
    return result;
  }
  t.afterEach(() => w.git('checkout', '.') + w.git('clean', '-fdq'));

  await t.test('a race follows its attempts', async () => {
    w.codexModel.setScript(({ afterTool, userTexts }) => {
      const isFirst = userTexts.join().includes('Be first');
      const shell = `echo 'echo 1234 # ${isFirst ? 'first' : 'second'}' > src/total.sh${isFirst ? '' : '; echo b > a.txt'}`;
      return afterTool ? { say: `By the ${isFirst ? 'first' : 'second'}.` } : { shell };
    });
    const race = await show(
      { attempts: [{ hint: 'Be first' }, {}], checks: [CHECK] },
      'race_bridge_task',
    );
    const [first] = race.attempts;
    await sees('# first', '.lane');

    await press('Apply attempt 1');
    doing('echo "echo 0 # later" > src/total.sh');
    await w.cli(['run', 'Change it', '--thread', first.threadId]);
    await confirm('Apply');
    await sees('The work has changed since it was shown', '.report');
    assert.equal(w.read('src/total.sh'), FILES['src/total.sh']);
    await sees('It failed a check', '.lane:has-text("# later")');

    w.write('src/total.sh', 'mine\n');
    await settles('Apply attempt 2', 'Apply');
    await sees(/on the page of attempt 2/, '.report');
    w.git('checkout', '.');

    await settles('Apply attempt 2', 'Apply');
    await settles('Undo');
    await settles('Apply attempt 1', 'Apply');
    await sees('Answer of attempt 1');
    await sees('failed', 'section:has-text("Checks of attempt 1")');
    await sees('Attempt 1', '.winner');
    await settles('Undo');
    await settles('Apply');
    assert.match(w.read('src/total.sh'), /later/);
  });

  await t.test('an applied thread shows all that Undo takes, and follows the disk', async () => {
    doing('echo 1 > one.txt');
    const { threadId } = await bridge.call('delegate_to_codex', { task: 'One', ...ISOLATED });
    doing(String.raw`printf 'a\r\n' > a.txt`);
    const { taskId } = await show({ threadId, checks: [['false']] }, 'continue_codex_task');
    await sees('one.txt', '.diff');
    await sees('a␍', '.added');
    await settles('Apply');
    await sees('Applied 2 files');
    await sees('Changes of all turns');
    await w.cli(['undo', taskId]);
    await gone('Applied 2 files');
    await w.cli(['apply', taskId, 'a.txt']);
    await sees('partly applied', 'header');
    await w.cli(['apply', taskId]);
    w.git('checkout', '.');
    w.git('clean', '-fdq');
    await page.reload();
    await sees('not in your folder', 'header');
    await settles('Apply');
    assert.equal(w.read('one.txt'), '1\n');

    await visit('');
    await page.getByRole('button', { name: /^Failed/ }).click();
    await page.locator(`a.row[href$="${taskId}"]`).waitFor();
    await page.getByLabel('Search tasks').fill(taskId.slice(5, 9));
    await sees('No task matches');
    await page.getByLabel('Search tasks').fill('');
  });

  await t.test('commands read as they ran, and one failure of many is in view', async () => {
    const command = `node -e "console.log('hi')" | awk '{print $1}'`;
    doing(command);
    const many = sh('seq -f "ok %g" 120; echo "not ok 121"; seq -f "ok %g" 122 251; false');
    const { taskId } = await show({ checks: [many] });
    await sees(command, '.activity');
    assert.ok((await w.cli(['watch', taskId])).stderr.includes(`$ ${command}`));
    assert.match(await page.locator('.check > pre').innerText(), /^ok 119\nok 120\nnot ok 121/);
  });

  await t.test('steers, answers and a cancel leave their traces', async () => {
    const play = puppet(w);
    const { taskId } = await show({ background: true });
    const box = page.getByLabel('Message to the agent');
    for (const message of ['one', 'two']) {
      await box.fill(message);
      await box.press('Enter');
    }
    await sees('Steer: two');
    await box.fill('unsent');
    await press('Cancel');
    await page.evaluate(() => location.assign('#/'));
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await visit(`task/${taskId}`);
    assert.equal(await box.inputValue(), 'unsent');

    await play(asks('Drop the table?', ['Yes']), 'two');
    await play(asks('Keep a backup?', ['Yes']));
    await page.getByLabel('Answer to: Keep a backup?').fill('Twice');
    await page.keyboard.press('Enter');
    await play({ shell: 'sleep 60' }, '"Keep a backup?":\nTwice');
    await sees('is running: sleep 60');
    await page.getByLabel('Answer to: Keep a backup?').waitFor({ state: 'detached' });
    assert.equal(await page.getByLabel(/^Answer to/).count(), 1);
    await settles('Cancel', 'Cancel the task');
    await sees('interrupted', '.event:has-text("sleep 60")');
  });

  await t.test('a review loop, a stack, a branch and a sum', async () => {
    const finding = {
      severity: 'high',
      title: 'Too short',
      file: 'b.txt',
      line: 1,
      detail: 'Why.',
    };
    const finds = (...findings) => ({ say: JSON.stringify({ summary: 'Seen.', findings }) });
    const writes = (text) => [{ shell: `echo ${text} > b.txt` }, { say: 'Done.' }];
    w.codexModel.setScript([...writes('b'), finds(finding), ...writes('longer'), finds()]);
    const base = await show({ label: 'The base', review: {}, ...ISOLATED });
    await sees('Review 2: F1 fixed');
    await sees('fixed', '.finding');
    doing('echo c > c.txt');
    await bridge.call('delegate_to_codex', { task: 'Go.', label: 'Beside it', ...ISOLATED });
    doing('cp b.txt d.txt');
    await show({ from: [base.taskId], writablePaths: ['.'] });
    await sees('The base', 'section:has-text("Stands on")');

    await press('Make a branch…');
    await page.getByLabel('Name').fill('feature');
    await confirm('Make the branch');
    await sees('feature', '.report');
    assert.equal(w.git('show', 'feature:d.txt').trim(), 'longer');
    await press('Apply with…');
    await page.getByLabel('Beside it').check();
    await confirm('Apply');
    await sees('Applied 3 files');
  });

  await t.test("a picture's files are one card, and variants stand side by side", async () => {
    w.codexModel.setScript(({ afterTool }) => (afterTool ? { say: 'Done.' } : { image: 'A logo' }));
    const draw = (more) => show({ capability: 'imagegen', ...more }, 'run_codex_capability');
    await draw({ outputs: [{ path: 'favicon.ico' }, { path: 'og.jpg' }] });
    await sees('og.jpg', 'figure:has-text("favicon.ico")');
    await draw({ variants: 2 });
    await sees('Variant 2', 'figure:nth-child(2)');
    await page.setViewportSize({ width: 320, height: 600 });
    for (const address of ['pictures', '']) {
      await visit(address);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    }
  });

  await t.test('a broken config is named among the pictures', async () => {
    await visit('pictures');
    w.write(join(w.bridgeHome, 'config.json'), '{');
    await sees('not valid JSON');
    assert.equal(await page.getByText('No pictures').isVisible(), false);
  });
  assert.deepEqual(faults, []);
  await context.close();
});

test('a tab finds its way back', CHROMIUM, async (t) => {
  const w = await createWorld(t);
  const { context, page } = await openBrowser(w);
  const link = await linkOf(w);
  await page.goto(new URL(link).origin);
  await page.getByText('This tab needs a new link').waitFor();
  await page.goto(link);
  await page.locator('nav').waitFor();

  await page.evaluate(() => navigator.serviceWorker.ready);
  const isServer = ({ command }) => command.includes('internal-page');
  process.kill(w.processes().find(isServer).pid);
  await until(() => !w.processes().some(isServer));
  await page.reload();
  assert.match(await page.locator('main').innerText(), /has been closed.*node .*server\.mjs'? ui/s);
  await context.close();
});
