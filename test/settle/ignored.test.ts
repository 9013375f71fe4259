// Isolated work that lies in a folder which git ignores, and which was there before.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { POSIX } from '../contracts/helpers.ts';
import { assertCompleted, warningCodes } from '../main-job/support.ts';
import { codexWorld } from '../setups/helpers.ts';

test('it is applied where the grant or the output names a folder above it', POSIX, async (t) => {
  const files = {
    '.gitignore': 'generated/\nout/\n',
    'src/a.js': 'a\n',
    'src/generated/v.js': 'old\n',
    'out/kept.txt': 'kept\n',
  };
  const { w, bridge, ask } = await codexWorld(t, { files, codexHome: { images: true } });
  const settle = ({ taskId }, action) => bridge.call('settle_bridge_task', { taskId, action });

  const script = [{ shell: 'echo new > src/generated/v.js' }, { say: 'done' }];
  const generated = assertCompleted(await ask(script, { writablePaths: ['src'], isolate: true }));
  assert.deepEqual(generated.changedFiles, [{ path: 'src/generated/v.js', change: 'modified' }]);
  assert.deepEqual(warningCodes(await settle(generated, 'apply')), []);
  assert.equal(w.read('src/generated/v.js'), 'new\n');
  await settle(generated, 'undo');
  assert.equal(w.read('src/generated/v.js'), 'old\n');

  const args = { capability: 'imagegen', isolate: true, outputPath: 'out/' };
  const drawn = assertCompleted(
    await ask([{ image: 'a cat' }, { say: 'done' }], args, 'run_codex_capability'),
  );
  const applied = await settle(drawn, 'apply');
  assert.deepEqual(warningCodes(applied), []);
  assert.deepEqual(w.read(applied.artifacts[0].path, null), w.codexModel.png);
  assert.equal(w.read('out/kept.txt'), 'kept\n');
});
