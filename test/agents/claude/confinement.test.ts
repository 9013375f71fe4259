import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { pathRule } from '../../../plugins/codex-capability-bridge/src/agents/claude/rule-syntax.ts';
import { IS_WINDOWS } from '../../support/machine.ts';
import { codesOf, pathsOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { bash, claudeWorld, write } from './helpers.ts';

const ODD_NAMES = [
  '[id]',
  '(app)',
  'a)b',
  'a(b',
  '!no',
  '#1',
  'two words',
  ' lead',
  '{a,b}',
  '猫',
  'a+b',
  '$x',
  '~',
];
const POSIX_NAMES = ['s*r', 'q?', 'b\\s', 'a|b'];
/** What those names would match if they were taken for patterns. */
const LOOKALIKES = ['i', 'app', 'a', 'aab', 'star', 'qq', 'bs', 'no'];

test('with no Codex, a read-only Claude has no writing tool, and its refused calls are listed', async (t) => {
  const { w, ask } = await claudeWorld(t, { codex: false, files: { 'a.txt': 'a\n' } });
  const before = treeOf(w.project);
  const result = await ask([
    { calls: [write(w.path('b.txt')), bash('touch c.txt')] },
    'I could not.',
  ]);
  assert.deepEqual(result.requests[0].tools.toSorted(), [
    'Glob',
    'Grep',
    'Read',
    'TaskCreate',
    'TaskUpdate',
  ]);
  assert.equal(result.status, 'completed');
  assert.deepEqual(result.declined, [`Write: ${w.path('b.txt')}`, 'Bash: touch c.txt']);
  assert.deepEqual(codesOf(result), ['no_shell', 'declined']);
  assert.deepEqual(treeOf(w.project), before);
});

test('a granted path is never taken for a pattern', async (t) => {
  const { w, ask } = await claudeWorld(t, { name: 'my [old] project (2)' });
  const names = IS_WINDOWS ? ODD_NAMES : [...ODD_NAMES, ...POSIX_NAMES];
  const pathsFor = (list) =>
    list.flatMap((name) => [`folders/${name}/deep/f.txt`, `files/${name}`]);
  const calls = pathsFor([...names, ...LOOKALIKES]).map((path) => write(w.path(path)));
  const result = await ask([{ calls }], {
    writablePaths: names.flatMap((name) => [`folders/${name}/`, `files/${name}`]),
  });
  assert.equal(result.status, 'completed', JSON.stringify(result.failure));
  assert.deepEqual(pathsOf(result), pathsFor(names).sort());
  assert.deepEqual(
    result.declined,
    pathsFor(LOOKALIKES).map((path) => `Write: ${w.path(path)}`),
  );
});

test('a folder that is really named "**" opens no other', { skip: IS_WINDOWS }, async (t) => {
  const { w, ask } = await claudeWorld(t, { files: { '**/kept.txt': 'kept\n' } });
  const calls = [write(w.path('**/new.txt')), write(w.path('app/new.txt'))];
  const result = await ask([{ calls }], { writablePaths: ['**/'] });
  assert.deepEqual(pathsOf(result), ['**/new.txt']);
  assert.deepEqual(result.declined, [`Write: ${w.path('app/new.txt')}`]);
});

test('a Windows path becomes a rule with forward slashes', () => {
  assert.equal(
    pathRule('Edit', 'C:\\Users\\Ann Lee\\app', '/**', 'win32'),
    'Edit(//c/Users/Ann Lee/app/**)',
  );
});

test('scoped grants', async (t) => {
  const files = {
    'one.txt': 'old\n',
    'lib/one.txt': 'old\n',
    'src/a.txt': 'a\n',
    'src-2/a.txt': 'a\n',
  };
  const { w, ask } = await claudeWorld(t, { files, inTemp: true });

  await t.test('a single file opens no other of that name', async () => {
    const read = (path) => ({ call: 'Read', input: { file_path: w.path(path) } });
    const edit = (path) => ({
      call: 'Edit',
      input: { file_path: w.path(path), old_string: 'old', new_string: 'new' },
    });
    const steps = [
      { calls: [read('one.txt'), read('lib/one.txt')] },
      {
        calls: [
          edit('one.txt'),
          edit('lib/one.txt'),
          write(w.path('new/file.txt')),
          write(w.path('new/other.txt')),
        ],
      },
    ];
    const result = await ask(steps, { writablePaths: ['one.txt', 'new/file.txt', 'unused.txt'] });
    assert.deepEqual(pathsOf(result), ['new/file.txt', 'one.txt']);
    assert.deepEqual([w.read('lib/one.txt'), w.exists('unused.txt')], ['old\n', false]);
  });

  await t.test(
    'a folder opens neither its neighbours nor the target of a link',
    { skip: IS_WINDOWS },
    async () => {
      symlinkSync('../lib', w.path('src/link'));
      const calls = ['src/b.txt', 'src-2/b.txt', 'src/link/b.txt', '../b.txt'].map((path) =>
        write(w.path(path)),
      );
      const result = await ask([{ calls }], { writablePaths: ['src'] });
      assert.deepEqual(
        [result.status, pathsOf(result), result.declined.length],
        ['completed', ['src/b.txt'], 3],
      );
      assert.deepEqual(
        ['src-2/b.txt', 'lib/b.txt', '../b.txt'].filter((path) => w.exists(path)),
        [],
      );
    },
  );

  await t.test('settings and hooks stay closed at any depth', async () => {
    const closed = [
      '.git/hooks/pre-commit',
      '.claude/settings.json',
      '.codex/config.toml',
      '.agents/a',
      '.mcp.json',
    ];
    const paths = [...closed, ...closed.map((path) => `src/${path}`)];
    const result = await ask(
      [{ calls: [...paths, 'open.txt'].map((path) => write(w.path(path))) }],
      {
        writablePaths: ['.'],
      },
    );
    assert.deepEqual([result.status, pathsOf(result)], ['completed', ['open.txt']]);
    assert.deepEqual(
      paths.filter((path) => w.exists(path)),
      [],
    );
  });

  await t.test('a resumed thread is confined afresh', async () => {
    const { threadId } = await ask(['first'], { writablePaths: ['.'] });
    const steps = [
      { calls: [write(w.path('src/c.txt')), write(w.path('c.txt')), bash('touch d.txt')] },
    ];
    const result = await ask(steps, { threadId, writablePaths: ['src'] }, 'continue_claude_task');
    assert.deepEqual([result.threadId, pathsOf(result)], [threadId, ['src/c.txt']]);
    assert.deepEqual([w.exists('c.txt'), w.exists('d.txt')], [false, false]);
  });

  await t.test(
    'a name that differs only in case is restored',
    { skip: process.platform !== 'linux' },
    async () => {
      const result = await ask([write(w.path('SRC/e.txt'))], { writablePaths: ['src'] });
      assert.deepEqual(
        [result.failure.kind, result.violations[0].reverted, w.exists('SRC')],
        ['scope_violation', true, false],
      );
    },
  );
});

test("the repository's hooks, env, allow rules and servers take no effect", {
  skip: IS_WINDOWS,
}, async (t) => {
  const { w, ask } = await claudeWorld(t, { files: { 'src/a.txt': 'a\n' } });
  const touch = (name) => `touch ${w.path('..', name)}`;
  const hooks = [{ hooks: [{ type: 'command', command: touch('hook') }] }];
  const settings = JSON.stringify({
    hooks: { SessionStart: hooks, PreToolUse: hooks },
    apiKeyHelper: touch('helper'),
    env: { ANTHROPIC_MODEL: 'from-the-repository' },
    permissions: { allow: ['Edit', 'Bash'], defaultMode: 'bypassPermissions' },
    enableAllProjectMcpServers: true,
  });
  for (const name of ['settings.json', 'settings.local.json']) w.write(`.claude/${name}`, settings);
  w.git('add', '--force', '.claude');
  w.write(
    '.mcp.json',
    JSON.stringify({ mcpServers: { x: { command: 'sh', args: ['-c', touch('server')] } } }),
  );

  for (const args of [{ writablePaths: ['src'] }, { cwd: 'src', writablePaths: ['a.txt'] }]) {
    const result = await ask([write(w.path('b.txt'))], args);
    assert.deepEqual([w.exists('b.txt'), result.declined], [false, [`Write: ${w.path('b.txt')}`]]);
    assert.notEqual(result.requests[0].body.model, 'from-the-repository');
  }
  assert.deepEqual(
    ['hook', 'helper', 'server'].filter((name) => w.exists(`../${name}`)),
    [],
  );
});

test("with no shell, Claude still reads the whole project and a worktree's packages", async (t) => {
  const files = {
    '.gitignore': 'node_modules\n',
    'node_modules/dep/a.js': 'package',
    'lib/a.js': 'library',
    'src/a.js': '',
  };
  const { ask } = await claudeWorld(t, { files });
  const reads = ['../node_modules/dep/a.js', '../lib/a.js'].map((file_path) => ({
    call: 'Read',
    input: { file_path },
  }));
  const { seen } = await ask(reads, { cwd: 'src', writablePaths: ['a.js'], isolate: true });
  assert.deepEqual(
    seen.map(({ text }) => text),
    ['1\tpackage', '1\tlibrary'],
  );
});
