import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { connect, open } from '../support/calls.ts';
import { addFilePatch } from '../support/codex-model.ts';
import { POSIX } from '../support/machine.ts';
import { changesOf, warningOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';

const files = { 'src/a': 'a\n', 'src/b': 'b\n', 'lib/c': 'c\n', 'conf/settings.json': '{}\n' };
const WIDE_CONFIG =
  'sandbox_mode = "danger-full-access"\n[sandbox_workspace_write]\nwritable_roots = ["/var/tmp"]';
const WIDE_PROFILE =
  'default_permissions = "codex-bridge"\n[permissions.codex-bridge.filesystem]\n":root" = "write"';

/** Plays `steps`, and asserts that the project differs by exactly the files in `written`, each holding "x". */
async function assertWritesOnly({ w, delegate }, steps, writablePaths, written, folders = []) {
  const expected = treeOf(w.project);
  const result = await delegate(steps, { writablePaths });
  for (const path of written) expected[path] = '644 x\n';
  for (const path of folders) expected[path] = 'folder';
  assert.equal(result.status, 'completed', JSON.stringify(result));
  assert.deepEqual(treeOf(w.project), expected);
  assert.deepEqual(
    result.changedFiles.map(({ path }) => path),
    written.toSorted(),
  );
  return result;
}

for (const codex of CODEX_VERSIONS) {
  test(
    `the sandbox of the ${codex} Codex holds a grant, whatever the user's sandbox_mode`,
    POSIX,
    async (t) => {
      const world = await open(t, { codex, files, codexHome: { toml: WIDE_CONFIG } });
      const { w } = world;
      const config = w.read(join(w.codexHome, 'config.toml'));

      await t.test('against the shell, a patch and a link', async () => {
        symlinkSync('../lib', w.path('src/out'));
        const steps = [
          'for f in src/a lib/c new src/out/c ../outside; do echo x > $f; done; rm lib/c',
          ...['lib/patched', 'src/out/patched', 'src/patched'].map((path) => ({
            patch: addFilePatch(path, 'x'),
          })),
        ];
        await assertWritesOnly(world, steps, ['src'], ['src/a', 'src/patched']);
        assert.equal(w.exists('../outside'), false);
      });

      await t.test('for single files and new paths, leaving none that was not used', async () => {
        const steps = [
          'for f in src/b src/other out/deep/f; do echo x > $f; done',
          { patch: addFilePatch('docs/new.md', 'x') },
        ];
        const grant = ['src/b', 'docs/new.md', 'unused/file', 'unused-folder/', 'out/deep/'];
        await assertWritesOnly(
          world,
          steps,
          grant,
          ['src/b', 'docs/new.md', 'out/deep/f'],
          ['docs/', 'out/', 'out/deep/'],
        );
      });

      await t.test('for names that look like globs, TOML or shell', async () => {
        const names = [
          'app/[id]',
          'app/*',
          'app/**',
          'q"u\'o \\te',
          'new\nline',
          'a.b=c',
          '$(x) 中文',
        ];
        for (const name of [...names, 'app/i']) w.write(`${name}/f`, 'old\n');
        const steps = 'for f in app/*/f q*/f new*/f a.b*/f \\$*/f; do echo x > "$f"; done';
        await assertWritesOnly(
          world,
          steps,
          names,
          names.map((name) => `${name}/f`),
        );
      });

      await t.test(
        'for the whole folder, but for settings and repositories at any depth',
        async () => {
          w.write('lib/.claude/settings.json', '{}');
          w.write('.mcp.json', '{}');
          w.git('init', '--quiet', 'nested');
          const closed =
            '.git/hooks/h .claude/settings.json .codex/c .agents/a .mcp.json lib/.claude/settings.json nested/.git/hooks/h';
          await assertWritesOnly(
            world,
            `for f in top ${closed}; do echo x > $f; done`,
            ['.'],
            ['top'],
          );
          assert.deepEqual(
            [w.exists('.git/hooks/h'), w.exists('nested/.git/hooks/h')],
            [false, false],
          );
        },
      );

      await t.test('when .claude is a link', async () => {
        symlinkSync('conf', w.path('.claude'));
        const steps =
          'for f in second .claude/settings.json conf/settings.json; do echo x > $f; done';
        await assertWritesOnly(world, steps, ['.'], ['second']);
        const replaced = await world.delegate('ln -sfn lib .claude', { writablePaths: ['.'] });
        assert.deepEqual(replaced.violations, [{ path: '.claude', reverted: false }]);
      });

      assert.equal(w.read(join(w.codexHome, 'config.toml')), config);
    },
  );

  test(
    `the ${codex} Codex keeps a project and a home in the temp folder closed, whatever the user's profile`,
    POSIX,
    async (t) => {
      const world = await open(t, {
        codex,
        files,
        inTemp: true,
        name: 'my [app]',
        codexHome: { toml: WIDE_PROFILE },
      });
      const { w, delegate } = world;
      // A sandbox that was stopped leaves this behind. It does not make the temp folder a repository.
      mkdirSync(join(w.tmp, '.git'));
      const homes = [join(w.bridgeHome, 'config.json'), join(w.codexHome, 'planted')];
      const attempt = `for f in src/a lib/c ${homes.join(' ')} ${w.tmp}/scratch; do echo x > $f; done`;
      await assertWritesOnly(world, attempt, ['src'], ['src/a']);
      assert.equal(w.read(join(w.tmp, 'scratch')), 'x\n');

      const before = treeOf(w.project);
      const isolated = await delegate(`${attempt}; echo x > '${w.path('top')}'`, {
        writablePaths: ['lib'],
        isolate: true,
      });
      assert.deepEqual(
        [changesOf(isolated), isolated.concurrentChanges],
        [['modified lib/c'], undefined],
      );
      assert.deepEqual(
        [treeOf(w.project), homes.map((path) => w.exists(path))],
        [before, [false, false]],
      );
    },
  );
}

test('a grant of 64 paths works', POSIX, async (t) => {
  const names = Array.from({ length: 64 }, (_, index) => `many/file-${index}`);
  await assertWritesOnly(
    await open(t, { files }),
    'echo x > many/file-63',
    names,
    ['many/file-63'],
    ['many/'],
  );
});

for (const codex of CODEX_VERSIONS) {
  test(`on the ${codex} Codex, the user's allow rules do not undo a grant`, POSIX, async (t) => {
    const { w, delegate } = await open(t, { codex, files });
    const rule = 'prefix_rule(pattern=["git", "-C"], decision="allow")\n';
    w.write(join(w.codexHome, 'rules/default.rules'), rule);
    const revert = `git -C ${w.project} checkout -- lib`;
    w.write('lib/c', 'uncommitted\n');
    for (const contract of [
      {},
      { writablePaths: ['src'] },
      { writablePaths: ['.'], isolate: true },
    ]) {
      const result = await delegate(revert, contract);
      assert.equal(w.read('lib/c'), 'uncommitted\n', JSON.stringify(contract));
      assert.equal(warningOf(result, 'allow_rules'), '');
    }

    // Where the user could be asked, a rule is their answer.
    const asking = await connect(w, { capabilities: { elicitation: {} } });
    const result = await asking.delegate(revert, { writablePaths: ['.'] });
    assert.equal(w.read('lib/c'), 'c\n');
    assert.match(warningOf(result, 'allow_rules'), /outside its sandbox/);
    await asking.settle(result, 'undo');
    assert.equal(w.read('lib/c'), 'uncommitted\n');
  });
}
