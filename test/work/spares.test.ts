// A worktree that starts from a settled checkout.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { open } from '../support/calls.ts';
import { inProcess, say, shell } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { finished } from '../support/tasks.ts';
import { treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';

const NAMES = ['a', 'b', 'src/a', 'src/b', 'src/deep/c', 'lib/a', 'lib/b'];
const files = {
  ...Object.fromEntries(NAMES.map((name) => [name, `${name}\n`])),
  ...Object.fromEntries(['kept/1', 'kept/2'].map((name) => [name, 'kept\n'])),
  '.gitignore': 'target/\n.env\n*.o\n',
  'Cargo.toml': '',
};
const ISOLATED = { writablePaths: ['.'], isolate: true };
/** As cargo lays it out. */
const BUILD =
  'mkdir -p target/debug/.fingerprint; touch target/.rustc_info.json; echo x > target/debug/.fingerprint/x';

function sparesOf(w) {
  const home = join(w.bridgeHome, 'spares');
  if (!existsSync(home)) return [];
  return readdirSync(home).flatMap((project) =>
    readdirSync(join(home, project)).map((name) => join(home, project, name)),
  );
}

function editsBy(random, author) {
  return Array.from({ length: random.int(0, 4) }, () => {
    const [one, other] = random.shuffle(NAMES);
    const text = `${author}-${random.string(4)}`;
    const edit = random.pick([
      `mkdir -p $(dirname ${one}); echo ${text} > ${one}`,
      `cp -p ${one} saved; tr a-z b-za < saved > ${one}; touch -r saved ${one}; rm saved`,
      `rm -rf ${one}`,
      `rm -rf ${one}; mkdir ${one}; echo ${text} > ${one}/inner`,
      `rm -rf ${one}; ln -s nowhere ${one}`,
      `mv ${one} ${other}`,
      `chmod 755 ${one}`,
      `chmod 700 src; echo ${text} > src/new`,
      'mv src swap; mv lib src; mv swap lib',
      `echo ${text} > ${one}.o`,
      `echo SECRET=${text} > .env`,
    ]);
    return `(${edit}) 2>/dev/null`;
  }).join('\n');
}

const outsideScratch = (tree) =>
  Object.fromEntries(Object.entries(tree).filter(([path]) => !path.startsWith('target/')));

function viewOf(w, root) {
  const modes = ['src', 'lib'].map(
    (name) => statSync(join(root, name), { throwIfNoEntry: false })?.mode,
  );
  return {
    tree: outsideScratch(treeOf(root)),
    modes,
    status: w.git('-C', root, 'status', '--porcelain'),
  };
}

for (const seed of (process.env.SEEDS ?? '1,2').split(',')) {
  test(
    `a reused checkout equals a fresh one, and is newer than its build, seed ${seed}`,
    POSIX,
    async (t) => {
      const random = createRandom(seed);
      const { w, call, delegate } = await inProcess(t, { files });
      const settle = ({ taskId }, action) => call('settle_bridge_task', { taskId, action });
      let built = { at: 0, tree: {} };
      const inodes = new Set();
      for (let round = 0; round < 6; round++) {
        const commit = random.pick(['', 'git add -A; git commit -qm more']);
        execSync(`${editsBy(random, 'user')}\n${commit}\ntrue`, { cwd: w.project, env: w.env });
        await sleep(30);
        const views = [];
        async function work(turn) {
          const root = turn.terms.access.cwd;
          const reused = viewOf(w, root);
          views.push(reused);
          inodes.add(statSync(join(root, 'kept/1')).ino);
          assert.equal(existsSync(join(root, 'target/.rustc_info.json')), round > 0);
          for (const [path, content] of Object.entries(reused.tree)) {
            const isSource = /^\d/.test(content) && content !== built.tree[path];
            if (isSource)
              assert.ok(
                statSync(join(root, path)).mtimeMs >= built.at,
                `${path} looks older than the build`,
              );
          }
          await shell(`${editsBy(random, 'agent')}\n${BUILD}`)(turn);
          built = { at: Date.now() - 1, tree: treeOf(root) };
        }
        const task = await delegate([work], ISOLATED);
        assert.equal(task.status, 'completed', JSON.stringify(task));

        // The only spare is in use, and this home has none.
        process.env.CODEX_BRIDGE_HOME = join(w.root, `home-${round}`);
        const look = ({ terms }) => views.push(viewOf(w, terms.access.cwd));
        await settle(await delegate([look], ISOLATED), 'discard');
        process.env.CODEX_BRIDGE_HOME = w.bridgeHome;
        const [reused, fresh] = views;
        assert.deepEqual(reused, fresh, `round ${round}`);

        await settle(task, 'discard');
        const [spare] = sparesOf(w);
        assert.doesNotMatch(
          JSON.stringify(treeOf(join(spare, 'tree'))),
          /agent-|SECRET=agent|\.env"/,
        );
        assert.equal(w.git('worktree', 'list').split('\n').length, 1);
      }
      assert.equal(inodes.size, 1);
    },
  );
}

test('a kill at any moment leaves no spare that differs from a fresh copy', POSIX, async (t) => {
  const { w, delegate, settle } = await open(t, { files });
  const expected = treeOf(w.project);
  const frames = () =>
    readdirSync(join(w.bridgeHome, 'worktrees')).filter((name) => name.startsWith('at-'));
  const listing = () => JSON.stringify(readdirSync(join(w.bridgeHome, 'worktrees'))) + sparesOf(w);
  async function kill(bridge, pause) {
    const before = listing();
    await until(() => listing() !== before, 'a step');
    await sleep(pause);
    bridge.child.kill('SIGKILL');
  }
  for (const pause of [0, 15, 40]) {
    const task = await delegate([], ISOLATED);
    const root = realpathSync(join(w.bridgeHome, 'worktrees', task.taskId, 'tree'));
    assert.deepEqual(treeOf(root), expected);
    w.write(join(root, 'src/a'), 'by hand\n');
    const settling = await w.bridge();
    settling.call('settle_bridge_task', { taskId: task.taskId, action: 'discard' }).catch(() => {});
    await until(() => !existsSync(root), 'the worktree to go');
    await sleep(pause);
    settling.child.kill('SIGKILL');
    await settle(task, 'discard');

    const starting = await w.bridge();
    const killed = kill(starting, pause);
    starting.call('delegate_to_codex', { task: 'Work.', ...ISOLATED }).catch(() => {});
    await killed;
    const bridge = await w.bridge();
    const [cutShort] = (await bridge.call('get_bridge_task', {})).tasks;
    await finished(bridge, cutShort);
    await settle(cutShort, 'discard');
    assert.deepEqual(frames(), []);
    assert.equal(w.git('worktree', 'list').split('\n').length, 1);
  }
});

test('a project keeps at most four, and clean frees them', POSIX, async (t) => {
  const { w, call, delegate } = await inProcess(t, { files });
  await sleep(30);
  const tasks = [];
  for (let count = 0; count < 5; count++)
    tasks.push(await delegate([shell('echo x > a')], ISOLATED));
  for (const { taskId } of tasks) await call('settle_bridge_task', { taskId, action: 'discard' });
  assert.equal(sparesOf(w).length, 4);
  await w.cli(['clean', '--yes']);
  assert.deepEqual(sparesOf(w), []);
});

test("an answer's paths lead to the user's files once the worktree is gone", POSIX, async (t) => {
  const { w, call, delegate } = await inProcess(t, { files });
  const naming = ({ emit, terms }) => emit(say(`See ${terms.access.cwd}/src/a:1.`));
  const expected = `See ${w.project}/src/a:1.`;
  assert.equal((await delegate([naming], { isolate: true })).answer, expected);

  const { taskId, answer } = await delegate([naming], ISOLATED);
  assert.ok(existsSync(answer.slice(4, -3)) && answer !== expected, answer);
  await call('settle_bridge_task', { taskId, action: 'discard' });
  assert.equal((await call('get_bridge_task', { taskId })).answer, expected);
});
