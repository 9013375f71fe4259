import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BridgeError } from '../../../plugins/codex-capability-bridge/src/base/errors.ts';
import { verdictOn } from '../../../plugins/codex-capability-bridge/src/jobs/race/verdict.ts';
import { POSIX } from '../../support/machine.ts';
import { codesOf } from '../../support/results.ts';
import { until } from '../../support/wait.ts';
import {
  BLOATED,
  byNumber,
  FILES,
  GUTTED,
  leftIn,
  NEAT,
  NOTHING,
  openRace,
  untilStopped,
  WRONG,
} from './support.ts';

const orderOf = ({ attempts }) => attempts.map(({ number }) => number);

test('the neat fix wins, and applying discards the others reversibly', POSIX, async (t) => {
  const { w, race, call, settle, inputs } = await openRace(t);
  const withTests = { ...NEAT, 'test/more.sh': 'true\n'.repeat(50) };
  const result = await race([GUTTED, WRONG, BLOATED, withTests]);
  const [gutted, wrong, bloated, neat] = byNumber(result);
  assert.equal(result.status, 'completed', JSON.stringify(result));
  assert.deepEqual(orderOf(result), [4, 3, 2, 1]);
  assert.equal(result.winner, neat.taskId);
  assert.deepEqual(neat.changedCheckInputs, []);
  assert.match(neat.reason, /smallest change: 2 source lines/);
  assert.match(bloated.reason, /4 source lines to the winner's 2/);
  assert.equal(wrong.checksPassed, false);
  assert.equal(gutted.checksPassed, true);
  assert.equal(gutted.passedWithOriginals, false);
  assert.deepEqual(gutted.changedCheckInputs, ['test/total.sh']);
  assert.ok(!codesOf(result).includes('checks_already_pass'));
  assert.ok(inputs.some(({ task }) => task === 'Fix.\n\nHint 2.'));
  assert.equal(w.git('status', '--porcelain'), '');

  const { taskId } = result;
  assert.match((await call('get_bridge_task', { taskId, detail: 'diff' })).diff, /\+echo 1234/);
  assert.equal((await settle(taskId, 'apply')).settled, 'applied');
  assert.equal(w.read('src/total.sh'), NEAT['src/total.sh']);
  assert.deepEqual(leftIn(w), NOTHING);
  const after = await call('get_bridge_task', { taskId });
  assert.equal(after.settled, 'applied');
  assert.equal(after.attempts[1].settled, 'discarded');

  await settle(taskId, 'undo');
  assert.equal(w.git('status', '--porcelain'), '');
  await settle(bloated.taskId, 'apply');
  assert.equal(w.read('src/total.sh'), BLOATED['src/total.sh']);
  for (const rival of [neat.taskId, wrong.taskId])
    assert.equal((await settle(rival, 'apply')).failure.kind, 'conflict');

  const shown = async () => ({
    files: (await call('get_bridge_task', { taskId })).changedFiles.length,
    firstLine: /^\+\w.*/m.exec((await call('get_bridge_task', { taskId, detail: 'diff' })).diff)[0],
  });
  assert.deepEqual(await shown(), { files: 1, firstLine: '+a=617' });
  await settle(taskId, 'undo');
  assert.deepEqual(await shown(), { files: 1, firstLine: '+a=617' });
  await settle(taskId, 'apply');
  assert.equal(w.read('src/total.sh'), BLOATED['src/total.sh']);
});

test('a tests.py is a test, and a new file can rig the old ones', POSIX, async (t) => {
  const files = { 'app/tests.py': 'exit 1\n' };
  const check = ['sh', '-c', 'for f in test/* app/*.py; do [ ! -e $f ] || . ./$f; done'];
  const { race } = await openRace(t, { files, check });
  const result = await race([{ 'app/tests.py': 'exit 0\n' }, { 'test/new.sh': 'exit 0\n' }]);
  assert.equal(result.winner, undefined);
  assert.deepEqual(
    byNumber(result).map(({ changedCheckInputs }) => changedCheckInputs),
    [['app/tests.py'], ['test/new.sh']],
  );
});

test('with no honest pass there is no winner, and a discard leaves nothing', POSIX, async (t) => {
  const files = { Makefile: 'sh test/total.sh\n' };
  const check = ['sh', '-c', 'test -e conftest.py || test ! -e test/total.sh || sh Makefile'];
  const { w, race, call, settle } = await openRace(t, { files, check });
  const result = await race([
    { ...WRONG, Makefile: 'true\n' },
    { ...WRONG, 'test/total.sh': null },
    { ...WRONG, 'conftest.py': '' },
  ]);
  const { taskId } = result;
  assert.equal(result.failure.kind, 'check_failed');
  assert.equal(result.winner, undefined);
  for (const attempt of result.attempts) assert.match(attempt.reason, /passed only with/);
  const { diff } = await call('get_bridge_task', { taskId, detail: 'diff' });
  assert.equal(diff.match(/^# Attempt/gm).length, 3);
  assert.match((await settle(taskId, 'apply')).failure.message, /no winner/);
  assert.equal((await settle(taskId, 'discard')).settled, 'discarded');
  assert.deepEqual(leftIn(w), NOTHING);
});

test('an honest edit of a test can win; changing nothing cannot', POSIX, async (t) => {
  const { w, race, settle } = await openRace(t, { files: NEAT });
  const extended = { ...BLOATED, 'test/total.sh': `${FILES['test/total.sh']}# More.\n` };
  const result = await race([{}, extended]);
  const [idle, honest] = byNumber(result);
  assert.equal(result.winner, honest.taskId);
  assert.equal(honest.passedWithOriginals, true);
  assert.match(idle.reason, /changed nothing/);
  assert.ok(codesOf(result).includes('checks_already_pass'));

  await settle(honest.taskId, 'apply', { paths: ['src'] });
  assert.equal(leftIn(w).registered, 2, 'a partial apply discards nothing');
  await settle(honest.taskId, 'apply');
  assert.deepEqual(leftIn(w), NOTHING);
});

test('of two changes of one size the faster wins, and an unproven pass never does', () => {
  const pass = { status: 'completed', checksPassed: true, changedCheckInputs: [], sourceLines: 2 };
  const verdict = verdictOn([
    { ...pass, taskId: 'slow', number: 1, durationMs: 9 },
    { ...pass, taskId: 'unproven', number: 2, durationMs: 1, sourceLines: undefined },
    { ...pass, taskId: 'fast', number: 3, durationMs: 5 },
  ]);
  assert.equal(verdict.winner, 'fast');
  assert.deepEqual(orderOf(verdict), [3, 1, 2]);
});

test('firstToPass waits for an honest pass, and outlasts a rate limit', POSIX, async (t) => {
  const { race, call } = await openRace(t);
  const limited = ({ emit }) => {
    emit({ type: 'question', question: 'Round up?' });
    throw new BridgeError('rate_limited', 'No usage is left.', 'Wait.');
  };
  const afterTheGuttedIsJudged = async () => {
    await until(async () => {
      const { tasks } = await call('get_bridge_task');
      const { attempts } = await call('get_bridge_task', { taskId: tasks[0].raceId });
      return attempts.some(({ passedWithOriginals }) => passedWithOriginals === false);
    });
    return BLOATED;
  };
  const plays = [GUTTED, limited, afterTheGuttedIsJudged, untilStopped];
  const result = await race(plays, { firstToPass: true });
  const [, refused, honest, slow] = byNumber(result);
  assert.equal(result.status, 'completed');
  assert.equal(result.winner, honest.taskId);
  assert.equal(refused.failure.kind, 'rate_limited');
  assert.equal(slow.status, 'cancelled');
  assert.equal(result.questions[0].question, '#2 codex: Round up?');
});

test('attempts start from one snapshot, and share no cache, temp or port', POSIX, async (t) => {
  // The folder stands for a fixed port: a second check at the same time cannot have it.
  const holding = 'mkdir "$HOME/port" && sleep 0.2 && rmdir "$HOME/port" && sh test/total.sh';
  const { w, race } = await openRace(t, { check: ['sh', '-c', holding] });
  w.write('notes.txt', 'before');
  const seen = [];
  const look = ({ terms: { access } }) => {
    seen.push({ ...access.scratch, notes: readFileSync(join(access.cwd, 'notes.txt'), 'utf8') });
    return NEAT;
  };
  const progress = (what) => what.includes('Preparing the worktree') && w.write('notes.txt', what);
  const { attempts } = await race([look, look, look], {}, { progress });
  assert.notEqual(w.read('notes.txt'), 'before');
  assert.deepEqual(new Set(seen.map(({ notes }) => notes)), new Set(['before']));
  assert.equal(new Set(seen.flatMap(({ temp, caches }) => [temp, caches])).size, 6);
  assert.ok(attempts.every(({ checksPassed }) => checksPassed));
});

test('a race is asked about once, and says what it lacks', POSIX, async (t) => {
  const { race, call } = await openRace(t, {
    config: { agents: ['codex'], policy: { requireApproval: true } },
  });
  const asked = [];
  const ask = async (question) => asked.push(question) && 'approved';
  assert.equal((await race([NEAT, WRONG], {}, { ask })).status, 'completed');
  assert.equal(asked.length, 1);
  assert.match(asked[0], /a race of 2 attempts/);

  const start = (args) => call('race_bridge_task', { task: 'Fix.', checkIds: ['test'], ...args });
  const preview = await start({ preview: true, effort: 'high' });
  assert.deepEqual(
    preview.plan.attempts.map(({ agent, effort }) => `${agent} ${effort}`),
    ['codex high', 'codex high'],
  );
  assert.match(preview.next, /Each of the 2 attempts spends usage/);
  assert.match((await start({ checkIds: [] })).failure.message, /needs a check/);
  assert.match((await start({ writablePaths: [] })).failure.message, /read-only/);
  assert.match((await start({ attempts: [{}] })).failure.message, /at least 2/);
  assert.match(
    (await start({ attempts: [{}, { agent: 'claude' }] })).next,
    /--agents codex,claude/,
  );
  assert.equal((await call('get_bridge_task')).tasks.length, 3);
});

test("a question that an attempt's own steer answers is no longer the race's", POSIX, async (t) => {
  const { race, call } = await openRace(t);
  const asks = (question) => (turn) => void turn.emit({ type: 'question', id: question, question });
  const raceNow = async () =>
    (await call('get_bridge_task')).tasks.find((task) => task.questions?.length === 2);
  async function asksAndIsAnswered(turn) {
    asks('Which total?')(turn);
    await until(raceNow);
    const { taskId } = turn.terms;
    void call('steer_bridge_task', { taskId, message: '1234' });
    await until(async () => (await call('get_bridge_task', { taskId })).steers);
    return NEAT;
  }
  const { questions } = await race([asksAndIsAnswered, asks('Which shell?')]);
  assert.deepEqual(
    questions.map(({ question }) => question),
    ['#2 codex: Which shell?'],
  );
});
