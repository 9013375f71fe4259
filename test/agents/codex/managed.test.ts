// An organisation's requirements.toml, laid over /etc in a mount namespace of Codex's own.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsOnLinux } from '../../support/needs.ts';
import { assertCompleted, assertFails, warningOf } from '../../support/results.ts';
import { createWorld } from '../../support/world.ts';
import { ROUTES } from './helpers.ts';

const LINUX = needsOnLinux('unshare', 'mount');
const allowing = (...names) =>
  `default_permissions = ":workspace"\n[allowed_permission_profiles]\n${names.map((name) => `"${name}" = true\n`).join('')}`;

for (const [codex, transport] of ROUTES) {
  test(`a managed policy, over ${transport}`, LINUX, async (t) => {
    const w = await createWorld(t, { codex, programs: ['unshare', 'mount'] });
    const layer = join(w.root, 'layer');
    const mount = `mount -t overlay overlay -o ro,lowerdir=${layer}:/etc /etc && exec "$0" "$@"`;
    const script = `#!/bin/sh\nexec unshare -Urm sh -c '${mount}' '${w.codexBinary}' "$@"\n`;
    const env = {
      CODEX_BRIDGE_CODEX_COMMAND: w.write(join(w.root, 'managed'), script, { mode: 0o755 }),
    };
    const bridge = await w.bridge({ env });
    const config = w.read(join(w.codexHome, 'config.toml'));
    const under = (policy, args) => {
      w.write(join(layer, 'codex', 'requirements.toml'), policy);
      w.codexModel.requests.length = 0;
      w.codexModel.setScript([
        { shell: `echo x > a.txt; echo x > ${w.tmp}/b.txt; echo ran` },
        { say: 'done' },
      ]);
      return bridge.call('delegate_to_codex', { task: 'go', ...args });
    };
    const sandboxCheck = async () =>
      (await bridge.call('codex_bridge_doctor')).checks.find(({ name }) => name === 'Sandbox');

    for (const policy of [
      allowing(':workspace', ':read-only'),
      'allowed_sandbox_modes = ["read-only"]',
    ]) {
      await t.test(
        `read-only tasks run and write nothing, and write tasks are refused: ${policy.split(' ')[0]}`,
        async () => {
          const result = assertCompleted(await under(policy));
          assert.equal(result.transport, transport);
          assert.match(w.codexModel.requests[1].toolOutputs[0], /ran/);
          assert.deepEqual([w.exists('a.txt'), w.exists(join(w.tmp, 'b.txt'))], [false, false]);
          if (policy.includes('profiles'))
            assert.match(warningOf(result, 'managed_sandbox'), /:read-only/);
          assertFails(
            await under(policy, { writablePaths: ['.'] }),
            'policy_denied',
            /managed policy/,
            /read-only/,
          );
          assert.equal(w.codexModel.requests.length, 0);
          const { status, detail } = await sandboxCheck();
          assert.deepEqual([status, /managed policy/.test(detail)], ['warn', true]);
        },
      );
    }

    await t.test('with no read-only sandbox nothing runs, and doctor says why', async () => {
      assertFails(
        await under(allowing(':workspace')),
        'policy_denied',
        /no read-only sandbox/,
        /administrator/,
      );
      assert.equal(w.codexModel.requests.length, 0);
      const { status, detail } = await sandboxCheck();
      assert.deepEqual([status, /no read-only sandbox/.test(detail)], ['fail', true]);
      assert.equal(w.read(join(w.codexHome, 'config.toml')), config);
    });
  });
}
