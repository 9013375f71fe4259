// What the user's denials mean for a check.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { codexWorld, OWN_PROFILE } from '../../agents/codex/helpers.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails } from '../../support/results.ts';
import { DONE, denyAsUser } from './helpers.ts';

const FILES = {
  '.gitignore': 'dist\n.env\n',
  'src/tokenizer.js': 'console.log("otter")\n',
  'src/a.js': '',
};
const PLACES = [{ writablePaths: ['.'] }, { writablePaths: ['src'], isolate: true }];

test("under Claude Code's rules a check reads what is committed, and no more", POSIX, async (t) => {
  const { w, ask, sent } = await codexWorld(t, { files: FILES });
  denyAsUser(w, 'Read(**/*token*)');
  const checks = [['node', 'src/tokenizer.js']];
  for (const place of PLACES) {
    const result = await ask([{ shell: 'cat src/tokenizer.js' }, DONE], { ...place, checks });
    assert.match(assertCompleted(result).checks[0].output, /otter/);
    assert.doesNotMatch(sent(), /otter/);
  }

  const assertNamesRule = async (check) => {
    for (const place of PLACES) {
      const result = await ask([DONE], { ...place, checks: [check] });
      assertFails(result, 'check_failed', /deny Read\(\*\*\/\*token\*\)/);
      assert.doesNotMatch(JSON.stringify(result), /heron/);
    }
  };
  await t.test('an edit that git was told to overlook is not committed', async () => {
    w.git('update-index', '--assume-unchanged', 'src/tokenizer.js');
    w.write('src/tokenizer.js', 'console.log("heron")\n');
    await assertNamesRule(checks[0]);
  });
  await t.test('a denied test is not passed over', async () => {
    w.write('tests/token.js', 'throw new Error("heron")\n');
    w.write('tests/fine.js', '');
    await assertNamesRule(['sh', '-ec', 'for file in tests/*; do node $file; done']);
  });
});

test("Codex's own denials bind a check on a committed file too", POSIX, async (t) => {
  const toml = `${OWN_PROFILE}\n"src/tokenizer.js" = "deny"`;
  const { ask } = await codexWorld(t, { files: FILES, codexHome: { toml } });
  for (const place of PLACES) {
    const result = await ask([DONE], { ...place, checks: [['node', 'src/tokenizer.js']] });
    assertFails(result, 'check_failed', /deny src\/tokenizer\.js/);
  }
});

for (const git of [true, false]) {
  test(`a build into a denied dist/ passes, ${git ? 'in' : 'outside'} git`, POSIX, async (t) => {
    const { w, ask, sent } = await codexWorld(t, { files: FILES, git });
    denyAsUser(w, 'Read(./dist/**)');
    const build = '(mkdir -p dist && cp src/a.js dist/) 2>/dev/null && cat dist/*';
    for (const place of git ? PLACES : PLACES.slice(0, 1)) {
      rmSync(w.path('dist'), { recursive: true, force: true });
      w.write('dist/old.js', 'heron\n');
      const script = [{ shell: 'cat dist/old.js; echo otter > src/a.js' }, DONE];
      const result = assertCompleted(
        await ask(script, { ...place, checks: [['sh', '-c', build]] }),
      );
      assert.equal(result.checks[0].output.trim(), 'otter');
      assert.doesNotMatch(sent(), /heron/);
      assert.equal(w.read('dist/old.js'), 'heron\n');
    }
  });
}

test('no check passes because a denied test or .env is missing from a copy', POSIX, async (t) => {
  const files = { ...FILES, '.gitignore': 'dist\nprivate\nsite\n.env\n', '.env': 'A=1\n' };
  const { w, ask } = await codexWorld(t, { files });
  denyAsUser(w, 'Read(.env)', 'Read(private/**)', 'Read(dist/**)', 'Read(site/**)');
  for (const folder of ['private', 'dist', 'site']) w.write(`${folder}/a.js`, 'throw 1\n');
  const run = (script) => ask([DONE], { writablePaths: ['.'], checks: [['sh', '-c', script]] });
  assertFails(await run('[ ! -e .env ] || cat .env'), 'check_failed', /deny Read\(\.env\)/);
  assertFails(await run('[ ! -e private ] || ls private'), 'check_failed', /deny Read\(private/);
  assertCompleted(await run('mkdir -p site && echo x > site/index.html'));
});
