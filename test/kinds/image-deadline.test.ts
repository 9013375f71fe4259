// The default deadline is five minutes, so these tests shorten it in the plan and run that in this process.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep, setImmediate as tick } from 'node:timers/promises';
import { thisProcess } from '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
import { Countdown } from '../../plugins/codex-capability-bridge/src/base/time.ts';
import { planRequest } from '../../plugins/codex-capability-bridge/src/jobs/planning.ts';
import { execute } from '../../plugins/codex-capability-bridge/src/jobs/run/execute.ts';
import { createRecord } from '../../plugins/codex-capability-bridge/src/jobs/run/first-record.ts';
import { ImagePauses } from '../../plugins/codex-capability-bridge/src/jobs/run/image-pauses.ts';
import { callerFor } from '../../plugins/codex-capability-bridge/src/kinds/request.ts';
import { loadSettings } from '../../plugins/codex-capability-bridge/src/tools/settings.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { createWorld } from '../support/world.ts';

const DEADLINE_MS = 6000;
const HOST = {
  signal: new AbortController().signal,
  meta: {},
  roots: async () => [],
  progress() {},
};

for (const codex of CODEX_VERSIONS) {
  test(`time in the ${codex} Codex's image tool counts only against a chosen deadline`, async (t) => {
    const w = await createWorld(t, {
      codex,
      codexHome: { images: true },
      codexScript: ({ afterTool }) => (afterTool ? { say: 'Done.' } : { image: 'a cat' }),
      codexModel: {
        route: ({ path }) => (path.includes('/images/') ? sleep(DEADLINE_MS + 200) : undefined),
      },
    });
    const { env } = process;
    process.env = w.env;
    t.after(() => {
      process.env = env;
    });
    const caller = callerFor(loadSettings({ '--project-dir': w.project }, 'codex'), HOST);
    const request = { agent: 'codex', capability: 'imagegen', task: 'A cat.', writablePaths: [] };
    const run = async (more) => {
      const { plan } = await planRequest({ ...request, ...more }, caller);
      const record = createRecord(plan, caller.store, thisProcess(), false);
      return execute({ ...plan, timeoutMs: DEADLINE_MS }, caller.store, record, HOST);
    };
    const [byDefault, chosen] = await Promise.all([run({}), run({ timeoutSeconds: 6 })]);
    assert.equal(byDefault.status, 'completed', JSON.stringify(byDefault));
    assert.equal(chosen.failure?.kind, 'timeout');
  });
}

test('the clock goes on after the last image, or six minutes into one', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const pass = async (ms) => {
    await tick();
    t.mock.timers.tick(ms);
    await tick();
  };
  const start = () => {
    const onExpiry = t.mock.fn();
    const deadline = new Countdown(10_000, onExpiry);
    deadline.counting(() => new Promise(() => {}));
    return { pauses: new ImagePauses(deadline), hasExpired: () => onExpiry.mock.callCount() > 0 };
  };

  const two = start();
  for (const callId of ['a', 'b']) two.pauses.note({ callId, isRunning: true });
  two.pauses.note({ callId: 'a', isRunning: false });
  await pass(90_000);
  assert.equal(two.hasExpired(), false);
  two.pauses.note({ callId: 'b', isRunning: false });
  await pass(10_000);
  assert.equal(two.hasExpired(), true);

  const stuck = start();
  stuck.pauses.note({ callId: 'a', isRunning: true });
  await pass(359_000);
  await pass(1000);
  assert.equal(stuck.hasExpired(), false);
  await pass(10_000);
  assert.equal(stuck.hasExpired(), true);
});
