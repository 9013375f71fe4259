import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { findClashes } from '../../plugins/codex-capability-bridge/src/checkout/transaction.ts';
import { Blobs } from '../../plugins/codex-capability-bridge/src/patch/blobs.ts';
import { createBareWorld } from '../support/world.ts';

test('a file clashes with one that the same steps write in place of its folder', async (t) => {
  const w = await createBareWorld(t, { git: false });
  const blobs = new Blobs(join(w.root, 'blobs'));
  const after = { kind: 'file', mode: 0o644, hash: blobs.put(Buffer.from('x')) };
  const steps = ['a', 'a/b', 'c/d'].map((path) => ({ path, before: null, after }));
  assert.deepEqual(await findClashes(w.project, steps, blobs), ['a/b']);
});
