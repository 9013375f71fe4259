// What counts as a turn's change. The test plays the host, and real Codex reviews.
import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makePng } from '../../support/codex-model.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { BUG, codexFinds, codexPrompts, FILES, keptTurns } from './support.ts';

async function gateWorld(t, options) {
  const w = await createWorld(t, { files: FILES, config: { reviewGate: 'high' }, ...options });
  let prompts = 0;
  function hook(name, env, more) {
    const event = { session_id: 'one', prompt_id: `p${prompts}`, cwd: w.project, ...more };
    return w.cli(['internal-hook', name, 'claude'], { input: JSON.stringify(event), env });
  }
  async function said(running) {
    const { code, stdout, stderr } = await running;
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    return stdout ? JSON.parse(stdout) : undefined;
  }
  const start = (env, more) => {
    prompts++;
    return said(hook('gate-start', env, more));
  };
  return { w, hook, start, stop: (env, more) => said(hook('gate-stop', env, more)) };
}

test("what is not the author's edit starts no review", async (t) => {
  const { w, start, stop } = await gateWorld(t);
  w.git('switch', '--quiet', '--create', 'other');
  w.write('src/cart.js', 'export const items = [1];\n');
  w.git('commit', '--quiet', '--all', '--message', 'Other work');
  w.git('switch', '--quiet', 'main');
  w.write('notes.md', 'Uncommitted, from before\n');
  w.write('.git/info/exclude', '.env\n');
  w.write('.env', 'PASSWORD=teal\n');
  await start();
  w.write('node_modules/left-pad/index.js', 'installed');
  w.git('switch', '--quiet', 'other');
  w.git('commit', '--quiet', '--all', '--message', 'The notes');
  w.write('.env', 'PASSWORD=teal\nPORT=1\n');
  w.write('cat.png', makePng());
  w.git('worktree', 'add', '--quiet', '.worktrees/theirs');
  w.git('clone', '--quiet', '.', 'vendor/copy');
  assert.equal(await stop(), undefined);

  await start();
  w.write('src/price.js', 'Edited by hand, after Escape ended that turn\n');
  await start();
  assert.equal(await stop(), undefined);

  const inTask = { CODEX_BRIDGE_CHAIN: '{}' };
  await start(inTask);
  w.write('src/price.js', BUG);
  assert.equal(await stop(inTask), undefined);
  assert.equal((await w.cli(['gate', 'off'], { env: inTask })).code, 3);
  assert.deepEqual({ reviews: codexPrompts(w), kept: keptTurns(w) }, { reviews: [], kept: [] });
});

test('committed and moved work is reviewed once, and a denied file never', async (t) => {
  const { w, start, stop } = await gateWorld(t, { codexScript: () => codexFinds('high') });
  const settings = { permissions: { deny: ['Read(./.env)'] } };
  w.write(join(w.home, '.claude', 'settings.json'), JSON.stringify(settings));
  await start();
  w.write('src/price.js', `${BUG}\n`);
  w.git('mv', 'src/cart.js', 'src/basket.js');
  w.git('commit', '--quiet', '--all', '--message', 'Work');
  w.write('.env', 'COLOUR=teal\n');
  const answers = await Promise.all([stop(), stop()]);
  assert.deepEqual(
    answers.flatMap((answer) => answer?.hookSpecificOutput?.hookEventName ?? []),
    ['Stop'],
  );
  const [prompt] = codexPrompts(w);
  assert.ok(prompt.includes(`+${BUG}`));
  assert.match(prompt, /rename to src\/basket.js/);
  assert.doesNotMatch(prompt, /teal/);

  const { systemMessage, ...rest } = await stop();
  assert.match(systemMessage, /^Review gate: nothing was changed, so Codex's findings stand.*off$/);
  assert.deepEqual(rest, {});
  assert.equal(codexPrompts(w).length, 1);
});

test('the gate skips what a review has just passed, and else has its own effort', async (t) => {
  const { w, start, stop } = await gateWorld(t, {
    config: { reviewGate: 'high', gateEffort: 'low' },
    codexScript: () => codexFinds(),
  });
  const efforts = () => w.codexModel.requests.map(({ body }) => body.reasoning.effort);
  await start();
  w.write('src/price.js', BUG);
  await w.cli(['review', '--effort', 'high']);
  await stop();
  assert.deepEqual(efforts(), ['high']);

  await start();
  w.write('src/price.js', `${BUG} // Changed since\n`);
  await stop();
  assert.deepEqual(efforts(), ['high', 'low']);
});

test("the author's work is followed wherever the turn takes it", async (t) => {
  const { w, start, stop } = await gateWorld(t, { codexScript: () => codexFinds() });
  const reviewed = () =>
    codexPrompts(w)
      .at(-1)
      .match(/^\+(?!\+).*/gm);
  w.git('switch', '--quiet', '--create', 'upstream');
  w.write('notes.md', 'Theirs\n');
  w.git('commit', '--quiet', '--all', '--message', 'Theirs');
  w.git('switch', '--quiet', 'main');

  await t.test("through a sub-agent's prompt and a rebase", async () => {
    await start();
    w.write('src/price.js', `${BUG}\n`);
    await start({}, { agent_id: 'child' });
    w.git('commit', '--quiet', '--all', '--message', 'Mine');
    w.git('rebase', '--quiet', 'upstream');
    await stop();
    assert.deepEqual(reviewed(), [`+${BUG}`]);
  });

  await t.test('past a stop that another hook refused', async () => {
    w.write('src/cart.js', 'went on\n');
    await stop({}, { stop_hook_active: true });
    assert.deepEqual(reviewed(), ['+went on']);
    w.write('src/cart.js', 'typed by the user, between turns\n');
    assert.equal(await stop(), undefined);
  });

  await t.test('into a new worktree, but not into an older one', async () => {
    const cwd = w.path('.claude/worktrees/new');
    await start();
    w.git('worktree', 'add', '--quiet', cwd);
    w.write(join(cwd, 'notes.md'), 'in the worktree\n');
    w.git('-C', cwd, 'commit', '--quiet', '--all', '--message', 'There');
    await stop({}, { cwd });
    assert.deepEqual(reviewed(), ['+in the worktree']);
    await start();
    w.write(join(cwd, 'notes.md'), 'again\n');
    assert.match((await stop({}, { cwd })).systemMessage, /moved to .*new, .* not reviewed\.$/);
    assert.equal(codexPrompts(w).length, 3);
  });

  await t.test("and a month later, another session's prompt removes what was kept", async () => {
    const kept = keptTurns(w);
    assert.equal(kept.length, 2);
    for (const name of kept) utimesSync(join(w.bridgeHome, 'gate', name), 1, 1);
    await start({}, { session_id: 'two' });
    assert.deepEqual(
      keptTurns(w).filter((name) => kept.includes(name)),
      [],
    );
  });
});

test('every failure lets go with one line, and Escape cancels the review', async (t) => {
  const codexScript = [{ say: 'Looks fine to me.' }, { hang: true }];
  const { w, hook, start, stop } = await gateWorld(t, { codexScript, git: false });
  const letsGo = (answer, reason) => {
    assert.deepEqual(Object.keys(answer), ['systemMessage']);
    assert.match(answer.systemMessage, /^Review gate: this turn goes unreviewed\. .*:gate off$/);
    assert.match(answer.systemMessage, reason);
  };
  await start();
  w.write('src/price.js', BUG);
  letsGo(await stop(), /JSON/);

  await start();
  w.write('src/cart.js', '');
  const reviewing = hook('gate-stop');
  await until(() => w.codexModel.requests[1], 'the review to start');
  reviewing.child.kill('SIGTERM');
  assert.equal((await reviewing).stdout, '');
  assert.deepEqual(w.processes(), []);

  await start();
  w.write('notes.md', 'More');
  letsGo(await stop({ CODEX_CLI_PATH: join(w.root, 'gone') }), /gone/);
  letsGo(await start({ CLAUDE_PROJECT_DIR: join(w.root, 'moved') }), /moved/);
});

test('"gate" shows and switches the setting, and keeps the rest of config.json', async (t) => {
  const w = await createWorld(t, { git: false, config: {} });
  const path = w.write(join(w.bridgeHome, 'config.json'), '\ufeff{\r\n\t"keepHistory": false\r\n}');
  const gate = async (...words) =>
    JSON.parse((await w.cli(['gate', '--json', ...words])).stdout).reviewGate;
  assert.equal(await gate(), 'off');
  assert.equal(await gate('on'), 'high');
  assert.equal(await gate('on', 'LOW'), 'low');
  assert.equal(await gate('on'), 'low');
  const wrong = await w.cli(['gate', 'urgent']);
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /critical, high, medium, low/);
  assert.equal(await gate('off'), 'off');
  assert.equal(w.read(path), '{\r\n\t"keepHistory": false,\r\n\t"reviewGate": "off"\r\n}\r\n');
});

test('"gate on" loses nothing of the hooks that Codex has', async (t) => {
  const w = await createWorld(t, { git: false });
  w.write(join(w.codexHome, 'config.toml'), '[mcp_servers.codex-bridge]\ncommand = "node"\n');
  const path = join(w.codexHome, 'hooks.json');
  const mine = { type: 'command', command: 'say done' };
  for (const text of ['{,}', '[1]', JSON.stringify({ hooks: { Stop: { hooks: [mine] } } })]) {
    w.write(path, text);
    const { code, stdout } = await w.cli(['gate', 'on']);
    assert.deepEqual({ code, text: w.read(path) }, { code: 0, text });
    assert.match(stdout, /gate is on.*may not run in Codex: .*hooks\.json/s);
  }

  const old = { type: 'command', command: 'moved internal-hook gate-stop codex' };
  w.write(path, JSON.stringify({ hooks: { Stop: [{ hooks: [mine, old] }] } }));
  await w.cli(['gate', 'on']);
  assert.deepEqual(
    JSON.parse(w.read(path)).hooks.Stop[0].hooks.map(({ command }) => command),
    ['say done', 'node internal-hook gate-stop codex'],
  );
  await w.cli(['uninstall', 'codex']);
  assert.deepEqual(JSON.parse(w.read(path)), { hooks: { Stop: [{ hooks: [mine] }] } });
});

test('a turn that lasts for days is still reviewed', async (t) => {
  const { w, start, stop } = await gateWorld(t, { codexScript: () => codexFinds('high') });
  await start();
  const daysAgo = new Date(Date.now() - 3 * 86_400_000);
  for (const name of keptTurns(w)) utimesSync(join(w.bridgeHome, 'gate', name), daysAgo, daysAgo);
  await start({}, { session_id: 'two' });
  w.write('src/price.js', BUG);
  assert.match((await stop()).systemMessage, /sent the turn back/);
});
