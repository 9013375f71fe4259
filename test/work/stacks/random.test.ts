// Stacks that are built and settled in a random order. SEEDS names the seeds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shell } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { createRandom } from '../../support/random.ts';
import { assertCompleted } from '../../support/results.ts';
import { idsOf, openStacks } from './support.ts';

// Each turn adds one line of its own to a slot of a shared file, and one file.
const SLOTS = 12;
const SHARED = Array.from(
  { length: SLOTS },
  (_, slot) => `slot ${slot}\n${slot}a\n${slot}b\n${slot}c\n`,
).join('');

for (const seed of (process.env.SEEDS ?? '1,2').split(',')) {
  test(`no byte is lost, and no change lands twice, seed ${seed}`, POSIX, async (t) => {
    const random = createRandom(seed);
    const { w, delegate, run, settle, stateOf } = await openStacks(t, {
      files: { 'shared.txt': SHARED },
    });
    const works = [];
    const story = [];
    let slot = 0;
    const edit = () => ({
      mark: `mark-${slot}-`,
      line: `sed -i 's/^slot ${slot}$/&\\nmark-${slot}-/' shared.txt; echo x > mark-${slot++}-`,
    });
    const timesIn = (mark) => w.read('shared.txt').split(mark).length - 1;
    const steps = {
      async start() {
        const bases = random.shuffle(works).slice(0, random.int(0, 2));
        const { mark, line } = edit();
        const task = await run(line, { from: idsOf(...bases) });
        assertCompleted(task);
        works.push({ ...task, marks: [mark, ...bases.flatMap(({ marks }) => marks)] });
      },
      async goOn(work) {
        if (await stateOf(work)) return;
        const { mark, line } = edit();
        assertCompleted(await delegate([shell(line)], { threadId: work.threadId }));
        work.marks.push(mark);
      },
      async apply(work) {
        const result = await settle(work, 'apply');
        assert.equal(result.failure, undefined, story.join(', '));
        for (const mark of work.marks)
          assert.ok(timesIn(mark) === 1 && w.exists(mark), `${mark} is missing: ${story}`);
      },
      applyPart: (work) =>
        settle(work, 'apply', { paths: [random.pick(['shared.txt', work.marks[0]])] }),
      discard: (work) => settle(work, 'discard'),
      undo: (work) => settle(work, 'undo'),
    };
    await steps.start();
    w.write('shared.txt', `${SHARED}mine\n`);
    for (let count = 0; count < SLOTS - 1; count++) {
      const name = random.pick(['start', 'start', ...Object.keys(steps)]);
      const work = random.pick(works);
      story.push(`${name} ${works.indexOf(work)}`);
      await steps[name](work);
      for (let each = 0; each < slot; each++)
        assert.ok(timesIn(`mark-${each}-`) <= 1, story.join(', '));
    }
    for (const work of random.shuffle(works)) await steps.apply(work);
    assert.equal(w.read('shared.txt').replace(/^mark.*\n/gm, ''), `${SHARED}mine\n`);
  });
}
