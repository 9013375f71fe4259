import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { open } from '../support/calls.ts';
import { assertCompleted, codesOf } from '../support/results.ts';
import { linkPrograms, needsToolchain } from './programs.ts';

test(
  "in a colocated jj repository, settling abandons none of the user's commits",
  needsToolchain('jj'),
  async (t) => {
    const env = { JJ_USER: 'Test', JJ_EMAIL: 'test@example.invalid' };
    const { w, delegate, settle } = await open(t, { files: { a: 'a\n' }, env });
    linkPrograms(w, ['jj']);
    async function jj(...args) {
      const { code, stdout, stderr } = await w.run('jj', args);
      assert.equal(code, 0, stderr);
      return stdout;
    }
    await jj('git', 'init', '--colocate');
    for (const action of ['apply', 'discard']) {
      w.write(`mine-${action}`, 'mine\n');
      await jj('commit', '--message', `Before the ${action}`);
      const task = assertCompleted(
        await delegate(`echo ${action} > a`, { writablePaths: ['.'], isolate: true }),
      );
      await delegate('echo more > b', { threadId: task.threadId });
      assert.equal(w.git('show', `${task.branch}:a`, `${task.branch}:b`), `${action}\nmore`);
      await jj('status');
      assert.deepEqual(codesOf(await settle(task, action)), []);
      assert.match(await jj('log', '--revisions', '::@'), new RegExp(`Before the ${action}`));
      assert.deepEqual([w.read(`mine-${action}`), w.read('a')], ['mine\n', 'apply\n']);
      assert.doesNotMatch(w.git('for-each-ref'), /codex-bridge/);
      rmSync(w.path('b'), { force: true });
    }
  },
);
