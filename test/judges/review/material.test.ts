import assert from 'node:assert/strict';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { inProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { codesOf } from '../../support/results.ts';
import { at, DENY_PEM, filesIn, linesOf, reviewing } from './support.ts';

test('40 moves and one changed line, whatever the git config says', POSIX, async (t) => {
  const names = [...Array.from({ length: 39 }, (_, index) => `${index}.txt`), 'a "é".txt'];
  const files = Object.fromEntries(names.map((name) => [`old/${name}`, linesOf(name, 500)]));
  const world = await inProcess(t, { files });
  const { w } = world;
  const { review } = reviewing(world);
  renameSync(w.path('old'), w.path('new'));
  w.write('new/9.txt', `${linesOf('9.txt', 500)}the one line\n`);
  w.git('config', 'core.splitIndex', 'true');
  w.git('update-index', '--split-index');
  const settings = { noprefix: 'true', renames: 'false', renameLimit: '1', external: 'false' };
  const more = { context: '400', relative: 'true' };
  for (const [key, value] of Object.entries({ ...settings, ...more }))
    w.git('config', `diff.${key}`, value);
  const stateOfGit = () => [w.read('.git/index', 'hex'), w.git('count-objects')];

  for (const isStaged of [false, true]) {
    if (isStaged) w.git('add', '--all');
    const before = stateOfGit();
    for (const args of [{}, { base: 'main', paths: ['new'] }, { cwd: 'new' }]) {
      const { prompt, warnings, failure } = await review(args);
      assert.equal(prompt.match(/^rename from (\.\.\/)?old\//gm)?.length, 40, failure?.message);
      assert.match(prompt, /^\+the one line$/m);
      assert.match(prompt, /^rename to (new\/)?a "é"\.txt$/m);
      assert.ok(prompt.length < 8000);
      assert.deepEqual(codesOf({ warnings }), ['unsandboxed'], JSON.stringify(warnings));
    }
    assert.deepEqual(stateOfGit(), before);
  }
});

test('paths narrow a change, also to a file that it deleted', async (t) => {
  const files = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'lib/[c].txt': 'c\n', 'lib/c.txt': 'c\n' };
  const world = await inProcess(t, { files });
  const { w } = world;
  const { review } = reviewing(world);
  for (const name of Object.keys(files)) w.write(name, 'changed\n');
  rmSync(w.path('b.txt'));
  const paths = ['b.txt', 'lib/[c].txt'];
  assert.deepEqual(filesIn(await review({ base: 'main', paths })), paths);
  assert.match((await review({ base: 'main', paths: ['typo'] })).failure.message, /not exist/);
  const below = await review({ cwd: 'lib' });
  assert.deepEqual(filesIn(below), ['[c].txt', 'c.txt']);
  assert.match(below.warnings.at(-1).message, /outside .*: a\.txt, b\.txt\./);
});

test('nested submodules: edits, moved pointers and commits', POSIX, async (t) => {
  const world = await inProcess(t, { files: DENY_PEM });
  const { w } = world;
  const { review, git, commit, follow } = reviewing(world);
  for (const name of ['outer', 'inner']) {
    w.git('init', '--quiet', `../${name}`);
    commit(`../${name}`, 'First', { [`${name}.txt`]: 'one\n', 'key.pem': 'heron\n' });
  }
  git('../outer', 'submodule', 'add', '--quiet', w.path('../inner'), 'deep');
  commit('../outer', 'Add deep');
  git('.', 'submodule', 'add', '--quiet', w.path('../outer'), 'sub');
  git('.', 'submodule', 'update', '--quiet', '--init', '--recursive');
  commit('.', 'Add sub');
  w.git('config', 'submodule.sub.ignore', 'all');

  w.write('sub/deep/inner.txt', 'edited\n');
  w.write('sub/deep/key.pem', 'heron 2\n');
  w.write('sub/new.txt', 'new\n');
  const edits = await review({}, [at('sub/deep/inner.txt', 1)]);
  assert.deepEqual(filesIn(edits), ['sub/deep/inner.txt', 'sub/new.txt']);
  assert.doesNotMatch(edits.prompt, /heron|key\.pem/);
  assert.equal(edits.findings[0].code, 'edited');
  assert.deepEqual(filesIn(await review({ base: 'main', paths: ['sub/new.txt'] })), [
    'sub/new.txt',
  ]);
  assert.ok(filesIn(await review({ paths: ['.'] })).includes('sub/deep/inner.txt'));

  commit('sub/deep', 'Deep reason');
  commit('sub', 'Move deep');
  const all = ['sub', 'sub/deep', 'sub/deep/inner.txt', 'sub/new.txt'];
  const moved = await review();
  assert.deepEqual(filesIn(moved), all);
  assert.match(moved.prompt, /Commit messages in sub\/deep.*Deep reason/s);

  w.git('config', '--unset', 'submodule.sub.ignore');
  commit('.', 'Move sub');
  w.write('sub/deep/inner.txt', 'later\n');
  const committed = await review({ commit: 'HEAD' }, [at('sub/deep/inner.txt', 1)]);
  assert.deepEqual(filesIn(committed), all);
  assert.equal(committed.findings[0].code, 'edited');

  git('.', 'submodule', 'deinit', '--quiet', '--force', 'sub');
  const absent = await review({ commit: 'HEAD' });
  assert.deepEqual(filesIn(absent), ['sub']);
  follow('.', absent.warnings.find(({ code }) => code === 'review_partial').message);
  assert.deepEqual(filesIn(await review({ commit: 'HEAD' })), all);
});

test('a denied file stays out when it is moved, and out of "code"', POSIX, async (t) => {
  const files = { ...DENY_PEM, 'a.pem': `heron\n${linesOf('a')}`, 'b.pem': 'stoat\n' };
  const world = await inProcess(t, { files });
  const { w } = world;
  rmSync(w.path('a.pem'));
  w.write('a.txt', linesOf('a'));
  w.write('b.pem', 'x\rdiff --git a/x b/x\nstoat 2\n');
  symlinkSync('b.pem', w.path('link'));
  w.write('.git/info/exclude', 'link\n');
  const result = await reviewing(world).review({}, [at('b.pem', 2), at('link', 2)]);
  assert.match(result.prompt, /Read those that matter: a\.txt\n/);
  assert.doesNotMatch(JSON.stringify([result.prompt, result.findings]), /heron|stoat|a\.pem/);
  assert.ok(codesOf(result).includes('review_withheld'));
});

test('"code" is the real line, masked', async (t) => {
  const world = await inProcess(t, { files: { 'keep.txt': '' } });
  const { w } = world;
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const body = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
  w.write('dos.txt', '\uFEFFfirst\r\n  second\r\n');
  w.write('key.txt', `-----BEGIN PRIVATE KEY-----\n${body}\n${body}\n-----END PRIVATE KEY-----\n`);
  w.write('token.js', `use('${token}');\n${'x '.repeat(240)}${token} ${'y '.repeat(99)}\n`);
  const { findings, warnings } = await reviewing(world).review({}, [
    at('dos.txt', 1),
    at(w.path('dos.txt'), 2),
    at('dos.txt', 3),
    at('key.txt', 3),
    at('token.js', 1),
    at('token.js', 2),
    at('../home/.gitconfig', 1),
  ]);
  const [first, absolute, beyond, key, short, long, outside] = findings;
  assert.equal(first.code, 'first');
  assert.deepEqual(absolute, {
    ...at('dos.txt', 2),
    id: 'F2',
    by: ['codex'],
    state: 'open',
    located: true,
    code: '  second',
  });
  assert.equal(key.code, '[REDACTED]');
  assert.match(short.code, /^use\('.*REDACTED\]'\);$/);
  assert.match(long.code, /REDACTED\].*…$/);
  for (const { located, code } of [beyond, outside]) assert.ok(!located && code === undefined);
  assert.match(warnings.find(({ code }) => code === 'masked').message, /3 in "findings"/);
});
