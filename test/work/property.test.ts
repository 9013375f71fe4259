import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { codesOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { openAsUser, textsIn, WRITE } from './helpers.ts';
import { NAMES, User } from './user.ts';

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 5);
const FIRST_SEED = Number(process.env.PROPERTY_FIRST_SEED ?? 1);
const ACTIONS = ['apply', 'apply', 'apply', 'undo', 'undo', 'discard'];

function changesBetween(before, after) {
  const kindOf = (path) => {
    if (!before[path]) return 'added';
    return after[path] ? 'modified' : 'deleted';
  };
  return Object.keys({ ...before, ...after })
    .filter((path) => !path.endsWith('/') && before[path] !== after[path])
    .sort()
    .map((path) => `${kindOf(path)} ${path}`);
}

/** What no settlement may move. */
const gitStateOf = (user) => ({
  refs: user.git('for-each-ref', 'refs/heads/main', 'refs/heads/other', 'refs/stash'),
  head: user.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
  index: user.git('ls-files', '--stage'),
});

async function play({ w, cli, delegate, savedTexts, worktreeOf }, seed, outcomes) {
  const random = createRandom(seed);
  const cwd = w.path(`seed-${seed}`);
  const user = new User(w, random, cwd);
  const isolate = seed % 3 !== 0;
  const story = [`seed ${seed}`, user.act()];
  const original = textsIn(cwd);
  let atRisk = [];
  const working = (root) => {
    const [removed, ...written] = random.shuffle(NAMES).slice(0, 3);
    story.push(`during the task: ${user.act()}`);
    atRisk = textsIn(cwd).filter((text) => original.includes(text));
    rmSync(join(root, removed), { force: true });
    for (const name of written) user.write(root, name);
  };
  const task = await delegate(working, { ...WRITE, cwd, isolate });
  assert.equal(task.status, 'completed', story.join());
  const copies = textsIn(join(w.bridgeHome, 'tasks', task.taskId));
  const kept = [
    ...textsIn(cwd),
    ...copies,
    user.git('cat-file', '--batch-all-objects', '--batch'),
    '',
  ].join('\n');
  assert.deepEqual(
    atRisk.filter((text) => !kept.includes(text)),
    [],
    story.join(),
  );
  const tree = worktreeOf(task);
  const inWorktree = () => (existsSync(tree) ? textsIn(tree) : []);

  let hasCrashed = false;
  for (let round = 0; round < 7; round++) {
    if (random.chance(0.8)) story.push(user.act(task.taskId));
    const hasNothingToUndo = isolate && round === 0;
    const action = hasNothingToUndo ? 'apply' : random.pick(ACTIONS);
    const paths =
      action !== 'discard' && random.chance(0.25) ? [random.pick([...user.work.keys(), 'a'])] : [];
    const env = random.chance(0.2) ? { FAIL_AT: String(random.int(1, 9)) } : {};
    story.push([action, ...paths, env.FAIL_AT ? `killed at ${env.FAIL_AT}` : ''].join(' '));
    const before = treeOf(cwd);
    const git = gitStateOf(user);
    const work = [...user.work.values()];
    const texts = [
      ...textsIn(cwd),
      ...savedTexts(),
      ...inWorktree().filter((text) => work.includes(text)),
    ];

    const { signal, stdout } = cli([action, task.taskId, ...paths, '--json'], { cwd, env });
    const told = `${story.join(', ')}: ${stdout}`;
    const left = new Set([...textsIn(cwd), ...savedTexts(), ...inWorktree()]);
    assert.deepEqual(
      texts.filter((text) => !left.has(text)),
      [],
      told,
    );
    assert.deepEqual(gitStateOf(user), git, told);
    if (!existsSync(tree) && !signal && !hasCrashed)
      for (const commit of user.commits) assert.ok(user.git('branch', '--contains', commit), told);
    hasCrashed ||= !!signal;
    if (signal) continue;

    const result = JSON.parse(stdout);
    const found = changesBetween(before, treeOf(cwd));
    outcomes.push(
      result.failure?.kind ?? `${action}${found.length > 0 ? ' that changed files' : ''}`,
    );
    assert.notEqual(result.failure?.kind, 'policy_denied', told);
    const said = result.changedFiles?.map(({ path, change }) => `${change} ${path}`) ?? [];
    // After a crash, the result also has what the crashed run had changed.
    const expected = hasCrashed ? said.filter((change) => found.includes(change)) : said;
    assert.deepEqual(found.toSorted(), expected.toSorted(), told);
    if (result.failure?.kind === 'crashed') assert.ok(user.hasDamaged, told);
    const isWhole = result.settled === 'applied' && !codesOf(result).includes('not_applied');
    if (isWhole && !user.hasDamaged && paths.length === 0)
      for (const [name, text] of user.work) assert.equal(w.read(join(cwd, name)), text, told);
  }
}

test(
  'whatever the user does between two steps, no byte is lost and each result is true',
  POSIX,
  async (t) => {
    const outcomes = [];
    const world = await openAsUser(t, { git: false });
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++)
      await play(world, seed, outcomes);
    const count = (outcome) => outcomes.filter((each) => each === outcome).length;
    t.diagnostic([...new Set(outcomes)].map((each) => `${count(each)} ${each}`).join(', '));
    for (const outcome of ['apply that changed files', 'undo that changed files', 'conflict'])
      assert.ok(count(outcome) > 0, outcome);
  },
);
