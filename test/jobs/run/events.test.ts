import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { test } from 'node:test';
import { LIMITS } from '../../../plugins/codex-capability-bridge/src/base/limits.ts';
import { readEvents } from '../../../plugins/codex-capability-bridge/src/tasks/event-log.ts';
import { Fold } from '../../../plugins/codex-capability-bridge/src/tasks/fold.ts';
import { Store } from '../../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { inProcess, say } from '../../support/in-process.ts';

const LINT = { checks: { lint: ['node', '-e', "require('fs').statSync('fixed')"] } };
const REPAIRED = { writablePaths: ['.'], checkIds: ['lint'], repairRounds: 1 };
const usage = (inputTokens) => ({ type: 'usage', inputTokens, outputTokens: 1 });

function fixAndSay(w, ...events) {
  return ({ emit }) => {
    w.write('fixed', '');
    events.forEach(emit);
  };
}

test('a repair round adds to the answer, and commentary stays in the events', async (t) => {
  const { w, delegate, inputs } = await inProcess(t, { config: LINT });
  const first = [say('Looking.', 'commentary'), say('ROOT CAUSE: a typo.'), usage(10)];
  const result = await delegate([first, fixAndSay(w, say('Lint fixed.'), usage(5))], REPAIRED);
  assert.equal(result.status, 'completed');
  assert.equal(result.answer, 'ROOT CAUSE: a typo.\n\nLint fixed.');
  assert.equal(result.repairs, 1);
  assert.deepEqual(result.usage, { inputTokens: 15, outputTokens: 2 });
  assert.match(inputs[1].task, /^These checks failed/);
  const events = readEvents(new Store(w.bridgeHome), result.taskId);
  assert.ok(events.some(({ text }) => text === 'Looking.'));
});

test('the stored events fold into the stored result', async (t) => {
  const { w, call, delegate } = await inProcess(t, { config: LINT });
  const { taskId } = await delegate([[say('One.')], fixAndSay(w, say('Two.'), usage(3))], REPAIRED);
  const fold = new Fold();
  for (const event of readEvents(new Store(w.bridgeHome), taskId)) fold.add(event);
  const folded = fold.over({ status: 'running' });
  const stored = await call('get_bridge_task', { taskId });
  for (const field of [
    'status',
    'threadId',
    'answer',
    'changedFiles',
    'checks',
    'repairs',
    'usage',
    'durationMs',
  ]) {
    assert.notEqual(stored[field], undefined, field);
    assert.deepEqual(folded[field], stored[field], field);
  }
});

test('a turn with no answer counts its last words, and one that is cut short its draft', async (t) => {
  const { delegate } = await inProcess(t);
  const chatter = [say('First.', 'commentary'), say('Last.', 'commentary')];
  assert.equal((await delegate([chatter])).answer, 'Last.');
  const cut = await delegate([
    ({ emit }) => {
      emit(say('Half way.', 'commentary'));
      for (const text of ['The key is sk-a1B2a1B2a1B2', 'a1B2a1B2a1B2 and'])
        emit({ type: 'writing', text });
      throw new Error('The pipe broke.');
    },
  ]);
  assert.equal(cut.status, 'failed');
  assert.equal(cut.answer, 'Half way.\n\nThe key is sk-[REDACTED] and');
});

test('`output` comes from the answer that has it', async (t) => {
  const { w, delegate } = await inProcess(t, { config: LINT });
  const outputSchema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  const result = await delegate([[say('{"n":1}')], fixAndSay(w, say('Lint fixed.'))], {
    ...REPAIRED,
    outputSchema,
  });
  assert.deepEqual(result.output, { n: 1 });
  const unfit = await delegate([[say('{"n":"one"}')]], { outputSchema });
  assert.match(unfit.failure.message, /\$\.n must be of type integer/);
});

test('events are masked on disk, and go when keepHistory is off', async (t) => {
  const { w, call, delegate } = await inProcess(t);
  const store = new Store(w.bridgeHome);
  const key = `sk-${'a1B2'.repeat(10)}`;
  const turn = [{ type: 'activity', what: `${'x'.repeat(175)} ${key}` }, say(`Found ${key}`)];
  const kept = await delegate([turn]);
  assert.doesNotMatch(w.read(store.taskFile(kept.taskId, 'events')), /a1B2/);

  w.write(`${w.bridgeHome}/config.json`, '{"keepHistory":false}');
  const { taskId } = await delegate([turn]);
  assert.equal(store.has(taskId, 'events'), false);
  assert.equal((await call('get_bridge_task', { taskId })).answer, 'Found sk-[REDACTED]');
});

test('a talkative agent fills the log only to its limit, and the result stays whole', async (t) => {
  const { w, delegate } = await inProcess(t);
  const chatter = Array(120).fill(say('word '.repeat(10_000), 'commentary'));
  const { taskId, answer } = await delegate([[...chatter, say('Done.')]]);
  const store = new Store(w.bridgeHome);
  assert.equal(answer, 'Done.');
  assert.ok(statSync(store.taskFile(taskId, 'events')).size < LIMITS.eventLogBytes + 2000);
  const types = readEvents(store, taskId).map(({ type }) => type);
  assert.deepEqual(types.slice(-4), ['log_full', 'message', 'measured', 'end']);
});

test("a dead owner's task is finished from its events, past a line that was cut", async (t) => {
  const { w, call, delegate } = await inProcess(t);
  const store = new Store(w.bridgeHome);
  const { taskId } = await delegate([[say('So far.'), usage(7)]]);
  const lines = w.read(store.taskFile(taskId, 'events')).split('\n');
  w.write(store.taskFile(taskId, 'events'), lines.slice(0, -2).join('\n').slice(0, -9));
  store.writeAnswer(taskId, 'So far.\n\nAnd th');
  const record = store.read(taskId);
  store.write({
    ...record,
    owner: { pid: 1, started: 'gone' },
    result: { status: 'running', taskId },
  });

  const result = await call('get_bridge_task', { taskId });
  assert.equal(result.status, 'interrupted');
  assert.equal(result.answer, 'So far.\n\nAnd th');
  assert.equal(result.usage.inputTokens, 7);
  assert.equal(readEvents(store, taskId).at(-1).status, 'interrupted');
});
