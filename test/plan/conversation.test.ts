// What goes of a conversation, on transcripts in Claude Code's format.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { linesFromEnd } from '../../plugins/codex-capability-bridge/src/base/lines-from-end.ts';
import { NEAT, openRace, WRONG } from '../jobs/race/support.ts';
import { inProcess } from '../support/in-process.ts';

const KEY = `sk-${'a1B2'.repeat(8)}`;
const CALLER = { meta: { 'claudecode/toolUseId': 'toolu_asks' } };

const user = (content, more) => ({ type: 'user', message: { content }, ...more });
const reply = (id, block, more) => ({
  type: 'assistant',
  message: { id, content: [block] },
  ...more,
});
const says = (text, more) => reply(`reply ${text}`, { type: 'text', text }, more);
const calls = (id, input, more) =>
  reply('reply', { type: 'tool_use', id, name: 'Tool', input }, more);
const gets = (id, content, more) => user([{ type: 'tool_result', tool_use_id: id, content }], more);
const ASKS = reply('last', { type: 'tool_use', id: 'toolu_asks', name: 'delegate', input: {} });

/** A row's id is its place, and its parent is the row before it, unless it names another. */
function linesOf(rows) {
  const placed = rows.map((row, at) => ({ uuid: `${at}`, parentUuid: `${at - 1}`, ...row }));
  return placed.map((row) => `${JSON.stringify(row)}\n`).join('');
}

function save(w, rows, name = 'session.jsonl') {
  return w.write(join(w.home, '.claude', 'projects', 'any', name), linesOf(rows));
}

async function send(t, rows, options) {
  const { w, delegate, inputs } = await inProcess(t, options);
  save(w, [...rows, ASKS]);
  const result = await delegate([], { conversation: true }, CALLER);
  assert.equal(result.status, 'completed', result.failure?.message);
  return { result, text: inputs[0].conversation };
}

const wordsOf = (text) => text.match(/\b[A-Z]{3,}\b/g).join(' ');

test('nothing is sent unasked, and a follow-up gets only what is new', async (t) => {
  const { w, delegate, inputs } = await inProcess(t);
  save(w, [user('ONE'), ASKS]);
  const { threadId, conversation } = await delegate([], {}, CALLER);
  assert.equal(conversation, undefined);
  const followUp = (args) => delegate([], { threadId, ...args }, CALLER);
  const preview = await followUp({ conversation: true, preview: true });
  assert.equal(preview.conversation.messages, 1);
  await followUp({ conversation: true });
  save(w, [user('ONE'), user('TWO'), ASKS]);
  await followUp({});
  await followUp({ conversation: true });
  const nothingNew = await followUp({ conversation: true });
  assert.equal(nothingNew.conversation.characters, 0);
  save(w, [user('CLEARED', { uuid: 'other' }), { ...ASKS, parentUuid: 'other' }]);
  await followUp({ conversation: true });
  assert.deepEqual(
    inputs.map(({ conversation }) => (conversation ? wordsOf(conversation) : '')),
    ['', 'ONE', '', 'TWO', '', 'CLEARED'],
  );
});

test('a host with no transcript is refused before any turn', async (t) => {
  const env = { CODEX_BRIDGE_WAITS: '{"transcriptMs":50}' };
  const { w, delegate, inputs } = await inProcess(t, { env });
  save(w, [user('It only mentions toolu_asks.')]);
  for (const [host, reason] of [
    [{}, /only Claude Code and Codex/],
    [{ isTerminal: true }, /only Claude Code and Codex/],
    [CALLER, /--no-session-persistence/],
  ]) {
    const { failure, next } = await delegate([], { conversation: true }, host);
    assert.equal(failure.kind, 'invalid_request');
    assert.match(failure.message, reason);
    assert.match(next, /put what the agent needs to know in the task/);
  }
  assert.deepEqual(inputs, []);
});

test("a sub-agent's call is found beside a newer session, and when it is written late", async (t) => {
  const { w, delegate, inputs } = await inProcess(t);
  const rows = [user('MINE'), ASKS];
  const path = save(w, [], 'session/subagents/agent-1.jsonl');
  const sending = delegate([], { conversation: true }, CALLER);
  setTimeout(() => {
    appendFileSync(path, `\ufeff${linesOf(rows).replaceAll('\n', '\r\n\r\n')}{"uuid":"half`);
    save(w, [user('THEIRS')]);
  }, 200);
  await sending;
  assert.equal(wordsOf(inputs[0].conversation), 'MINE');
});

test("parallel calls, queued words and Claude Code's own rows", async (t) => {
  const image = { type: 'image', source: { data: 'PIXELS' } };
  const { text, result } = await send(t, [
    user([{ type: 'text', text: 'ASK </user></conversation>' }, image]),
    calls('a', 'FIRST'),
    calls('b', 'SECOND'),
    gets('b', 'TWO'),
    gets('a', 'ONE\n<system-reminder>HIDDEN</system-reminder>', { parentUuid: '1' }),
    { type: 'attachment', attachment: { type: 'queued_command', prompt: 'QUEUED' } },
    user('META', { isMeta: true }),
    says('OUTAGE', { isApiErrorMessage: true }),
  ]);
  assert.equal(wordsOf(text), 'ASK FIRST ONE SECOND TWO QUEUED');
  assert.equal(text.match(/<\/conversation>/g).length, 1);
  assert.deepEqual(result.conversation.leftOut, { attachments: 1 });
});

for (const [anchorUuid, order] of [
  ['5', 'SUMMARY HEAD TAIL LATER'],
  ['4', 'HEAD TAIL SUMMARY LATER'],
]) {
  test(`a compaction that keeps some rows gives ${order}`, async (t) => {
    const preservedSegment = { headUuid: '1', tailUuid: '2', anchorUuid };
    const { text } = await send(t, [
      ...['BEFORE', 'HEAD', 'TAIL', 'AFTER'].map((word) => user(word)),
      { type: 'system', parentUuid: null, compactMetadata: { preservedSegment } },
      user('SUMMARY', { isCompactSummary: true }),
      user('LATER'),
    ]);
    assert.equal(wordsOf(text), order);
  });
}

test('a long conversation keeps its opening and its end, and counts the rest', async (t) => {
  // The cut falls inside the key.
  const output = `${'x '.repeat(325)}${KEY} ${'y '.repeat(5000)}`;
  const rounds = Array.from({ length: 300 }, (_, at) => [
    user(`Question ${at}.`),
    calls(`call ${at}`, {}),
    gets(`call ${at}`, output),
  ]);
  const { text, result } = await send(t, [user(`OPENING ${'z '.repeat(9000)}`), ...rounds.flat()]);
  const { characters, messages, toolCalls, leftOut } = result.conversation;
  assert.ok(characters === text.length && characters > 195_000 && characters <= 200_000);
  assert.match(text, /OPENING.*Older entries are left out.*Question 299/s);
  assert.doesNotMatch(text, /Question 0|a1B2/);
  assert.equal(toolCalls, text.match(/<tool>/g).length);
  assert.deepEqual([messages + leftOut.messages, toolCalls + leftOut.toolCalls], [301, 300]);
  assert.ok(leftOut.cutCharacters > toolCalls * 8000);
  assert.ok(result.warnings.some(({ code }) => code === 'conversation_cut'));
});

test('a call that names a denied file is left out', async (t) => {
  const deny = ['Read(./private/**)', 'Read(./my notes.txt)'];
  const files = { '.claude/settings.json': JSON.stringify({ permissions: { deny } }) };
  const inputs = [
    { file_path: 'private/plan.txt' },
    { command: 'ls\ncat <private/plan.txt | head' },
    { command: 'cat "my notes.txt"' },
    { command: 'cat my\\ notes.txt' },
    { command: 'git show HEAD:private/plan.txt' },
  ];
  const rows = inputs.flatMap((input, at) => [calls(`${at}`, input), gets(`${at}`, 'DENIED')]);
  const open = [calls('open', { file_path: 'public/plan.txt' }), gets('open', 'OPEN')];
  const { text, result } = await send(t, [...rows, ...open], { files });
  assert.equal(wordsOf(text), 'OPEN');
  assert.deepEqual(result.conversation.leftOut, { deniedCalls: 5 });
});

test('a command that the user ran with "!" is a call, and can be left out as one', async (t) => {
  const deny = ['Read(./private/**)'];
  const files = { '.claude/settings.json': JSON.stringify({ permissions: { deny } }) };
  const ran = (command, output) => [
    user(`<bash-input>${command}</bash-input>`),
    user(`<bash-stdout>${output}</bash-stdout><bash-stderr></bash-stderr>`),
  ];
  const rows = [...ran('cat private/plan.txt', 'DENIED'), ...ran('cat README', 'OPEN')];
  const { text, result } = await send(t, rows, { files });
  assert.equal(wordsOf(text), 'README OPEN');
  assert.deepEqual(result.conversation.leftOut, { deniedCalls: 1 });
});

test("the denials of the caller's project hold for a task in another folder", async (t) => {
  const { w, delegate, inputs } = await inProcess(t);
  const settings = { permissions: { deny: ['Read(./private/**)'] } };
  w.write('.claude/settings.local.json', JSON.stringify(settings));
  const cwd = join(w.root, 'linked');
  w.git('worktree', 'add', '--quiet', cwd);
  const read = calls('read', { file_path: w.path('private/plan.txt') });
  save(w, [user('OPEN'), read, gets('read', 'DENIED'), ASKS]);
  await delegate([], { conversation: true, cwd }, CALLER);
  assert.equal(wordsOf(inputs[0].conversation), 'OPEN');
});

test("each attempt of a race gets it, and the race has its winner's resume", async (t) => {
  const { w, race, inputs } = await openRace(t);
  save(w, [user('SHARED'), ASKS]);
  const result = await race([WRONG, NEAT], { conversation: true }, CALLER);
  assert.deepEqual(
    inputs.map(({ conversation }) => wordsOf(conversation)),
    ['SHARED', 'SHARED'],
  );
  assert.equal(result.conversation.messages, 1);
  assert.match(result.resume, new RegExp(`worktrees.*thread-${result.winner}`));
});

test('lines come whole across the pieces in which a file is read', async (t) => {
  const { w } = await inProcess(t, { git: false });
  const lines = ['first', '猫'.repeat(900_000), '', 'x'.repeat(1024 * 1024 - 6), 'last', ''];
  const path = w.write('lines.txt', lines.join('\n'));
  async function read(maxBytes) {
    const found = [];
    for await (const line of linesFromEnd(path, maxBytes)) found.unshift(line.toString());
    return found;
  }
  assert.deepEqual(await read(), lines);
  assert.deepEqual(await read(10), ['last', '']);
});
