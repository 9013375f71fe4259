// What counts as a turn's change. The test plays the host, and real Codex reviews.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { BUG, codexFinds, codexPrompts, FILES, keptTurns } from './support.ts';

async function gateWorld(t, options) {
  const w = await createWorld(t, { files: FILES, config: { reviewGate: 'high' }, ...options });
  let prompts = 0;
  function hook(name, env) {
    const event = { session_id: 'one', prompt_id: `p${prompts}`, cwd: w.project };
    return w.cli(['internal-hook', name, 'claude'], { input: JSON.stringify(event), env });
  }
  async function said(running) {
    const { code, stdout, stderr } = await running;
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    return stdout ? JSON.parse(stdout) : undefined;
  }
  const start = (env) => {
    prompts++;
    return said(hook('gate-start', env));
  };
  return { w, hook, start, stop: (env) => said(hook('gate-stop', env)) };
}

test("what is not the author's edit starts no review", async (t) => {
  const { w, start, stop } = await gateWorld(t);
  w.git('switch', '--quiet', '--create', 'other');
  w.write('src/cart.js', 'export const items = [1];\n');
  w.git('commit', '--quiet', '--all', '--message', 'Other work');
  w.git('switch', '--quiet', 'main');
  w.write('notes.md', 'Uncommitted, from before\n');
  await start();
  w.write('node_modules/left-pad/index.js', 'installed');
  w.git('switch', '--quiet', 'other');
  w.git('commit', '--quiet', '--all', '--message', 'The notes');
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
