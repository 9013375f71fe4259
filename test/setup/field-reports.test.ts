// Start-up faults of other bridges on Windows, as far as another system can show them. The text of .cmd shims is in
// base/executables.test.ts.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { until } from '../support/wait.ts';
import { userWorld } from './support.ts';

test("with only npm's launcher on PATH, doctor starts Codex and a prompt arrives unchanged", {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await userWorld(t, { codex: false, git: false, codexScript: [{ say: 'Got it.' }] });
  const env = { PATH: join(w.home, 'npm 全局') };
  mkdirSync(env.PATH);
  symlinkSync(CODEX.new.launcher, join(env.PATH, 'codex'));
  const bridge = await w.bridge({ env });

  const task = 'First line & echo ^ %PATH%\r\n"second" \'line\' $(id) !x!\n第三行 | > \\';
  assert.equal((await bridge.call('delegate_to_codex', { task })).answer, 'Got it.');
  assert.ok(w.codexModel.requests[0].userTexts.some((text) => text.includes(task)));
  const { checks } = await bridge.call('codex_bridge_doctor');
  assert.equal(checks.find(({ detail }) => detail.includes(CODEX.new.version))?.status, 'ok');
});

test('with SHELL set to Git Bash, a cancel ends a grandchild and closes the model request', {
  skip: IS_WINDOWS,
}, async (t) => {
  const codexScript = [
    { shell: "sh -c 'sleep 601; true'", args: { yield_time_ms: 250 } },
    { hang: true },
  ];
  const w = await userWorld(t, { codexScript });
  const used = join(w.root, 'shell-was-used');
  const shell = w.write(
    join(w.root, 'Program Files/Git/bin/bash.exe'),
    `#!/bin/sh\ntouch ${used}\n`,
    { mode: 0o755 },
  );
  const bridge = await w.bridge({ env: { SHELL: shell, LANG: 'zh_CN.UTF-8' } });
  const isSleeping = () => w.processes().some(({ command }) => command === 'sleep 601');

  const call = bridge.start('delegate_to_codex', { task: 'Wait.' });
  const request = await Promise.race([until(() => w.codexModel.requests[1]), call.result]);
  assert.match(request.toolOutputs?.[0] ?? JSON.stringify(request), /Process running/);
  await until(isSleeping);
  call.cancel();
  await until(() => request.closed && !isSleeping());
  await until(async () => (await bridge.call('get_bridge_task')).tasks[0].status === 'cancelled');
  assert.equal(w.exists(used), false);
});
