// Real Codex calls the bridge as setup registered it, and the bridge calls real Claude Code.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { codesOf, pathsOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { createWorld } from '../../support/world.ts';
import { callBridge, lastToolResult, NEEDS_SHELL, tryWriting, write } from './helpers.ts';

const FILES = {
  'src/sum.js': 'export const sum = (a, b) => a + b;\n',
  'src/vendor/v.js': '',
  'docs/a.md': '',
};

function profile(paths) {
  const entries = Object.entries({ ':root': 'read', ...paths }).map(
    ([path, access]) => `${JSON.stringify(path)}="${access}"`,
  );
  return ['-c', 'default_permissions="own"', '-c', `permissions.own={filesystem={${entries}}}`];
}

for (const codex of CODEX_VERSIONS) {
  test(`from the ${codex} Codex, after setup`, POSIX, async (t) => {
    const w = await createWorld(t, { codex, files: FILES });
    const setup = await w.cli(['setup', 'codex']);
    assert.equal(setup.code, 0, setup.stderr);
    const approve = ['-c', /-c (\S+approval_mode\S+)/.exec(setup.stdout)[1]];

    async function exec(flags, tool, args, claudeSteps = []) {
      w.claudeModel.setScript(claudeSteps);
      w.codexModel.setScript([callBridge(tool, args), { say: 'relayed' }]);
      const { stdout, stderr } = await w.codex(['exec', ...flags, 'ask Claude']);
      assert.equal(stdout.trim(), 'relayed', stderr);
      return lastToolResult(w.codexModel.requests.at(-1));
    }
    const delegate = (flags, writablePaths, steps) =>
      exec([...approve, ...flags], 'delegate_to_claude', { task: 'go', writablePaths }, steps);

    await t.test('a review runs headless, with no more flags', async () => {
      w.write('src/sum.js', 'export const sum = (a, b) => a - b;\n');
      const finding = {
        severity: 'high',
        title: 'It subtracts',
        file: 'src/sum.js',
        line: 1,
        detail: 'Use +.',
      };
      const steps = [
        { call: 'StructuredOutput', input: { summary: 'One bug.', findings: [finding] } },
      ];
      const result = await exec(['--sandbox', 'read-only'], 'review_with_claude', {}, steps);
      assert.deepEqual(
        result.findings,
        [
          {
            ...finding,
            id: 'F1',
            by: ['claude'],
            state: 'open',
            located: true,
            code: 'export const sum = (a, b) => a - b;',
          },
        ],
        JSON.stringify(result),
      );
      assert.match(w.claudeModel.requests[0].text, /\+export const sum = \(a, b\) => a - b/);
    });

    await t.test('a scoped edit needs the flag that setup names', async () => {
      const steps = [{ calls: [write(w.path('src/new.js')), write(w.path('docs/new.md'))] }];
      const flags = ['--sandbox', 'workspace-write'];
      const refused = await exec(
        flags,
        'delegate_to_claude',
        { task: 'go', writablePaths: ['src'] },
        steps,
      );
      assert.equal(refused.status, undefined);
      assert.equal(w.exists('src/new.js'), false);
      const result = await delegate(flags, ['src'], steps);
      assert.equal(result.status, 'completed');
      assert.deepEqual(pathsOf(result), ['src/new.js']);
      assert.equal(w.exists('docs/new.md'), false);

      const undo = await exec([...approve, '--sandbox', 'read-only'], 'settle_bridge_task', {
        taskId: result.taskId,
        action: 'undo',
      });
      assert.equal(undo.failure.kind, 'policy_denied');
      assert.equal(w.exists('src/new.js'), true);
    });

    await t.test('a read-only Codex cannot write through Claude', async () => {
      const before = treeOf(w.project);
      const result = await delegate(['--sandbox', 'read-only'], ['.'], [write(w.path('a.txt'))]);
      assert.equal(result.failure.kind, 'policy_denied');
      assert.deepEqual(treeOf(w.project), before);
    });

    await t.test('a Codex that is limited to src passes that on, with its exceptions', async () => {
      const flags = profile({ [w.path('src')]: 'write', [w.path('src/vendor')]: 'read' });
      const calls = ['src/b.js', 'src/vendor/b.js', 'docs/b.md'].map((path) => write(w.path(path)));
      const result = await delegate(flags, ['.'], [{ calls }]);
      assert.deepEqual(result.grant.writablePaths, ['src']);
      assert.deepEqual(pathsOf(result), ['src/b.js']);
      assert.equal(result.declined.length, 2);
      assert.ok(codesOf(result).includes('grant_narrowed'));
    });

    await t.test("its exceptions bind Claude's shell too", NEEDS_SHELL, async () => {
      const flags = profile({ [w.project]: 'write', [w.path('docs')]: 'read' });
      const result = await delegate(flags, ['.'], [tryWriting('docs/c.md', 'c.txt')]);
      assert.deepEqual(pathsOf(result), ['c.txt']);
      assert.equal(w.exists('docs/c.md'), false);
    });
  });
}
