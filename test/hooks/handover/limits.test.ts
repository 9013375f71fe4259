import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { shellLine } from '../../../plugins/codex-capability-bridge/src/base/shell-line.ts';
import { PLUGIN_DIR } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { needs } from '../../support/needs.ts';
import { createBareWorld, createWorld } from '../../support/world.ts';

const HANDOVER = 'codex-capability-bridge:handover';

test('a transcript of 200 MB is handed over with a heap of 48 MB', async (t) => {
  const w = await createWorld(t);
  const path = w.write(join(w.root, 'huge.jsonl'), '');
  const padding = 'word '.repeat(20_000);
  for (let at = 0; at < 2000; at++) {
    const message = { content: `Message ${at}. ${padding}` };
    const row = { type: 'user', uuid: `${at}`, parentUuid: `${at - 1}`, message };
    appendFileSync(path, `${JSON.stringify(row)}\n`);
  }
  const hook = (event) =>
    w.cli(['internal-hook', 'handover'], {
      input: JSON.stringify({ transcript_path: path, ...event }),
      env: { NODE_OPTIONS: '--max-old-space-size=48' },
    });
  const { stopReason } = JSON.parse((await hook({ command_name: HANDOVER })).stdout);
  assert.match(stopReason, /Sent: 4 messages.*Left out: 1,996 older messages/);
  assert.equal((await hook({ command_name: 'another:handover' })).stdout, '');
});

test('the slash command says so when there is nothing to hand over', async (t) => {
  const w = await createWorld(t);
  const { stdout } = await w.claude(['--plugin-dir', PLUGIN_DIR], `/${HANDOVER}`);
  assert.match(stdout, /Nothing was handed over.*nothing has been said/);
  assert.deepEqual(w.claudeModel.requests, []);
});

for (const [platform, shell, options, programs] of [
  ['linux', '/bin/sh', POSIX, []],
  ['win32', 'pwsh', needs('pwsh'), ['pwsh']],
]) {
  test(`${shell} takes each part of a command as text`, options, async (t) => {
    const odd = "a b’s 'c' $HOME `d` [e]; é";
    const w = await createBareWorld(t, { name: odd, git: false, programs });
    const print = 'console.log(JSON.stringify([process.cwd(), process.env.ODD, process.argv[2]]))';
    const words = [process.execPath, w.write('print.js', print), odd];
    const line = shellLine(w.project, { words, env: { ODD: odd } }, platform);
    const { stdout, stderr } = await w.run(shell, ['-c', line], { cwd: w.home });
    assert.deepEqual(JSON.parse(stdout || 'null'), [w.project, odd, odd], stderr);
  });
}
