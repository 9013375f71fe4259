// A person uses the page on real tasks. Only the models are scripted.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { asks } from '../agents/codex/helpers.ts';
import { CHECK, FILES } from '../jobs/race/support.ts';
import { returning } from '../kinds/support.ts';
import { makePng } from '../support/codex-model.ts';
import { needsOnLinux } from '../support/needs.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { openPage } from './browser.ts';
import { planOf, puppet } from './puppet.ts';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold';
const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const DONE = { say: 'Done.' };
const ISOLATED = { writablePaths: ['.'], isolate: true };

test('the page', needsOnLinux('chromium'), async (t) => {
  const pictures = [];
  const w = await createWorld(t, {
    files: { ...FILES, 'a.txt': 'a\n', 'pkg/b.txt': 'b\n', 'logo.png': makePng(30, 30) },
    codexHome: { images: true, model: null },
    codexModel: { route: ({ path }) => path.includes('/images/') && returning(pictures.shift()) },
  });
  const config = (settings) => w.write(join(w.bridgeHome, 'config.json'), JSON.stringify(settings));
  const auditLog = join(w.root, 'audit.jsonl');
  config({ auditLog });
  const bridge = await w.bridge();
  const { context, page, faults, origin, visit, press, confirm, sees } = await openPage(w);
  const requested = new Set();
  context.on('request', (request) => requested.add(new URL(request.url()).origin));
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  const play = puppet(w);
  async function show(args, script, tool = 'delegate_to_codex') {
    if (script) w.codexModel.setScript(script);
    const result = await bridge.call(tool, args);
    assert.ok(result.taskId, result.failure?.message);
    await visit(`task/${result.taskId}`);
    await sees(result.taskId, 'header');
    return result;
  }

  await t.test('a task appears, and its events show as they happen', async () => {
    await sees('run "Explain this project"');
    const args = { task: 'Write two files', label: 'Two files', background: true, ...ISOLATED };
    await bridge.call('delegate_to_codex', { ...args, checks: [['cat', 'a.txt']] });
    await page.getByRole('link', { name: /running Two files/ }).click();
    await play(planOf('Begin'));
    await sees('Begin', '.plan');
    await play(planOf('Go on'));
    await sees('Go on', '.plan');
  });

  await t.test('it is steered, and its question is answered', async () => {
    const box = page.getByLabel('Message to the agent');
    await page.keyboard.press('/');
    await page.keyboard.type('keep tabs');
    await play({ shell: 'echo A > a.txt; echo B > pkg/b.txt' });
    await sees('pkg/b.txt', '.diff');
    assert.equal(await box.inputValue(), 'keep tabs');
    assert.equal(await page.locator('.file input').count(), 0);
    await page.keyboard.press('Enter');
    await sees('Steer: keep tabs');
    await play(asks('Which port?', ['Port 80', 'Port 443']), 'keep tabs');
    await press('Port 443');
    await sees('Steer: Port 443');
    await play({ say: 'Both are written.' }, 'Port 443');
    await sees('to apply', 'header');
    await sees('Both are written.');
    await page.locator('.check summary').click();
    assert.equal(await page.locator('.check pre').innerText(), 'A');
  });

  await t.test('one file is applied and undone, and each step asks first', async () => {
    const files = () => w.read('a.txt') + w.read('pkg/b.txt');
    await page.getByLabel('Choose pkg/b.txt').waitFor();
    for (const key of ['j', 'j', 'x']) await page.keyboard.press(key);
    await press('Apply 1 file');
    assert.equal(await focused(), 'Go back');
    await page.keyboard.press('Enter');
    assert.equal(files(), 'a\nb\n');
    await press('Apply 1 file');
    await confirm('Apply');
    await sees('These files are not applied yet: a.txt');
    assert.equal(files(), 'a\nB\n');
    await press('Undo');
    await confirm('Undo');
    await sees('Undid 1 file. “Apply” brings the work back.');
    assert.equal(files(), 'a\nb\n');

    w.write('a.txt', 'mine\n');
    await press('Apply');
    await confirm('Apply');
    await sees(/“Apply” \(tick .*first\)/, '.report .bad');
    assert.equal(files(), 'mine\nb\n');
    w.write('a.txt', 'a\n');
    await press('Discard');
    await confirm('Discard');
    await sees('discarded', 'header');
    assert.match(w.read(auditLog), /"tool":"settle_bridge_task","status":"failed"/);
  });

  await t.test('the policy refuses and asks as for any call', async (t) => {
    t.after(() => config({}));
    config({ policy: { readonly: true } });
    await press('Apply');
    await confirm('Apply');
    await sees('The policy is read-only', '.report .bad');
    config({ policy: { requireApproval: true } });
    await press('Apply');
    await confirm('Apply');
    await sees(/Allow the apply of task \w+ to change 2 files/, 'dialog');
    assert.equal(w.read('a.txt'), 'a\n');
    await confirm('Allow');
    await sees('applied', 'header');
    assert.equal(w.read('a.txt'), 'A\n');
  });

  await t.test("a thread's turns are linked, and a sub-folder's file is applied", async () => {
    const first = await show({ task: 'First turn', cwd: 'pkg', ...ISOLATED }, [
      { shell: 'echo 1 > one.txt' },
      DONE,
    ]);
    const next = { task: 'Second turn', threadId: first.threadId };
    await show(next, [{ shell: 'echo 2 > two.txt' }, DONE], 'continue_codex_task');
    await page.getByRole('link', { name: 'First turn' }).waitFor();
    await page.getByLabel(/Choose .*one.txt/).check();
    await press('Apply 1 file');
    await confirm('Apply');
    await sees('Applied 1 file');
    assert.deepEqual([w.exists('pkg/one.txt'), w.exists('pkg/two.txt')], [true, false]);
  });

  await t.test('markup stays text, and a secret is masked', async () => {
    const name = `${MARKUP} é.txt`;
    const shell = `printf '%s\\n' '${MARKUP}' '${SECRET}' | tee '${name}'`;
    await show({ task: MARKUP, label: MARKUP, ...ISOLATED }, [
      planOf(MARKUP),
      { shell },
      { say: MARKUP },
    ]);
    await page.locator('.activity summary').click();
    for (const part of ['h1', '.answer', '.plan', '.activity pre', '.line.added'])
      await sees(MARKUP, part);
    assert.equal(await page.locator('.path').innerText(), name);
    assert.ok(!(await page.content()).includes(SECRET));
    await page.locator('.file input').check();
    await press('Apply 1 file');
    await sees(name, 'dialog');
    await confirm('Apply');
    await sees('Applied 1 file');
    assert.ok(w.exists(name));
    const injected = page.locator('img, b:has-text("bold")');
    assert.equal(await injected.count(), 0);
    await visit('');
    await sees(MARKUP, '.rows');
    assert.equal(await injected.count(), 0);
    await assert.rejects(
      page.evaluate(() => {
        document.body.innerHTML = '<b>';
      }),
      /TrustedHTML/,
    );
    await until(() => faults.length > 0);
    faults.length = 0;
  });

  await t.test('a finding stands beside its code, and the way to resume is shown', async () => {
    w.write('page.html', `${MARKUP}\n`);
    const finding = { severity: 'high', title: 'Bad', file: 'page.html', line: 1, detail: 'Why.' };
    const script = [{ say: JSON.stringify({ summary: 'One.', findings: [finding] }) }];
    const { threadId } = await show({ paths: ['page.html'] }, script, 'review_with_codex');
    await sees('page.html:1', '.finding');
    await sees(MARKUP, '.finding');
    await page.getByText('Resume in a terminal').click();
    await sees(`codex resume ${threadId}`);
  });

  await t.test(
    'an edit stands beside the picture that it replaced, and no other file',
    async () => {
      pictures.push(makePng(40, 20));
      const args = { capability: 'imagegen', task: 'Widen it', outputPath: 'logo.png' };
      const script = [{ image: 'A wider logo' }, DONE];
      const { taskId } = await show(args, script, 'run_codex_capability');
      await page.keyboard.press('p');
      await sees('Widen it', 'figure');
      await sees('40 × 20', 'figure');
      await sees('A wider logo', 'figure');
      const widths = () => page.locator('img').evaluateAll((all) => all.map((i) => i.naturalWidth));
      await until(async () => (await widths()).join() === '30,40');
      w.write('logo.png', '<svg/>'.padEnd(w.read('logo.png', null).length));
      await page.reload();
      await sees('Since changed or removed');
      await until(async () => (await widths()).join() === '30,40');
      rmSync(join(w.bridgeHome, 'tasks', taskId, 'blobs'), { recursive: true });
      await page.reload();
      await sees('Changed or removed since the task');
    },
  );

  await t.test("a race's attempts stand side by side, and its winner is applied", async () => {
    const attempts = ['Cheat.', 'Fix it.'].map((hint) => ({ agent: 'codex', hint }));
    const script = ({ afterTool, userTexts }) => {
      if (afterTool) return DONE;
      const cheats = userTexts.join().includes('Cheat.');
      return { shell: cheats ? 'echo true > test/total.sh' : 'echo echo 1234 > src/total.sh' };
    };
    const race = { task: 'Fix the total', attempts, checks: [CHECK], background: true };
    await show(race, script, 'race_bridge_task');
    await sees('Attempt 2', '.winner');
    await sees('It passed every check', '.winner');
    await sees('failed on originals', '.lane:nth-child(2)');
    await sees('echo 1234', '.lane:nth-child(1) .added');
    await sees('true', '.lane:nth-child(2) .added');
    const boxes = await Promise.all(
      (await page.locator('.lane').all()).map((lane) => lane.boundingBox()),
    );
    assert.equal(boxes[0].y, boxes[1].y);
    await page.getByRole('link', { name: /Attempt 2/ }).click();
    await sees('part of a race');
    await press('Apply');
    await sees('The other attempts are discarded', 'dialog');
    await confirm('Go back');
    await page.goBack();
    await press('Apply attempt 2');
    await confirm('Apply');
    await sees('discarded', '.lane:nth-child(2)');
    assert.equal(w.read('src/total.sh'), 'echo 1234\n');
    assert.equal(w.read('test/total.sh'), FILES['test/total.sh']);
  });

  await t.test('it reconnects and catches up, and a task is cancelled', async () => {
    const play = puppet(w);
    const { taskId } = await show({ task: 'Wait', background: true });
    await context.setOffline(true);
    await play(planOf('Missed step'));
    await sees('Reconnecting', '.offline');
    await context.setOffline(false);
    await sees('Missed step', '.plan');
    await page.locator('.offline:empty').waitFor({ state: 'attached' });
    await press('Cancel');
    await confirm('Cancel the task');
    await sees('cancelled', 'header');
    assert.equal((await bridge.call('get_bridge_task', { taskId })).status, 'cancelled');
  });

  await t.test('the list is filtered, searched and walked by keyboard', async () => {
    await page.keyboard.press('t');
    await page.getByRole('button', { name: 'To apply 2' }).click();
    assert.equal(await page.locator('a.row').count(), 2);
    for (const key of ['/', 'F', 'i', 'r', 'Enter']) await page.keyboard.press(key);
    assert.match(await focused(), /First turn/);
    await page.keyboard.press('Enter');
    await sees('First turn', 'h1');
    await page.setViewportSize({ width: 480, height: 700 });
    await sees('one.txt', '.diff');
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 480);
    await page.goBack();
    await until(async () => /First turn/.test(await focused()));
    await visit('task/000000000000');
    await sees('List the tasks with “Tasks”.');
  });

  assert.deepEqual(faults, []);
  assert.deepEqual([...requested], [origin]);
  await context.close();
});
