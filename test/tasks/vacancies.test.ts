// A sandbox that hides other tasks' folders fails to start if one of them goes at that moment.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { open } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { until } from '../support/wait.ts';

const ISOLATED = { writablePaths: ['.'], isolate: true };

test('the folders of a discarded task stay, empty, until no task runs', POSIX, async (t) => {
  const { w, start, delegate, settle } = await open(t, { files: { a: 'a\n' } });
  const worktrees = join(w.bridgeHome, 'worktrees');
  const earlier = await delegate('echo earlier > a', ISOLATED);
  const folders = readdirSync(worktrees);
  assert.equal(folders.length, 2);

  const asked = w.codexModel.requests.length;
  const gate = join(w.root, 'go');
  const running = start(`until test -e ${gate}; do sleep 0.05; done; echo later > a`, ISOLATED);
  await until(() => w.codexModel.requests.length > asked, 'the turn');
  await settle(earlier, 'discard');
  for (const name of folders) assert.deepEqual(readdirSync(join(worktrees, name)), []);
  const again = await settle(earlier, 'discard');
  assert.equal(again.warnings[0].code, 'already_settled');

  w.write(gate, '');
  const later = await running.result;
  assert.equal(later.status, 'completed');
  assert.equal(readdirSync(worktrees).length, 2);
  await settle(later, 'discard');
  assert.deepEqual(readdirSync(worktrees), []);
  assert.deepEqual(readdirSync(join(w.bridgeHome, 'scratch')), []);
});
