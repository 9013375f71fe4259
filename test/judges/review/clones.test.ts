import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { inProcess } from '../../support/in-process.ts';
import { codesOf } from '../../support/results.ts';
import { at, filesIn, linesOf, reviewing } from './support.ts';

test("a branch's own work, in each shape of clone", async (t) => {
  const world = await inProcess(t, { git: false });
  const { w } = world;
  const { review, git, commit, follow } = reviewing(world);
  w.git('init', '--quiet', 'server');
  commit('server', 'First', { 'lib/a.txt': linesOf('a'), 'docs/b.txt': 'bee\n' });
  w.git('clone', '--quiet', '--bare', 'server', 'stale');
  commit('server', 'Theirs', { 'theirs.txt': 'theirs\n' });
  git('server', 'checkout', '--quiet', '-b', 'topic');
  commit('server', 'Mine\n\nThe reason.', { 'lib/a.txt': `${linesOf('a')}mine\n` });
  git('server', 'checkout', '--quiet', 'main');
  git('server', 'config', 'uploadpack.allowFilter', 'true');
  const url = pathToFileURL(w.path('server')).href;
  const clone = (cwd, ...flags) => w.git('clone', '--quiet', '-b', 'topic', ...flags, url, cwd);
  async function assertOnlyMine(cwd, findings) {
    const result = await review({ cwd, base: 'main' }, findings);
    assert.deepEqual(filesIn(result), ['lib/a.txt'], result.failure?.message);
    assert.match(result.prompt, /Mine\n\nThe reason\..*\+mine/s);
    assert.doesNotMatch(result.prompt, /Theirs/);
    assert.ok(!codesOf(result).includes('review_wider'));
    return result;
  }

  await t.test('only origin/main; behind; detached; a linked worktree; a fork', async () => {
    clone('full');
    await assertOnlyMine('full');
    git('full', 'branch', '--no-track', 'main', 'origin/main~');
    await assertOnlyMine('full');
    git('full', 'checkout', '--quiet', '--detach');
    await assertOnlyMine('full');
    git('full', 'worktree', 'add', '--quiet', '../linked', 'topic');
    await assertOnlyMine('linked');
    git('full', 'remote', 'rename', 'origin', 'upstream');
    git('full', 'remote', 'add', '-f', 'origin', w.path('stale'));
    git('full', 'branch', '--set-upstream-to=origin/main', 'main');
    git('full', 'update-ref', 'refs/remotes/deploy/main', 'HEAD');
    git('full', 'remote', 'add', 'deploy', w.path('stale'));
    await assertOnlyMine('full');
    const exact = await review({ cwd: 'full', base: 'origin/main' });
    assert.deepEqual(filesIn(exact), ['lib/a.txt', 'theirs.txt']);
  });

  await t.test('a base ahead of its upstream, and one with none', async () => {
    git('full', 'branch', '--force', '--no-track', 'main', 'upstream/main');
    git('full', 'remote', 'remove', 'upstream');
    await assertOnlyMine('full');
    git('full', 'remote', 'remove', 'origin');
    git('full', 'remote', 'remove', 'deploy');
    await assertOnlyMine('full');
  });

  await t.test('a missing base suggests the default branch', async () => {
    git('full', 'branch', '--move', 'main', 'master');
    assert.match((await review({ cwd: 'full', base: 'main' })).next, /default branch is "master"/);
    clone('named');
    git('named', 'remote', 'set-head', 'origin', 'topic');
    assert.match((await review({ cwd: 'named', base: 'no' })).next, /default branch is "topic"/);
  });

  await t.test('crossed merges are said to widen the review', async () => {
    git('named', 'checkout', '--quiet', '--no-track', '-b', 'main', 'origin/main~');
    commit('named', 'Unpushed', { 'local.txt': 'local\n' });
    git('named', 'checkout', '--quiet', 'topic');
    git('named', 'merge', '--quiet', '--no-edit', 'main');
    assert.ok(codesOf(await review({ cwd: 'named', base: 'main' })).includes('review_wider'));
  });

  for (const [cwd, ...flags] of [
    ['shallow', '--depth=1'],
    ['shallow-all', '--depth=1', '--no-single-branch'],
    ['single', '--single-branch'],
    ['blobless', '--filter=blob:none'],
    ['treeless', '--filter=tree:0'],
  ]) {
    await t.test(`${cwd}: nothing is fetched, and the advice works`, async () => {
      clone(cwd, ...flags);
      const objects = git(cwd, 'count-objects', '-v');
      const { failure, next } = await review({ cwd, base: 'main' });
      assert.equal(failure.kind, 'invalid_request', failure.message);
      assert.equal(git(cwd, 'count-objects', '-v'), objects);
      follow(cwd, next);
      await assertOnlyMine(cwd);
    });
  }

  await t.test('the last commit of a shallow clone is not taken for the first', async () => {
    clone('edge', '--depth=1');
    follow('edge', (await review({ cwd: 'edge', commit: 'HEAD' })).next);
    const result = await review({ cwd: 'edge', commit: 'HEAD' });
    assert.deepEqual(filesIn(result), ['lib/a.txt']);
    assert.match(result.prompt, /The reason/);
  });

  await t.test('sparse: what is not checked out is neither deleted nor lost', async () => {
    clone('sparse');
    git('sparse', 'sparse-checkout', 'set', '--sparse-index', 'docs');
    const { findings } = await assertOnlyMine('sparse', [at('lib/a.txt', 31)]);
    assert.equal(findings[0].code, 'mine');
    renameSync(w.path('sparse/docs/b.txt'), w.path('sparse/docs/c.txt'));
    assert.deepEqual(filesIn(await review({ cwd: 'sparse' })), ['docs/c.txt']);
  });

  await t.test('no commit yet', async () => {
    w.git('init', '--quiet', 'fresh');
    w.write('fresh/staged.txt', 'one\n');
    git('fresh', 'add', '--all');
    w.write('fresh/loose.txt', 'two\n');
    assert.deepEqual(filesIn(await review({ cwd: 'fresh' })), ['loose.txt', 'staged.txt']);
    assert.match((await review({ cwd: 'fresh', base: 'main' })).failure.message, /no commit yet/);
  });
});
