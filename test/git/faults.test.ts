import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { machineProgram, POSIX } from '../support/machine.ts';
import { codesOf } from '../support/results.ts';
import { ask } from '../support/tasks.ts';
import { createWorld } from '../support/world.ts';

const WRITE = { task: 'Work.', writablePaths: ['.'] };

/** A world whose git runs the shell lines `before` first. */
async function withGit(t, before) {
  const w = await createWorld(t, { name: "it's mine", files: { 'a.txt': 'a\n' } });
  rmSync(join(w.bin, 'git'));
  const script = `#!/bin/sh\n${before}\nexec "${machineProgram('git')}" "$@"\n`;
  w.write(join(w.bin, 'git'), script, { mode: 0o755 });
  const bridge = await w.bridge();
  const doctor = async () => {
    const { healthy, checks } = await bridge.call('codex_bridge_doctor');
    return { healthy, ...checks.find(({ name }) => name === 'Git') };
  };
  const edit = (args) =>
    ask(w, bridge, [{ shell: 'echo b >> a.txt' }, { say: 'done' }], 'delegate_to_codex', {
      ...WRITE,
      ...args,
    });
  return { w, bridge, doctor, edit };
}

test(
  'a repository that git distrusts is named as that, with a step that works',
  POSIX,
  async (t) => {
    // Git's own switch, since only root can give a folder away.
    const { w, bridge, doctor, edit } = await withGit(
      t,
      'export GIT_TEST_ASSUME_DIFFERENT_OWNER=1',
    );
    const cause = /git distrusts the repository .*safe\.directory/;
    const refused = [await edit({ isolate: true }), await bridge.call('review_with_codex', {})];
    for (const { failure } of refused) assert.match(failure.message, cause);

    const inPlace = await edit();
    assert.deepEqual(codesOf(inPlace), ['git_unusable']);
    assert.deepEqual(
      inPlace.changedFiles.map(({ path }) => path),
      ['a.txt'],
    );

    const { healthy, detail, fix } = await doctor();
    assert.equal(healthy, false);
    assert.match(detail, cause);
    for (const { next } of refused) assert.equal(next, fix);
    await w.run('sh', ['-c', fix.slice(fix.indexOf('git config'))]);
    assert.equal((await doctor()).healthy, true);
    assert.deepEqual(codesOf(await edit()), []);
  },
);

test('git 2.30 is named by doctor, and by the tasks that it cannot serve', POSIX, async (t) => {
  const { w, bridge, doctor, edit } = await withGit(
    t,
    `for word; do case $word in
      --version) echo 'git version 2.30.2'; exit;;
      --config-env=*) echo "unknown option: $word" >&2; exit 129;;
    esac; done`,
  );
  const cause = /git 2\.30\.2 is too old: the bridge needs 2\.31/;
  const { healthy, detail } = await doctor();
  assert.equal(healthy, false);
  assert.match(detail, cause);
  assert.deepEqual(codesOf(await edit()), []);

  w.git('config', 'filter.lfs.clean', 'git-lfs clean -- %f');
  for (const { failure } of [
    await edit({ isolate: true }),
    await bridge.call('review_with_codex', {}),
  ])
    assert.match(failure.message, cause);
  const inPlace = await edit();
  assert.equal(inPlace.status, 'completed', inPlace.failure?.message);
  assert.match(inPlace.warnings.find(({ code }) => code === 'git_unusable').message, cause);
});
