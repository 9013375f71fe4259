// A task and doctor agree on a broken set-up, and both name its real cause.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { addStudio, addToml } from '../../kinds/support.ts';
import { addFilePatch } from '../../support/codex-model.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted } from '../../support/results.ts';
import { codexWorld, ROUTES } from './helpers.ts';

const BROKEN = {
  'a typo in config.toml': [(w) => addToml(w, 'modle = ['), /config\.toml:\d+/],
  'a wrong value': [(w) => addToml(w, '[history]\npersistence = "sav-all"'), /sav-all/],
  'a dead server that is required': [
    (w) => addToml(w, '[mcp_servers.gone]\ncommand = "false"\nrequired = true'),
    /gone/,
  ],
};

async function assertBothName(cause, { bridge, ask, w }) {
  const { failure, next } = await ask([{ say: 'done' }], { writablePaths: ['.'] });
  assert.match(failure.message, cause);
  assert.equal(w.codexModel.requests.length, 0);
  const failed = (await bridge.call('codex_bridge_doctor')).checks.filter(
    ({ status }) => status === 'fail',
  );
  assert.match(failed.map(({ detail }) => detail).join('\n'), cause);
  assert.doesNotMatch(JSON.stringify([failure, next, failed]), /unsandboxed|sandbox cannot/);
}

for (const [codex] of ROUTES) {
  test(`the ${codex} Codex`, POSIX, async (t) => {
    const world = await codexWorld(t, { codex });
    const { w, bridge, ask } = world;
    const file = join(w.codexHome, 'config.toml');
    const sound = w.read(file);
    for (const [name, [breakIt, cause]] of Object.entries(BROKEN)) {
      await t.test(name, async () => {
        breakIt(w);
        await assertBothName(cause, world).finally(() => w.write(file, sound));
      });
    }
    await t.test('a required server that lives', async () => {
      addStudio(w);
      const { checks } = await bridge.call('codex_bridge_doctor');
      assert.equal(checks.find(({ name }) => name === 'MCP servers').status, 'ok');
      assertCompleted(await ask([{ say: 'done' }]));
    });
  });
}

test('a Codex that is too old is named', POSIX, async (t) => {
  const world = await codexWorld(t);
  const old = world.w.write(join(world.w.root, 'old'), '#!/bin/sh\necho codex-cli 0.130.0\n', {
    mode: 0o755,
  });
  const bridge = await world.w.bridge({ env: { CODEX_BRIDGE_CODEX_COMMAND: old } });
  const ask = (_script, args) => bridge.call('delegate_to_codex', { task: 'go', ...args });
  await assertBothName(/0\.130\.0 is too old.*0\.134/, { ...world, bridge, ask });
});

test(
  'the oldest supported Codex writes in scope, is checked, goes on and reviews',
  POSIX,
  async (t) => {
    const { w, bridge, ask } = await codexWorld(t, {
      codex: 'oldest',
      files: { 'src/a.txt': 'a\n' },
    });
    const { checks } = await bridge.call('codex_bridge_doctor');
    assert.deepEqual(
      checks.filter(({ status }) => status === 'fail'),
      [],
    );
    const script = [
      { patch: addFilePatch('src/b.txt', 'b') },
      { shell: 'touch c.txt' },
      { say: 'done' },
    ];
    const first = assertCompleted(
      await ask(script, { writablePaths: ['src'], checks: [['test', '-f', 'src/b.txt']] }),
    );
    assert.deepEqual(
      [first.changedFiles, w.exists('c.txt')],
      [[{ path: 'src/b.txt', change: 'added' }], false],
    );
    const second = await ask(
      [{ say: 'more' }],
      { threadId: first.threadId },
      'continue_codex_task',
    );
    assert.equal(assertCompleted(second).answer, 'more');
    assertCompleted(
      await ask([{ say: '{"summary":"fine","findings":[]}' }], {}, 'review_with_codex'),
    );
  },
);

test('doctor gives the allowance of a ChatGPT login', async (t) => {
  const window = {
    used_percent: 100,
    limit_window_seconds: 18_000,
    reset_after_seconds: 1,
    reset_at: 1_900_000_000,
  };
  const body = {
    plan_type: 'plus',
    rate_limit: { allowed: false, limit_reached: true, primary_window: window },
  };
  const route = ({ path }) => (path.endsWith('/usage') ? { body } : undefined);
  const { w, bridge } = await codexWorld(t, { codexHome: { images: true }, codexModel: { route } });
  const { status, detail } = (await bridge.call('codex_bridge_doctor')).checks.find(
    ({ name }) => name === 'Allowance',
  );
  assert.deepEqual([status, w.codexModel.requests.length], ['warn', 0]);
  assert.match(detail, /100% .* 5 hours .* 2030-03-17/);
});
