// Each stated limit, on both sides, in a bridge whose heap is capped.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fakeCodex } from '../support/fake-codex.ts';
import { createWorld } from '../support/world.ts';

const MIB = 1024 * 1024;
const HEAP_CAP = { NODE_OPTIONS: '--max-old-space-size=256' };
const PEAK_MB = 600;
const LIMITED = { timeout: 60_000 };

async function cappedBridge(t, w, env) {
  const bridge = await w.bridge({ env: { ...HEAP_CAP, ...env } });
  const checkPeak = async () => {
    assert.deepEqual(await bridge.request('ping'), {});
    if (process.platform !== 'linux') return;
    const peak =
      /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${bridge.child.pid}/status`, 'utf8'))[1] / 1024;
    t.diagnostic(`peak memory ${Math.round(peak)} MB`);
    assert.ok(peak < PEAK_MB, `${peak} MB`);
  };
  return { bridge, checkPeak };
}

test(
  'a task text of 1,000,000 characters runs, and one more is refused with both sizes',
  LIMITED,
  async (t) => {
    const w = await createWorld(t, { codexScript: [{ say: 'done' }] });
    const { bridge, checkPeak } = await cappedBridge(t, w);
    const task = '猫 '.repeat(500_000);
    assert.equal((await bridge.call('delegate_to_codex', { task })).answer, 'done');
    assert.ok(w.codexModel.requests[0].userTexts.at(-1).endsWith(task));
    const refused = await bridge.call('delegate_to_codex', { task: `${task}x` });
    assert.match(refused.failure.message, /1,000,001 characters; the limit is 1,000,000/);
    await checkPeak();
  },
);

test(
  'a line of 16 MiB from the host is read, and one of 700 MiB is refused without being held',
  LIMITED,
  async (t) => {
    const w = await createWorld(t);
    const { bridge, checkPeak } = await cappedBridge(t, w);
    const frame = JSON.stringify({
      jsonrpc: '2.0',
      id: 100,
      method: 'ping',
      params: { pad: '' },
    }).length;
    assert.deepEqual(await bridge.request('ping', { pad: 'x'.repeat(16 * MIB - frame) }, 100), {});
    await assert.rejects(
      bridge.request('ping', { pad: 'x'.repeat(16 * MIB - frame + 1) }, 101),
      /16,777,217 bytes.*16,777,216/,
    );
    const chunk = Buffer.alloc(MIB, 'x');
    for (let sent = 0; sent < 700; sent++)
      await new Promise((done) => bridge.child.stdin.write(chunk, done));
    bridge.sendRaw('\n');
    await checkPeak();
    assert.match(bridge.messages.findLast(({ error }) => error).error.message, /734,003,200 bytes/);
  },
);

test(
  'a line from the agent may have 64 MiB, and a longer one fails the task',
  LIMITED,
  async (t) => {
    const w = await createWorld(t);
    const line = (mebibytes) => [
      { raw: '{"method":"noise","params":{"pad":"' },
      { raw: 'x'.repeat(1024), times: mebibytes * 1024 },
      { raw: '"}}\n' },
    ];
    for (const mebibytes of [63, 65]) {
      const fake = fakeCodex(w, {
        on: {
          'turn/start': [
            { begin: true },
            ...line(mebibytes),
            { say: 'done' },
            { delayMs: 200 },
            { complete: 'completed' },
          ],
        },
      });
      const { bridge, checkPeak } = await cappedBridge(t, w, fake.env);
      const result = await bridge.call('delegate_to_codex', { task: 'go' });
      if (mebibytes < 64) assert.equal(result.status, 'completed');
      else assert.match(result.failure.message, /68,157,4\d\d bytes.*67,108,864/);
      await checkPeak();
    }
  },
);

test(
  'a result holds 20,000 characters of an answer and 200 entries of a list, and counts the rest',
  LIMITED,
  async (t) => {
    const codexScript = [
      { shell: 'for n in $(seq 3000); do echo $n > $n; done' },
      { say: 'word '.repeat(1_000_000) },
    ];
    const w = await createWorld(t, { codexScript });
    const { bridge, checkPeak } = await cappedBridge(t, w);
    const { answer, changedFiles, omitted } = await bridge.call('delegate_to_codex', {
      task: 'go',
      writablePaths: ['.'],
    });
    assert.deepEqual(
      [answer.length, changedFiles.length, omitted],
      [20_000, 200, { answer: 4_980_000, changedFiles: 2800 }],
    );
    await checkPeak();
  },
);

test('a huge image, schema, grant or output of a check costs little', LIMITED, async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: 'done' }] });
  const { bridge, checkPeak } = await cappedBridge(t, w);
  w.write('big.png', Buffer.alloc(20 * MIB + 1));
  const refusals = [
    [{ images: ['big.png'] }, /20,971,521 bytes; the limit is 20,971,520/],
    [{ outputSchema: { description: 'x'.repeat(5 * MIB) } }, /5,242,898 characters.*30,000/],
    [{ writablePaths: Array(100_000).fill('a') }, /100,000 entries; the limit is 256/],
  ];
  for (const [args, message] of refusals)
    assert.match(
      (await bridge.call('delegate_to_codex', { task: 'go', ...args })).failure.message,
      message,
    );
  const { checks } = await bridge.call('delegate_to_codex', {
    task: 'go',
    checks: [['sh', '-c', 'yes noise | head -c 30000000; echo the end; false']],
  });
  assert.ok(
    checks[0].output.length < 7000 && checks[0].output.endsWith('the end\n'),
    checks[0].output.slice(-200),
  );
  await checkPeak();
});
