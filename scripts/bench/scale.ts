import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fakeCodex, THREAD_ID, TURN_ID } from '../../test/support/fake-codex.ts';
import { withWorld } from '../../test/support/world.ts';
import { expectCompleted, interleave, megabytes, row, timed } from './measure.ts';

const TOPICS =
  'deploy review chart invoice calendar translate database video schema release poster spreadsheet'.split(
    ' ',
  );
const CAT = { query: 'use a codex plugin to draw a cat' };

function withTwoWorlds(options, use) {
  return withWorld(options, (large) => withWorld(options, (small) => use(large, small)));
}

/** Samples `work` in a new bridge: its time, or the bridge's peak memory. */
function inFreshBridge(w, work, figure = 'time') {
  return async () => {
    const bridge = await w.bridge();
    const ms = await timed(() => work(bridge));
    const peak = megabytes(bridge.child.pid, 'VmHWM');
    await bridge.close();
    return figure === 'time' ? ms : peak;
  };
}

async function tenfold(what, against, large, small, work) {
  const pair = (figure) => [inFreshBridge(large, work, figure), inFreshBridge(small, work, figure)];
  return [
    row(`Time for ${what}`, 'ms', await interleave(3, ...pair('time')), against, 10),
    row(`Peak memory for ${what}`, 'MB', await interleave(1, ...pair('memory')), against, 10),
  ];
}

function addSkills(w, count) {
  for (let index = 0; index < count; index++) {
    const words = Array.from(
      { length: 30 },
      (_, at) => `${TOPICS[(index * 7 + at * at) % TOPICS.length]}${(index + at) % 40}`,
    );
    w.write(
      join(w.codexHome, 'skills', `skill-${index}`, 'SKILL.md'),
      `---\nname: skill-${index}\ndescription: Use for ${words.join(' ')}.\n---\nBody\n`,
    );
  }
}

export function skills() {
  return withTwoWorlds({ codexHome: { images: true } }, async (large, small) => {
    addSkills(large, 4000);
    addSkills(small, 400);
    const search = async (bridge) => {
      if ((await bridge.call('search_codex_capabilities', CAT)).matches[0].id !== 'imagegen')
        throw new Error('The search missed.');
    };
    const warm = await small.bridge();
    await search(warm);
    // A folder that changed in the last two seconds is walked again on each search.
    await sleep(2100);
    const repeated = await interleave(
      9,
      () => timed(() => search(warm)),
      inFreshBridge(small, search),
    );
    return [
      row('A repeated search, 400 skills', 'ms', repeated, 'the first search', 0.1),
      ...(await tenfold('4,000 skills', '400', large, small, search)),
    ];
  });
}

async function addRecords(w, count) {
  const { taskId } = expectCompleted(
    await (await w.bridge()).call('delegate_to_codex', { task: 'answer' }),
  );
  const record = w.read(join(w.bridgeHome, 'tasks', taskId, 'record.json'));
  for (let index = 1; index < count; index++) {
    const id = index.toString(16).padStart(12, '0');
    w.write(join(w.bridgeHome, 'tasks', id, 'record.json'), record.replaceAll(taskId, id));
  }
}

export function records() {
  const options = { codexScript: () => ({ say: 'done' }) };
  return withWorld(options, (empty) =>
    withTwoWorlds(options, async (large, small) => {
      await addRecords(large, 10_000);
      await addRecords(small, 1000);
      const listing = await tenfold('listing 10,000 records', '1,000', large, small, (bridge) =>
        bridge.call('get_bridge_task'),
      );
      const newTask = (w) =>
        inFreshBridge(w, async (bridge) =>
          expectCompleted(await bridge.call('delegate_to_codex', { task: 'answer' })),
        );
      return [
        ...listing,
        row(
          'A new task beside 10,000 records',
          'ms',
          await interleave(15, newTask(large), newTask(empty)),
          'beside none',
          1.1,
        ),
      ];
    }),
  );
}

export function answers() {
  return withTwoWorlds({}, (large, small) => {
    for (const [w, size] of [
      [large, 5_000_000],
      [small, 500_000],
    ]) {
      const say = 'A line of the answer.\n'.repeat(size / 22);
      w.codexModel.setScript(() => ({ say }));
    }
    const ask = async (bridge) =>
      expectCompleted(await bridge.call('delegate_to_codex', { task: 'answer' }));
    return tenfold('a 5 MB answer', '0.5 MB', large, small, ask);
  });
}

/** Runs the same write task in two worlds, at `size` and at a tenth of it. `work` reads its result. */
function tenfoldTask({ what, against, size, steps, work }) {
  return withTwoWorlds({}, (large, small) => {
    for (const [w, count] of [
      [large, size],
      [small, size / 10],
    ]) {
      w.codexModel.setScript(({ afterTool }) => steps(count)[afterTool ? 1 : 0]);
    }
    return tenfold(what, against, large, small, async (bridge) => {
      const request = { task: 'go', writablePaths: ['.'] };
      await work(bridge, expectCompleted(await bridge.call('delegate_to_codex', request)));
    });
  });
}

async function readPages(bridge, taskId, detail) {
  const pages = [await bridge.call('get_bridge_task', { taskId, detail })];
  while (pages.at(-1).nextOffset !== undefined) {
    const offset = pages.at(-1).nextOffset;
    pages.push(await bridge.call('get_bridge_task', { taskId, detail, offset }));
  }
  return pages;
}

function expectAtLeast(found, wanted, what) {
  if (!(found >= wanted)) throw new Error(`Expected ${wanted} ${what}, and found ${found}.`);
}

const DONE = { say: 'done' };
/** Each run writes other text than the last, so that there is always a change. */
const STAMP = '$(date +%s%N)';
const byShell = (command) => [{ shell: command, args: { yield_time_ms: 30_000 } }, DONE];

/** The real Codex takes far longer over each event than the bridge does, and would hide it. */
export function events() {
  return withTwoWorlds({}, (large, small) => {
    const item = { type: 'agentMessage', id: 'remark', text: 'A step.', phase: 'commentary' };
    const raw = `${JSON.stringify({ method: 'item/completed', params: { threadId: THREAD_ID, turnId: TURN_ID, item } })}\n`;
    for (const [w, times] of [
      [large, 10_000],
      [small, 1000],
    ]) {
      const turn = [{ begin: true }, { raw, times }, DONE, { complete: 'completed' }];
      Object.assign(w.env, fakeCodex(w, { on: { 'turn/start': turn } }).env);
    }
    return tenfold('10,000 events', '1,000', large, small, async (bridge) => {
      const { taskId } = expectCompleted(await bridge.call('delegate_to_codex', { task: 'go' }));
      const pages = await readPages(bridge, taskId, 'events');
      expectAtLeast(pages.flatMap((page) => page.events).length, 1000, 'events');
    });
  });
}

export function changedFiles() {
  return tenfoldTask({
    what: '1,000 changed files',
    against: '100',
    size: 1000,
    steps: (count) => byShell(`s=${STAMP}; for i in $(seq ${count}); do echo $s $i > $i.txt; done`),
    work: (_bridge, { diffStat }) => expectAtLeast(diffStat.files, 100, 'files'),
  });
}

export function diffs() {
  return tenfoldTask({
    what: 'a 5 MB diff',
    against: '0.5 MB',
    size: 80_000,
    steps: (count) => byShell(`seq -f "${STAMP} line %g" ${count} > large.txt`),
    async work(bridge, { taskId }) {
      const pages = await readPages(bridge, taskId, 'diff');
      expectAtLeast(pages.map((page) => page.diff).join('').length, 200_000, 'characters');
    },
  });
}
