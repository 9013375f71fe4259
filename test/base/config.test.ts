import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { test } from 'node:test';
import {
  bridgeHome,
  resolveSettings,
} from '../../plugins/codex-capability-bridge/src/base/config.ts';
import {
  FLAGS,
  textLayer,
  VARIABLES,
} from '../../plugins/codex-capability-bridge/src/base/config-text.ts';
import { createBareWorld } from '../support/world.ts';

async function settings(t, config, env = {}, flags = {}) {
  const w = await createBareWorld(t, { git: false, config });
  return resolveSettings(w.env, [textLayer(VARIABLES, env), textLayer(FLAGS, flags)]);
}

test('with nothing set, the defaults hold', async (t) => {
  const { agents, tools, transport, maxBackgroundTasks, policy } = await settings(t);
  assert.deepEqual(
    [agents, tools, transport, maxBackgroundTasks],
    [['codex'], ['core'], 'auto', 16],
  );
  assert.deepEqual(policy, {
    writableLists: [],
    readonly: false,
    allowNetwork: undefined,
    requireApproval: false,
    maxDepth: 3,
  });
});

test('flags win over variables, and variables over the file', async (t) => {
  const found = await settings(
    t,
    {
      timeoutMs: 1,
      transport: 'app-server',
      allowUnsafe: true,
      projectDir: resolve('/shared'),
      waitSeconds: 9,
    },
    {
      CODEX_BRIDGE_TIMEOUT_MS: ' 2 ',
      CODEX_BRIDGE_ALLOW_UNSAFE: '0',
      CODEX_BRIDGE_PROJECT_DIR: '/variable',
    },
    { '--project-dir': '/flag', '--agents': 'codex, claude', '--wait': '0' },
  );
  assert.deepEqual(
    [found.timeoutMs, found.transport, found.allowUnsafe, found.waitSeconds],
    [2, 'app-server', false, 0],
  );
  assert.deepEqual(
    [found.projectDir, found.sharedProjectDir],
    [resolve('/flag'), resolve('/shared')],
  );
  assert.deepEqual(found.agents, ['codex', 'claude']);
});

test('no policy loosens another', async (t) => {
  const layer = (writablePaths, strict, maxDepth) => ({
    file: {
      policy: {
        writablePaths: [writablePaths],
        readonly: strict,
        requireApproval: strict,
        allowNetwork: !strict,
        maxDepth,
      },
    },
    env: {
      CODEX_BRIDGE_POLICY_WRITABLE_PATHS: writablePaths,
      CODEX_BRIDGE_POLICY_READONLY: String(strict),
      CODEX_BRIDGE_POLICY_REQUIRE_APPROVAL: String(strict),
      CODEX_BRIDGE_POLICY_ALLOW_NETWORK: String(!strict),
      CODEX_BRIDGE_POLICY_MAX_DEPTH: String(maxDepth),
    },
  });
  const tight = layer('src', true, 0);
  const loose = layer('.', false, 9);
  for (const [file, env] of [
    [tight.file, loose.env],
    [loose.file, tight.env],
  ]) {
    const { writableLists, ...rest } = (await settings(t, file, env)).policy;
    assert.deepEqual(writableLists.toSorted(), [['.'], ['src']]);
    assert.deepEqual(rest, {
      readonly: true,
      requireApproval: true,
      allowNetwork: false,
      maxDepth: 0,
    });
  }
});

test('an empty or unexpanded value counts as unset', async (t) => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: what a host passes for an option that it did not expand
  for (const unset of ['', ' ', '${user_config.x}']) {
    const env = {
      CODEX_BRIDGE_CODEX_COMMAND: unset,
      CODEX_CLI_PATH: 'second',
      CODEX_BRIDGE_TIMEOUT_MS: unset,
    };
    const found = await settings(t, { timeoutMs: 7 }, env);
    assert.deepEqual([found.codexCommand, found.timeoutMs], ['second', 7]);
    assert.equal(bridgeHome({ CODEX_BRIDGE_HOME: unset }), join(homedir(), '.codex-bridge'));
  }
});

test('lists of paths use the PATH delimiter, and ~ is the home folder', async (t) => {
  const env = {
    CODEX_BRIDGE_ALLOWED_ROOTS: ['/a,b', '', '~/c'].join(delimiter),
    CODEX_BRIDGE_CODEX_ARGS_JSON: '["-c","a b"]',
  };
  const { allowedRoots, codexArgs } = await settings(t, {}, env);
  assert.deepEqual(allowedRoots, [resolve('/a,b'), join(homedir(), 'c')]);
  assert.deepEqual(codexArgs, ['-c', 'a b']);
});

test('a bad value is an error that names its source', async (t) => {
  for (const [message, ...sources] of [
    [/config\.json: Unknown key "policy\.readOnly"/, { policy: { readOnly: true } }],
    [/config\.json: "src" is relative/, { allowedRoots: ['src'] }],
    [/^CODEX_BRIDGE_TIMEOUT_MS: .*not "5m"/, {}, { CODEX_BRIDGE_TIMEOUT_MS: '5m' }],
    [/^CODEX_BRIDGE_TIMEOUT_MS: .*up to 2147483647/, {}, { CODEX_BRIDGE_TIMEOUT_MS: '9999999999' }],
    [
      /^CODEX_BRIDGE_POLICY_READONLY: .*true or false/,
      {},
      { CODEX_BRIDGE_POLICY_READONLY: 'ture' },
    ],
    [
      /^CODEX_BRIDGE_CODEX_ARGS_JSON: .*not valid JSON/,
      {},
      { CODEX_BRIDGE_CODEX_ARGS_JSON: '-c x' },
    ],
    [/^--tools: .*not "all"/, {}, {}, { '--tools': 'core,all' }],
  ]) {
    await assert.rejects(settings(t, ...sources), { kind: 'invalid_request', message });
  }
});
