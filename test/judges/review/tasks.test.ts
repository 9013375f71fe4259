import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BLOATED, NEAT, openRace, WRONG } from '../../jobs/race/support.ts';
import { inProcess, say } from '../../support/in-process.ts';
import { IS_WINDOWS } from '../../support/machine.ts';
import { codesOf } from '../../support/results.ts';
import { at, DENY_PEM, filesIn, linesOf, reviewing } from './support.ts';

const files = { ...DENY_PEM, 'src/a.txt': 'old\n', 'from.txt': linesOf('m'), 'other.txt': 'o\n' };
const TEXT = `${'Some background. '.repeat(30)}Make it new.`;

async function withTask(t, options, args) {
  const world = await inProcess(t, { files, ...options });
  const { w } = world;
  const work = ({ terms, emit }) => {
    const inTask = (name) => join(terms.access.cwd, name);
    w.write(inTask('src/a.txt'), 'new\n');
    w.write(inTask('to.txt'), linesOf('m'));
    w.write(inTask('made.pem'), 'heron\n');
    rmSync(inTask('from.txt'));
    emit(say('Done.'));
  };
  const task = await world.delegate([work], { task: TEXT, writablePaths: ['.'], ...args });
  const { taskId } = task;
  const { review } = reviewing(world);
  /** Gives the reviewer's folder. */
  async function assertAsLeft(text = /Make it new\./) {
    let seen = {};
    const result = await review({ taskId }, [at('src/a.txt', 1)], (cwd) => {
      const names = readdirSync(cwd).filter((name) => name.endsWith('.txt'));
      seen = { cwd, names, a: readFileSync(join(cwd, 'src/a.txt'), 'utf8') };
    });
    assert.equal(result.status, 'completed', result.failure?.message);
    assert.deepEqual(seen, { cwd: seen.cwd, names: ['other.txt', 'to.txt'], a: 'new\n' });
    assert.match(result.prompt, /-old\n\+new\n.*rename from from\.txt\nrename to to\.txt/s);
    assert.match(result.prompt, text);
    assert.doesNotMatch(result.prompt, /heron|made\.pem/);
    assert.equal(result.findings[0].code, 'new');
    assert.deepEqual(result.changedFiles, []);
    assert.equal(existsSync(seen.cwd), seen.cwd === w.project);
    return seen.cwd;
  }
  const settle = (action) => world.call('settle_bridge_task', { taskId, action });
  return { ...world, task, review, assertAsLeft, settle };
}

for (const git of [true, false]) {
  test(`work in place, ${git ? 'in' : 'outside'} git`, { skip: IS_WINDOWS }, async (t) => {
    const { w, task, review, assertAsLeft, settle } = await withTask(t, { git });
    w.write('other.txt', "the user's own edit\n");
    assert.equal(await assertAsLeft(), w.project);
    const narrow = await review({ taskId: task.taskId, paths: ['src'] });
    assert.deepEqual(filesIn(narrow), ['src/a.txt']);

    await settle('undo');
    await assertAsLeft();
    rmSync(w.path('src'), { recursive: true });
    w.write('../elsewhere/a.txt', 'untouched\n');
    symlinkSync(w.path('../elsewhere'), w.path('src'));
    await assertAsLeft();
    assert.equal(w.read('../elsewhere/a.txt'), 'untouched\n');
  });
}

test('isolated work: open, with a follow-up, discarded and applied', async (t) => {
  const { w, task, delegate, assertAsLeft, settle } = await withTask(t, {}, { isolate: true });
  await assertAsLeft();
  await delegate([[say('Nothing more.')]], { threadId: task.threadId, task: 'Tidy up.' });
  await assertAsLeft(/Make it new\..*Tidy up\./s);
  await settle('discard');
  await assertAsLeft();
  assert.equal(w.read('src/a.txt'), 'old\n');
  await settle('apply');
  assert.equal(await assertAsLeft(), w.project);
});

test('with no history kept, the start of the text stands in; wrong requests are refused', async (t) => {
  const world = await withTask(t, { config: { keepHistory: false } });
  const { w, task, review, call, delegate } = world;
  const { taskId } = task;
  await world.assertAsLeft(/Some background\.[^\n]*…/);
  assert.ok(!w.exists(join(w.bridgeHome, 'tasks', taskId, 'task.txt')));
  assert.match((await review({ taskId, base: 'main' })).failure.message, /one target/);
  assert.match((await review({ taskId, cwd: 'src' })).failure.message, /its own folder/);
  assert.equal((await review({ taskId: '0'.repeat(12) })).failure.kind, 'not_found');
  let early = {};
  const reading = await delegate([
    async ({ terms }) => {
      early = await call('review_with_codex', { taskId: terms.taskId });
    },
  ]);
  assert.match(early.failure.message, /still running/);
  assert.match((await review({ taskId: reading.taskId })).answer, /^Nothing to review/);
});

test('a race stands for its winner, and an attempt for itself', { skip: IS_WINDOWS }, async (t) => {
  const world = await openRace(t);
  const { review } = reviewing(world);
  const won = await world.race([BLOATED, NEAT]);
  assert.match((await review({ taskId: won.taskId })).prompt, /Fix\.\n\nHint 1\..*\+echo 1234/s);
  assert.match((await review({ taskId: won.attempts[1].taskId })).prompt, /\+a=617/);
  const lost = await review({ taskId: (await world.race([WRONG, WRONG])).taskId });
  assert.match(lost.prompt, /\+echo 2468/);
  assert.ok(codesOf(lost).includes('review_partial'));
});
