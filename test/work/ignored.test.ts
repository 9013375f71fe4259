// Isolated work that lies in a folder which git ignores, and which was there before.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codexWorld } from '../agents/codex/helpers.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, codesOf } from '../support/results.ts';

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
  assert.deepEqual(codesOf(await settle(generated, 'apply')), []);
  assert.equal(w.read('src/generated/v.js'), 'new\n');
  await settle(generated, 'undo');
  assert.equal(w.read('src/generated/v.js'), 'old\n');

  const args = { capability: 'imagegen', isolate: true, outputPath: 'out/' };
  const drawn = assertCompleted(
    await ask([{ image: 'a cat' }, { say: 'done' }], args, 'run_codex_capability'),
  );
  const applied = await settle(drawn, 'apply');
  assert.deepEqual(codesOf(applied), []);
  assert.deepEqual(w.read(applied.artifacts[0].path, null), w.codexModel.png);
  assert.equal(w.read('out/kept.txt'), 'kept\n');
});
