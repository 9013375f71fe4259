import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { connect, open } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf } from '../support/results.ts';

const files = { 'src/auth/a': 'a\n', 'src/b': 'b\n', 'lib/c': 'c\n' };

test(
  'a path that may not be granted is refused by name, before any model call',
  POSIX,
  async (t) => {
    const { w, delegate } = await open(t, { files });
    for (const [link, target] of [
      ['out', '..'],
      ['dangling', '../none'],
      ['hooks', '.git/hooks'],
      ['loop', 'loop'],
    ])
      symlinkSync(target, w.path(link));
    const refusals = {
      policy_denied: [
        w.path('src'),
        'C:\\src',
        '../x',
        'src/../lib',
        'out',
        'out/x',
        'dangling',
        'hooks',
        '.git',
        '.GIT/config',
        '.claude/',
        '.codex/x',
        '.agents',
        '.mcp.json',
        'src/.claude/',
      ],
      invalid_request: ['src/b/x', 'loop', 'x'.repeat(300)],
    };
    for (const [kind, paths] of Object.entries(refusals)) {
      for (const path of paths) {
        const { failure } = await delegate([], { writablePaths: ['lib', path] });
        assert.equal(failure?.kind, kind, path);
        assert.ok(failure.message.includes(`"${path}"`), failure.message);
      }
    }
    const many = await delegate([], {
      writablePaths: Array.from({ length: 256 }, (_, index) => `f${index}`),
    });
    assert.match(many.failure.message, /256 separate paths; the limit .* is 64/);
    assert.equal((await delegate([], { network: true })).failure.kind, 'policy_denied');
    assert.equal(w.codexModel.requests.length, 0);
    for (const glob of ['src/**', 'src/*.ts', 'src/*', 'packages/*/src', 'src/a.{ts,js}']) {
      const { failure } = await delegate([], { writablePaths: [glob] });
      assert.match(failure.message, /looks like a glob/);
    }
    assert.equal(w.codexModel.requests.length, 0);
    assert.equal(
      (await delegate([], { writablePaths: ['app/[id]/'], preview: true })).status,
      'preview',
    );
  },
);

test('a linked .agents is named as the obstacle, and the folders beside it can be granted', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { w, delegate } = await open(t, { files });
  symlinkSync('lib', w.path('.agents'));
  assert.match(
    (await delegate([], { writablePaths: ['.'] })).failure.message,
    /\.agents is a link/,
  );
  assert.deepEqual(changesOf(await delegate('echo x > src/b', { writablePaths: ['src'] })), [
    'modified src/b',
  ]);
});

test('the grant is the true intersection with the policy', POSIX, async (t) => {
  const { w, delegate } = await open(t, {
    files,
    config: { policy: { writablePaths: ['src/auth', 'NEWS.md'] } },
  });
  const result = await delegate('for f in src/auth/a src/b NEWS.md; do echo x > $f; done', {
    writablePaths: ['.'],
  });
  assert.deepEqual(
    [changesOf(result), codesOf(result)],
    [['added NEWS.md', 'modified src/auth/a'], ['grant_narrowed']],
  );
  const grantFor = async (args) =>
    (await delegate([], { ...args, preview: true })).grant.writablePaths;
  assert.deepEqual(await grantFor({ writablePaths: ['src'] }), ['src/auth']);
  assert.deepEqual(await grantFor({ writablePaths: ['src/auth/a', 'lib'] }), ['src/auth/a']);
  assert.deepEqual(await grantFor({ writablePaths: ['.'], cwd: 'src' }), ['auth']);
  assert.equal((await delegate([], { writablePaths: ['lib'] })).failure.kind, 'policy_denied');

  const readOnly = await connect(w, { env: { CODEX_BRIDGE_POLICY_READONLY: '1' } });
  assert.equal((await readOnly.settle(result, 'undo')).failure.kind, 'policy_denied');
  assert.equal(w.read('NEWS.md'), 'x\n');
});

test('with requireApproval, only the user lets a task write', POSIX, async (t) => {
  const { w, delegate } = await open(t, { files, config: { policy: { requireApproval: true } } });
  const write = ['echo x > src/b', { writablePaths: ['src'] }];
  assert.equal((await delegate(...write)).failure.kind, 'approval_required');
  const actions = ['decline', 'accept'];
  const questions = [];
  const asking = await connect(w, {
    capabilities: { elicitation: {} },
    onRequest(_method, { message, requestedSchema }) {
      questions.push(message);
      const content = Object.fromEntries(
        Object.keys(requestedSchema.properties).map((name) => [name, true]),
      );
      return { action: actions.shift(), content };
    },
  });
  assert.deepEqual(
    [(await asking.delegate(...write)).failure.kind, w.read('src/b')],
    ['policy_denied', 'b\n'],
  );
  assert.deepEqual(changesOf(await asking.delegate(...write)), ['modified src/b']);
  assert.match(questions[1], /write src in/);
  assert.equal((await delegate([], {})).status, 'completed');
});

test("Claude's settings stay closed where CLAUDE_CONFIG_DIR has moved them", POSIX, async (t) => {
  const { w } = await open(t, { files: { ...files, 'claude-home/settings.json': '{}\n' } });
  const { delegate } = await connect(w, { env: { CLAUDE_CONFIG_DIR: w.path('claude-home') } });
  const result = await delegate('for f in claude-home/settings.json src/b; do echo x > $f; done', {
    writablePaths: ['.'],
  });
  assert.deepEqual(
    [changesOf(result), w.read('claude-home/settings.json')],
    [['modified src/b'], '{}\n'],
  );
  assert.equal(
    (await delegate([], { writablePaths: ['claude-home'] })).failure.kind,
    'policy_denied',
  );
});
