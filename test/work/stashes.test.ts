// The user works with git's stash while a task runs.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inProcess } from '../support/in-process.ts';

const LINES = '1\n2\n3\n4\n5\n6\n7\n';

/** A project whose stash holds an edit of `long`, and the untracked `draft`. */
async function withStash(t) {
  const { w, call, delegate } = await inProcess(t, { files: { a: 'a\n', long: LINES } });
  w.write('long', `first\n${LINES}`);
  w.write('draft', 'mine\n');
  w.git('stash', '--include-untracked');
  async function during(act, args) {
    const result = await delegate([act], { writablePaths: ['.'], ...args });
    const changed = result.changedFiles.map(({ path }) => path);
    const warning = result.warnings.find(({ code }) => code === 'head_moved')?.message;
    const undo = () => call('settle_bridge_task', { taskId: result.taskId, action: 'undo' });
    return { changed, concurrent: result.concurrentChanges, warning, undo };
  }
  return { w, during };
}

for (const verb of ['apply', 'pop']) {
  test(`what "stash ${verb}" merges into a newer commit is not the task's`, async (t) => {
    const { w, during } = await withStash(t);
    w.write('long', `${LINES}last\n`);
    w.git('commit', '--all', '--message', 'Newer');
    const { changed, concurrent, warning, undo } = await during(() => {
      w.git('stash', verb);
      w.write('a', 'work\n');
    });
    assert.deepEqual({ changed, concurrent }, { changed: ['a'], concurrent: ['draft', 'long'] });
    assert.match(warning, /stash was used/);
    await undo();
    assert.deepEqual(
      { a: w.read('a'), long: w.read('long'), draft: w.read('draft') },
      { a: 'a\n', long: `first\n${LINES}last\n`, draft: 'mine\n' },
    );
  });
}

test("the markers of a stash that conflicts are not the task's", async (t) => {
  const { w, during } = await withStash(t);
  w.write('long', `other\n${LINES}`);
  w.git('commit', '--all', '--message', 'Newer');
  const { changed } = await during(() => assert.throws(() => w.git('stash', 'pop')));
  assert.match(w.read('long'), /^<<<<<<< /);
  assert.deepEqual(changed, []);
});

test('undo leaves an applied file that the task edited too, also with CRLF', async (t) => {
  const { w, during } = await withStash(t);
  w.git('config', 'core.autocrlf', 'true');
  const { changed, undo } = await during(() => {
    w.git('stash', 'apply');
    w.write('draft', 'work\r\n', { flag: 'a' });
  });
  assert.deepEqual(changed, ['draft']);
  await undo();
  assert.equal(w.read('draft'), 'mine\r\nwork\r\n');
});

test("work that only looks like a stash, or went through one, stays the task's", async (t) => {
  const { w, during } = await withStash(t);
  const repeat = () => [w.write('long', `first\n${LINES}`), w.write('draft', 'mine\n')];
  const acts = {
    'git was not used': repeat,
    'the agent says that it wrote them': ({ emit }) => {
      emit({ type: 'edit', paths: repeat() });
      w.git('update-index', '--force-write-index');
    },
    'it was stashed and popped': () => {
      w.write('long', 'work\n');
      w.write('draft', 'work\n');
      w.git('stash', '--include-untracked');
      w.git('stash', 'pop');
    },
    'it was stashed and applied': () => {
      w.write('long', 'work\n');
      w.write('draft', 'work\n');
      w.git('stash', '--include-untracked');
      w.git('stash', 'apply');
    },
  };
  for (const [name, act] of Object.entries(acts)) {
    const { changed, warning = '', undo } = await during(act);
    assert.deepEqual(changed, ['draft', 'long'], name);
    assert.doesNotMatch(warning, /stash took/, name);
    await undo();
    assert.equal(w.git('status', '--porcelain'), '', name);
  }
});

test("a stash in the user's folder hides none of an isolated task's work", async (t) => {
  const { w, during } = await withStash(t);
  w.git('stash', 'pop');
  const stashAndRemove = ({ terms }) => {
    w.git('stash', '--include-untracked');
    rmSync(join(terms.access.cwd, 'draft'));
  };
  const { changed, warning } = await during(stashAndRemove, { isolate: true });
  assert.deepEqual({ changed, warning }, { changed: ['draft'], warning: undefined });
});
