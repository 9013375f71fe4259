import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  MAX_FILES_OUTSIDE_GIT,
  takeBaseline,
} from '../../plugins/codex-capability-bridge/src/checkout/baseline.ts';
import { measureChanges } from '../../plugins/codex-capability-bridge/src/checkout/changes.ts';
import { Blobs } from '../../plugins/codex-capability-bridge/src/patch/blobs.ts';
import { changedFilesOf } from '../../plugins/codex-capability-bridge/src/patch/patch.ts';
import { connect } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf } from '../support/results.ts';
import { gitStateOf, treeOf } from '../support/trees.ts';
import { createWorld } from '../support/world.ts';

const files = {
  'src/a': 'a\n',
  'src/b': 'b\n',
  top: 'top\n',
  '.gitignore': '.env\nnode_modules/\nbuild/\n',
};
const shell = (w, line) =>
  execFileSync('sh', ['-ec', line], { cwd: w.project, env: w.env, stdio: 'pipe' });

/** What `line` changes, each as "change path", followed by the bytes that were kept of the file before. */
async function measure(w, line, { folder = '.', granted = ['.'] } = {}) {
  Object.assign(process.env, { HOME: w.home, XDG_CONFIG_HOME: w.home, GIT_CONFIG_NOSYSTEM: '1' });
  const storage = mkdtempSync(join(w.root, 'state-'));
  const baseline = await takeBaseline(w.path(folder), storage, {
    granted: granted.map((path) => w.path(folder, path)),
  });
  shell(w, line);
  const blobs = new Blobs(join(storage, 'blobs'));
  const { changes } = await measureChanges(baseline, blobs);
  return changes.map((change) =>
    `${changedFilesOf([change])[0].change} ${change.path} ${change.before?.hash ? blobs.read(change.before.hash) : ''}`.replace(
      /[ \n]$/,
      '',
    ),
  );
}

/** Past a size of index, the baseline no longer notes each tracked file. Long names get there with few files. */
function enlargeIndex(w) {
  const folder = join('bulk', ...Array(3).fill('x'.repeat(200)));
  for (let index = 0; index < 1600; index++) w.write(join(folder, `${index}`), '');
  shell(w, 'git add bulk; git commit -qm Bulk');
  assert.ok(statSync(w.path('.git/index')).size > 2 ** 20);
}

const CASES = {
  'a dirty file counts only if it changes again': {
    given:
      'echo dirty > src/a; echo dirty > src/b; echo u > untracked; echo s > staged; git add staged; rm top',
    task: 'echo again > src/a; touch src/b untracked; echo x > staged; echo back > top',
    changes: ['modified src/a dirty', 'modified staged s', 'added top'],
  },
  'a dirty file that is put back as committed has changed': {
    given: 'echo dirty > top',
    task: 'git checkout top',
    changes: ['modified top dirty'],
  },
  'ignored files and folders count, and installed packages do not': {
    given: 'echo secret > .env; mkdir node_modules; echo m > node_modules/m',
    task: 'echo x > .env; echo x > src/.env; echo x > node_modules/m; mkdir build; echo x > build/out',
    changes: ['modified .env secret', 'added build/out', 'added src/.env'],
  },
  'an ignored folder counts when it is granted by name': {
    given: 'mkdir build; echo old > build/out',
    granted: ['build', 'src/build'],
    task: 'echo x > build/out; mkdir src/build; echo x > src/build/new',
    changes: ['modified build/out old', 'added src/build/new'],
  },
  'a commit during the task hides nothing and adds nothing': {
    given: 'echo dirty > top; echo u > untracked',
    task: 'echo x > src/a; echo x > new; rm src/b; git add -A; git commit -qm Work',
    changes: ['added new', 'modified src/a a', 'deleted src/b b'],
  },
  'files that git is told not to look at count': {
    given:
      'git update-index --assume-unchanged src/a top; git update-index --skip-worktree src/b; echo local | tee src/a top',
    task: 'echo x > src/a; echo x > src/b',
    changes: ['modified src/a local', 'modified src/b b'],
  },
  'submodules and nested repositories count': {
    given: `for r in sub nested; do git init -q $r; echo $r > $r/f; git -C $r add f; git -C $r commit -qm f; done
      git submodule -q add ./sub; git submodule -q absorbgitdirs; echo u > sub/untracked`,
    task: 'echo x > sub/f; rm nested/f; git init -q fresh; echo x > fresh/f',
    changes: ['added fresh/f', 'deleted nested/f nested', 'modified sub/f sub'],
  },
  'below the root, only that folder counts': {
    folder: 'src',
    task: 'echo x | tee top src/a src/new',
    changes: ['modified a a', 'added new'],
  },
  'a folder that is ignored as a whole is measured from inside': {
    given: 'mkdir build; echo old > build/out',
    folder: 'build',
    task: 'echo x > build/out',
    changes: ['modified out old'],
  },
  'files and folders swap places': {
    task: 'rm -r top src; mkdir top; echo x | tee top/f src',
    changes: ['added src', 'deleted src/a a', 'deleted src/b b', 'deleted top top', 'added top/f'],
  },
  'the bytes on disk are kept under autocrlf': {
    given: 'git config core.autocrlf true; rm top src/a; git checkout -q top src/a',
    task: 'echo top > top; chmod +x src/b',
    changes: ['modified src/b b', 'modified top top\r'],
  },
  'a merge that is under way': {
    given:
      'git checkout -qb side; echo 1 > top; git commit -qam 1; git checkout -q -; echo 2 > top; git commit -qam 2; git merge side || echo open > top',
    task: 'echo solved > top',
    changes: ['modified top open'],
  },
};

for (const size of ['small', 'large']) {
  test(`measured changes, with a ${size} index`, POSIX, async (t) => {
    const w = await createWorld(t, { files });
    if (size === 'large') enlargeIndex(w);
    shell(w, 'cp .git/index ../index; cp .git/config ../config; git tag start');
    for (const [name, { given = ':', task, changes, ...options }] of Object.entries(CASES)) {
      await t.test(name, async () => {
        shell(
          w,
          'cp ../index ../config .git; rm -rf src top .git/modules; git reset -q --hard start; git clean -qffdx',
        );
        shell(w, given);
        assert.deepEqual(await measure(w, task, options), changes);
      });
    }
  });
}

test(
  "no program of the repository's config runs, and its index, HEAD and stash stay",
  POSIX,
  async (t) => {
    const w = await createWorld(t, {
      files: { ...files, '.gitattributes': '* filter=a=b diff=d merge=m\n' },
    });
    // Codex runs a `git status` of its own, which does run filters. Only its processes have this variable.
    const spy = w.write(
      '../spy',
      `#!/bin/sh\n[ "$CODEX_BRIDGE_TASK" ] || echo "$0" >> ${w.root}/ran\ncat\n`,
      {
        mode: 0o755,
      },
    );
    shell(
      w,
      'echo stashed > top; git stash -q; git init -q sub; cp .gitattributes sub; git -C sub add .; git -C sub commit -qm f; git submodule -q add ./sub',
    );
    const git = gitStateOf(w);
    const keys = [
      'core.fsmonitor',
      'filter.a=b.clean',
      'filter.a=b.smudge',
      'diff.d.textconv',
      'diff.external',
      'merge.m.driver',
      'gpg.program',
    ];
    for (const folder of ['.', 'sub'])
      for (const key of keys) w.git('-C', folder, 'config', key, spy);
    w.git('config', 'commit.gpgSign', 'true');
    for (const hook of [
      'post-checkout',
      'post-index-change',
      'reference-transaction',
      'pre-commit',
    ])
      shell(w, `mkdir -p .git/hooks; cp ../spy .git/hooks/${hook}`);
    shell(w, 'touch src/b sub/.gitattributes');

    assert.deepEqual(await measure(w, 'echo x > src/a'), ['modified src/a a']);
    assert.equal(w.exists('../ran'), false);
    const { b, delegate, settle } = await connect(w);
    const task = await delegate('echo y > src/a', { writablePaths: ['src'], isolate: true });
    assert.match(
      (await b.call('get_bridge_task', { taskId: task.taskId, detail: 'diff' })).raw.content[0]
        .text,
      /\+y/,
    );
    for (const action of ['apply', 'undo'])
      assert.deepEqual(changesOf(await settle(task, action)), ['modified src/a']);
    assert.equal(w.exists('../ran'), false);
    assert.equal(w.read('.git/index', 'hex'), git.index);
    assert.deepEqual(
      [w.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'), w.git('stash', 'list')],
      [git.head, git.stash],
    );
    w.git('status');
    assert.equal(w.exists('../ran'), true, 'a plain git status does run them');
  },
);

test('outside git, changes are measured and undone, also past 20,000 files', POSIX, async (t) => {
  const w = await createWorld(t, { files, git: false });
  const { delegate, settle } = await connect(w);
  const before = treeOf(w.project);
  const task = await delegate('echo x > top; rm src/a; mkdir -p new/deep; echo x > new/deep/f', {
    writablePaths: ['.'],
  });
  assert.deepEqual(changesOf(task), ['added new/deep/f', 'deleted src/a', 'modified top']);
  await settle(task, 'undo');
  assert.deepEqual(treeOf(w.project), before);

  shell(w, `mkdir bulk; cd bulk; seq ${MAX_FILES_OUTSIDE_GIT} | xargs touch`);
  const large = await delegate('echo x > top', { writablePaths: ['.'] });
  assert.deepEqual(changesOf(large), ['modified top']);
  assert.deepEqual(codesOf(await settle(large, 'undo')), []);
  assert.equal(w.read('top'), 'top\n');
});
