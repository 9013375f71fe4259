// What a caller gets wrong at first is named, with what would be right.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from '../support/calls.ts';
import { inProcess } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, assertFails } from '../support/results.ts';

test('the network is asked for, unless the user has decided', async (t) => {
  const { w, call, turns } = await inProcess(t);
  const asked = [];
  const send = (answer) => {
    turns.splice(0, turns.length, []);
    const ask = answer && (async (question) => asked.push(question) && answer);
    return call('delegate_to_codex', { task: 'Go.', network: true }, { ask });
  };
  assert.equal(assertCompleted(await send('approved')).grant.network, true);
  assertFails(
    await send('declined'),
    'policy_denied',
    /did not allow this task to use the network/,
  );
  assertFails(
    await send(),
    'policy_denied',
    /nobody could be asked/,
    /"allowNetwork": true.*config\.json/,
  );
  w.write(`${w.bridgeHome}/config.json`, '{"policy": {"allowNetwork": false}}');
  assertFails(await send('approved'), 'policy_denied', /does not allow/);
  assert.equal(asked.length, 2);
});

test('with the real Codex', POSIX, async (t) => {
  const { w, delegate } = await open(t, { files: { 'src/a.txt': 'a\n' } });

  await t.test(
    'a refused "sed -i" is reported, and the network is not offered in vain',
    async () => {
      const contract = { writablePaths: ['src/a.txt'] };
      const refused = await delegate('sed -i s/a/b/ src/a.txt; true', contract);
      assert.match(refused.declined[0], /^edit: src\/a\.txt/);
      assert.doesNotMatch(JSON.stringify(refused.warnings), /network/);
      const mended = await delegate('sed -i s/a/b/ src/a.txt || echo b > src/a.txt', contract);
      assert.equal(mended.declined, undefined);
    },
  );

  await t.test('an effort or a model that Codex lacks is answered from its list', async () => {
    const asked = w.codexModel.requests.length;
    const wrong = await delegate([], { effort: 'extra high' });
    assertFails(wrong, 'invalid_request', /no effort "extra high"/, /low, medium, high/);
    assert.equal(w.codexModel.requests.length, asked);
    const error = { message: "The 'gpt-none' model is not supported." };
    const refused = await delegate({ status: 400, body: { error } }, { model: 'gpt-none' });
    assertFails(refused, 'agent_error', /not supported/, /Codex lists: gpt-/);
  });
});

test("git's settings from the environment count", POSIX, async (t) => {
  const { w } = await open(t, { files: { 'a.txt': 'a\n' } });
  w.write('hidden.txt', 'new\n');
  const env = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.excludesFile',
    GIT_CONFIG_VALUE_0: w.write(`${w.root}/excludes`, 'hidden.txt\n'),
  };
  assert.match((await w.cli(['review'], { env })).stdout, /Nothing to review/);
});
