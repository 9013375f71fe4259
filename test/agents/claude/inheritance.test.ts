// The metadata here has the shapes that both Codex versions send. A stale one cannot be had from them on demand.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { POSIX } from '../../support/machine.ts';
import { codesOf } from '../../support/results.ts';
import { createWorld } from '../../support/world.ts';
import { claudeBridge } from './helpers.ts';

const special = (kind, access) => ({ path: { type: 'special', value: { kind } }, access });
const DISABLED = { type: 'disabled' };

function managed(entries, network = 'restricted') {
  return {
    type: 'managed',
    network,
    file_system: { type: 'restricted', entries: [special('root', 'read'), ...entries] },
  };
}

test("a task's grant under its caller's sandbox", async (t) => {
  const files = { 'src/a.js': '', 'src/vendor/v.js': '', 'docs/a.md': '', 'one.txt': '' };
  const w = await createWorld(t, {
    files,
    inTemp: true,
    config: { policy: { allowNetwork: true } },
  });
  const { ask } = await claudeBridge(w);
  const at = (path, access = 'write') => ({ path: { type: 'path', path: w.path(path) }, access });
  const denied = (pattern) => ({
    path: { type: 'glob_pattern', pattern: w.path(pattern) },
    access: 'deny',
  });
  const metaFor = (mode, permissionProfile, cwd = '.') => ({
    'x-codex-turn-metadata': { sandbox_mode: mode },
    'codex/sandbox-state-meta': permissionProfile && {
      sandboxCwd: pathToFileURL(w.path(cwd)).href,
      permissionProfile,
    },
  });
  async function granted(meta, args = { writablePaths: ['.'] }, send = ask) {
    const { grant, failure } = await send([], { preview: true, ...args }, 'delegate_to_claude', {
      meta,
    });
    return failure?.kind ?? grant.writablePaths.toSorted();
  }
  const writing = (...entries) => metaFor('workspace-write', managed(entries));

  for (const [name, meta, expected] of [
    ['full access', metaFor('danger-full-access', DISABLED), ['.']],
    ['a writable root', metaFor('danger-full-access', managed([special('root', 'write')])), ['.']],
    [
      'a folder and a file',
      writing(at('docs'), at('one.txt'), at('one.txt/.git')),
      ['docs', 'one.txt'],
    ],
    [
      'only the temp folder, in which the project lies',
      writing(special('tmpdir', 'write'), special('slash_tmp', 'write')),
      'policy_denied',
    ],
    ['another project', writing(at('../other')), 'policy_denied'],
    ['a denied pattern', writing(at('src'), at('docs'), denied('src/**/*.env')), ['docs']],
    [
      'read-only now, writing a turn ago',
      metaFor('read-only', managed([at('.')])),
      'policy_denied',
    ],
    ['writing now, read-only a turn ago', writing(), 'policy_denied'],
    ['the coarse form alone', metaFor('workspace-write'), ['.']],
    [
      'a form that cannot be read',
      metaFor('workspace-write', { type: 'managed', file_system: { entries: 5 } }),
      'policy_denied',
    ],
  ]) {
    await t.test(name, async () => assert.deepEqual(await granted(meta), expected));
  }

  await t.test('writing src now, full access a turn ago', async () => {
    const meta = metaFor('workspace-write', DISABLED, 'src');
    const pinned = await claudeBridge(w, { env: { CLAUDE_PROJECT_DIR: w.project } });
    assert.deepEqual(await granted(meta, undefined, pinned.ask), ['src']);
  });

  await t.test('a closed folder cannot be asked for by name', async () => {
    assert.equal(
      await granted(writing(at('.'), at('src/vendor', 'deny')), { writablePaths: ['src/vendor'] }),
      'policy_denied',
    );
  });

  await t.test('the network is passed on only where the caller has it', async () => {
    assert.equal(await granted(writing(at('.')), { network: true }), 'policy_denied');
    assert.deepEqual(
      await granted(metaFor('read-only', managed([], 'enabled')), { network: true }),
      [],
    );
  });

  await t.test(
    "a parent's grant does not reopen what the caller has closed, and a damaged one grants nothing",
    async () => {
      const writable = ['docs', 'src/vendor'].map((path) => ({
        path: w.path(path),
        isFile: false,
      }));
      const chain = JSON.stringify({
        depth: 1,
        writable,
        readOnly: [],
        network: false,
        parents: [],
      });
      const nested = await claudeBridge(w, { env: { CODEX_BRIDGE_CHAIN: chain } });
      assert.deepEqual(await granted(writing(at('.'), at('src', 'read')), undefined, nested.ask), [
        'docs',
      ]);
      const damaged = await claudeBridge(w, { env: { CODEX_BRIDGE_CHAIN: chain.slice(1) } });
      assert.equal(await granted({}, undefined, damaged.ask), 'policy_denied');
    },
  );

  await t.test('nor does a path in the policy', async () => {
    const limited = await claudeBridge(w, {
      env: { CODEX_BRIDGE_POLICY_WRITABLE_PATHS: 'src/vendor' },
    });
    assert.equal(
      await granted(writing(at('.'), at('src', 'read')), undefined, limited.ask),
      'policy_denied',
    );
  });

  await t.test(
    'a read-only caller gets no branch from isolate, and no write from a check',
    POSIX,
    async () => {
      const args = { isolate: true, checks: [['touch', 'by-check.txt']] };
      const result = await ask(['ok'], args, 'delegate_to_claude', {
        meta: metaFor('read-only', managed([])),
      });
      assert.equal(result.failure.kind, 'check_failed');
      assert.equal(w.exists('by-check.txt'), false);
      assert.ok(codesOf(result).includes('not_isolated'));
      assert.equal(w.git('branch', '--list', 'codex-bridge/*'), '');
    },
  );
});
