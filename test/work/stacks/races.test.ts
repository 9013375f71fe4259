// Races among the work that stands on other work.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLOATED, byNumber, leftIn, NEAT, NOTHING, openRace } from '../../jobs/race/support.ts';
import { shell } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, changesOf } from '../../support/results.ts';

test(
  'each attempt of a race starts from its base, which lands with the winner',
  POSIX,
  async (t) => {
    const { w, race, delegate, settle } = await openRace(t);
    const base = await delegate([shell('echo "echo 1234" > src/lib.sh')], {
      writablePaths: ['.'],
      isolate: true,
    });
    const plays = [
      { 'src/total.sh': 'true\nsh src/lib.sh\n' },
      { 'src/total.sh': 'sh src/lib.sh\n' },
    ];
    const result = assertCompleted(await race(plays, { from: [base.taskId] }));
    assert.deepEqual(
      byNumber(result).map(({ checksPassed }) => checksPassed),
      [true, true],
    );
    assert.deepEqual(changesOf(await settle(result.taskId, 'apply')).sort(), [
      'added src/lib.sh',
      'modified src/total.sh',
    ]);
    assert.equal(w.read('src/total.sh'), 'sh src/lib.sh\n');
    assert.deepEqual(leftIn(w), NOTHING);
  },
);

test('after a follow-up, a race stands for the winner that it shows', POSIX, async (t) => {
  const { w, race, delegate, settle } = await openRace(t);
  const result = await race([NEAT, BLOATED]);
  const { threadId } = byNumber(result)[0];
  await delegate([shell('echo "echo 0" > src/total.sh')], { threadId });
  const onTop = await delegate([shell('cp src/total.sh seen')], {
    writablePaths: ['.'],
    from: [result.taskId],
  });
  assert.equal(`${w.git('show', `${onTop.branch}:seen`)}\n`, BLOATED['src/total.sh']);
  assertCompleted(await settle(result.taskId, 'branch', { branch: 'x' }));
  assert.equal(`${w.git('show', 'x:src/total.sh')}\n`, BLOATED['src/total.sh']);
});
