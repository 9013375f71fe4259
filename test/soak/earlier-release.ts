// Work that release 0.2.0 has left in the home. It must outlast the whole run.
import assert from 'node:assert/strict';
import { unpackReleasedServer } from '../support/released.ts';

const FILE = 'from-an-earlier-release.txt';

/** Gives the id of an isolated task that nobody has settled. */
export async function leaveEarlierWork(w) {
  const released = await w.bridge({ server: unpackReleasedServer(w, '0.2.0') });
  w.codexModel.setScript([{ shell: `echo old > ${FILE}` }, { say: 'Done.' }]);
  const { taskId } = await released.call('delegate_to_codex', {
    task: 'Write it.',
    writablePaths: ['.'],
    isolate: true,
  });
  await released.close();
  return taskId;
}

export async function settleEarlierWork(w, bridge, taskId) {
  await bridge.call('settle_bridge_task', { taskId, action: 'apply' });
  assert.equal(w.read(FILE), 'old\n');
  await bridge.call('settle_bridge_task', { taskId, action: 'undo' });
}
