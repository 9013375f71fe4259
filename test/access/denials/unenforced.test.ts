// Where a denial cannot be enforced, the user is asked, or the task is refused before its turn.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeBridge } from '../../agents/claude/helpers.ts';
import { codexWorld, OWN_PROFILE } from '../../agents/codex/helpers.ts';
import { needsOnLinux } from '../../support/needs.ts';
import { assertCompleted, assertFails, warningOf } from '../../support/results.ts';
import { asking, DONE, denyAsUser } from './helpers.ts';

const WAY_OUT = /"allowUnenforcedDenials": true/;

test('the old Codex can hide only one file', needsOnLinux(), async (t) => {
  const files = { '.gitignore': '*.key\n', 'a.key': 'heron\n', 'b.key': 'stoat\n' };
  const questions = [];
  let isAllowed = false;
  const { w, ask, sent } = await codexWorld(t, {
    codex: 'old',
    files,
    codexHome: { images: true },
  });
  denyAsUser(w, 'Read(*.key)');
  const script = [{ shell: 'cat *.key; echo x > b.key' }, DONE];
  const args = { task: 'go', writablePaths: ['.'], checks: [['true']] };

  await t.test(
    'with nobody to ask, the task is refused, also for the checks of Claude',
    async () => {
      assertFails(await ask(script, args), 'policy_denied', /b\.key.*Read\(\*\.key\)/, WAY_OUT);
      const claude = await claudeBridge(w);
      assertFails(await claude.ask([], args), 'policy_denied', /Read\(\*\.key\)/, /Update Codex/);
      assert.deepEqual([w.codexModel.requests, w.claudeModel.requests], [[], []]);
    },
  );

  await t.test('a picture needs no command, so it is made with all hidden', async () => {
    const steps = [script[0], { image: 'a cat' }, DONE];
    const request = { capability: 'imagegen', outputPath: 'cat.png' };
    assertCompleted(await ask(steps, request, 'run_codex_capability'));
    assert.ok(w.exists('cat.png'));
    assert.doesNotMatch(sent(), /heron|stoat/);
  });

  await t.test('the user is asked once, and the file cannot be changed', async () => {
    const bridge = await w.bridge(asking(questions, () => isAllowed));
    w.codexModel.requests.length = 0;
    w.codexModel.setScript(script);
    assertFails(await bridge.call('delegate_to_codex', args), 'policy_denied', /did not allow/);
    assert.equal(w.codexModel.requests.length, 0);
    isAllowed = true;
    const result = assertCompleted(await bridge.call('delegate_to_codex', args));
    assert.match(warningOf(result, 'denial_not_enforced'), /b\.key/);
    assert.equal(questions.filter((text) => text.includes('Read(*.key)')).length, 2);
    assert.doesNotMatch(sent(), /heron/);
    assert.equal(w.read('b.key'), 'stoat\n');
  });
});

test('what is known at once refuses the task at once', async (t) => {
  const { w, ask } = await codexWorld(t, { files: { 'a.key': 'heron\n' } });
  const configure = (config) => w.write(join(w.bridgeHome, 'config.json'), JSON.stringify(config));
  const assertRefused = async (message, call = () => ask([DONE])) => {
    assertFails(await call(), 'policy_denied', message, WAY_OUT);
    assert.equal(w.codexModel.requests.length, 0);
  };

  denyAsUser(w, 'Read(*.key)');
  configure({ unsandboxed: true });
  await assertRefused(/Read\(\*\.key\).*no sandbox/);
  configure({});

  denyAsUser(w, 'Read(~/**/*.pem)');
  for (let number = 0; number < 500; number++) w.write(join(w.home, `${number}/a`), '');
  const hurried = await w.bridge({ env: { CODEX_BRIDGE_WAITS: '{"searchMs":1}' } });
  await assertRefused(/\*\.pem.*search/, () => hurried.call('delegate_to_codex', { task: 'go' }));

  w.write(join(w.home, '.claude/settings.json'), '{"permissions":{"deny":["Read(.env)",]}}');
  await assertRefused(/settings\.json is not valid JSON/);

  denyAsUser(w, `Read(/${w.root}/**)`);
  await assertRefused(/whole project/);
  configure({ allowUnenforcedDenials: true });
  assert.match(
    warningOf(assertCompleted(await ask([DONE])), 'denial_not_enforced'),
    /whole project/,
  );
});

test('a broken file that denies nothing stops nothing, and a missing profile does', async (t) => {
  const files = { '.claude/settings.json': '{"model":"opus",}' };
  const { w, ask } = await codexWorld(t, { files });
  assertCompleted(await ask([DONE]));
  const config = join(w.codexHome, 'config.toml');
  w.write(config, `${OWN_PROFILE.split('\n')[0]}\n${w.read(config)}`);
  assertFails(await ask([DONE]), 'policy_denied', /names the profile "mine"/, WAY_OUT);
});
