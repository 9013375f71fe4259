// A conversation crosses between the real CLIs.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { callBridge, lastToolResult, WAITS_FOR_SERVERS } from '../../agents/claude/helpers.ts';
import { CODEX_VERSIONS, PLUGIN_DIR } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { needs } from '../../support/needs.ts';
import { openClaude } from '../../support/tmux.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { askCodex, DEFAULT_MODEL, paste, quit, trustInCodex } from './terminal.ts';

const KEY = `sk-${'a1B2'.repeat(8)}`;
const FILES = { 'notes.txt': `The launch is on Friday.\n${KEY}\n` };
const ALLOW = ['--allowedTools', 'mcp__plugin_codex-capability-bridge_codex'];
const HANDOVER = '/codex-capability-bridge:handover';

const sendAlong = { call: 'delegate_to_codex', input: { task: 'Go on.', conversation: true } };
const lastResult = (w) => JSON.parse(w.claudeModel.toolResults().at(-1).text);
const toldToCodex = (w) => JSON.stringify(w.codexModel.requests.at(-1).body.input);

async function rewindOnce(claude) {
  await claude.enter('/rewind');
  await claude.shows('(current)');
  claude.press('Up');
  await claude.shows(/Rewind[\s\S]*❯ rewound words/);
  claude.press('Enter');
  await claude.choose(1);
  await until(() => !claude.screen().includes('Restore conversation'), 'the rewind');
  claude.press('C-u');
}

test('from Claude Code: after /clear, a rewind and a compaction', needs('tmux'), async (t) => {
  const w = await createWorld(t, { files: FILES, ...DEFAULT_MODEL });
  trustInCodex(w);
  w.codexModel.setScript(() => ({ say: 'Understood.' }));
  const claude = await openClaude(w, ALLOW);
  let replies = 0;
  async function say(prompt, ...steps) {
    const reply = `Reply ${++replies}.`;
    w.claudeModel.setScript([...steps, reply]);
    await claude.enter(prompt);
    await claude.shows(new RegExp(`${reply}\\s+\\S+ \\S+ for \\d`));
  }
  const read = { call: 'Read', input: { file_path: w.path('notes.txt') } };
  await say('cleared words');
  await claude.enter('/clear');
  await until(() => !claude.screen().includes('Reply 1.'), 'the screen to clear');
  await say('kept words', { think: 'a private thought', calls: [read, read] });
  await say('rewound words');
  await rewindOnce(claude);

  await say('send it', sendAlong);
  const { conversation, threadId } = lastResult(w);
  assert.match(toldToCodex(w), /kept words.*on Friday.*on Friday.*Reply 2.*send it.*Go on\./);
  assert.doesNotMatch(toldToCodex(w), /cleared words|rewound words|Reply 3|private thought|a1B2/);
  const { characters, ...counts } = conversation;
  const expected = { messages: 3, toolCalls: 2, masked: 2, leftOut: { thinking: 1 } };
  assert.deepEqual(counts, { from: 'claude', ...expected });
  assert.ok(w.codexModel.requests.at(-1).userTexts.some(({ length }) => length === characters));

  const input = { threadId, task: 'More.', conversation: true };
  await say('later words', { call: 'continue_codex_task', input });
  assert.equal(lastResult(w).conversation.isSequel, true);
  assert.match(toldToCodex(w), /later words/);
  assert.equal(toldToCodex(w).match(/kept words/g).length, 1);

  w.claudeModel.setScript(['The summary of it all.']);
  await claude.enter('/compact');
  await claude.shows('Compacted');
  await say('compacted, send it', sendAlong);
  assert.match(toldToCodex(w), /<summary>.*The summary of it all.*Reply 5.*compacted, send it/);
  assert.doesNotMatch(toldToCodex(w), /on Friday/);

  await t.test('the slash command asks no model, and its command opens the thread', async () => {
    const requests = () => [w.claudeModel.requests.length, w.codexModel.requests.length];
    const before = requests();
    await claude.enter(HANDOVER);
    const screen = await claude.shows(/in a terminal:[\s\S]*on-request/);
    assert.deepEqual(requests(), before);
    const line = /in a terminal:([\s\S]*on-request)/.exec(screen)[1].replace(/\s+/g, ' ');
    const codex = paste(w, line);
    await codex.shows(/Hand-over \w+|GPT\S+ \w+ · /);
    const { userTexts } = await askCodex(w, codex, 'where were we');
    assert.match(userTexts.join('\n'), /The summary of it all.*Reply 6/s);
    assert.equal(await quit(codex), 0);

    const moved = /resume (\S+)/.exec(line)[1];
    const { code, stderr } = await w.cli(['run', '--thread', moved, 'And now?']);
    assert.equal(code, 0, stderr);
    assert.match(toldToCodex(w), /Reply 6.*where were we.*And now\?/);
  });
});

test('the slash command straight after a rewind', needs('tmux'), async (t) => {
  const w = await createWorld(t, DEFAULT_MODEL);
  trustInCodex(w);
  w.codexModel.setScript(() => ({ say: 'Understood.' }));
  const claude = await openClaude(w, ALLOW);
  for (const [index, prompt] of ['kept words', 'rewound words'].entries()) {
    w.claudeModel.setScript([`Reply ${index}.`]);
    await claude.enter(prompt);
    await claude.shows(new RegExp(`Reply ${index}.\\s+\\S+ \\S+ for \\d`));
  }
  await rewindOnce(claude);
  await claude.enter(HANDOVER);
  const screen = await claude.shows(/in a terminal:[\s\S]*on-request/);
  const line = /in a terminal:([\s\S]*on-request)/.exec(screen)[1].replace(/\s+/g, ' ');
  const codex = paste(w, line);
  await codex.shows(/Hand-over \w+|GPT\S+ \w+ · /);
  await askCodex(w, codex, 'where were we');
  assert.match(toldToCodex(w), /kept words.*Reply 0/);
  assert.doesNotMatch(toldToCodex(w), /rewound words|Reply 1|stopped by hook/);
});

test('from claude -p under CLAUDE_CONFIG_DIR, to a worker and the oldest Codex', async (t) => {
  const w = await createWorld(t, { codex: 'oldest', codexScript: [{ say: 'Understood.' }] });
  const env = { CLAUDE_CONFIG_DIR: join(w.root, 'other config') };
  const input = { ...sendAlong.input, background: true };
  w.claudeModel.setScript([{ ...sendAlong, input }]);
  await w.claude(['--plugin-dir', PLUGIN_DIR, ...ALLOW], `Use ${KEY} for the blue one.`, { env });
  const { taskId } = lastResult(w);
  const { stderr } = await w.cli(['show', taskId, '--wait', '60']);
  assert.match(stderr, /^completed/);
  assert.match(stderr, /Conversation: 1 message, 0 tool calls, \d+ characters, 1 secret masked\./);
  assert.match(toldToCodex(w), /Use sk-\[REDACTED\] for the blue one/);
});

for (const codex of CODEX_VERSIONS) {
  test(`from the ${codex} Codex to Claude`, POSIX, async (t) => {
    const files = { ...FILES, 'unasked.txt': 'Nobody asked for this file.\n' };
    const w = await createWorld(t, { codex, files, codexHome: { toml: WAITS_FOR_SERVERS } });
    await w.cli(['setup', 'codex']);
    const review = callBridge('review_with_claude', { text: 'The plan.', conversation: true });
    const verdict = { call: 'StructuredOutput', input: { summary: 'Fine.', findings: [] } };
    w.claudeModel.setScript([verdict]);
    w.codexModel.setScript([{ shell: 'cat notes.txt' }, { say: 'I have read it.' }]);
    await w.codex(['exec', 'Read the notes, and never @unasked.txt at all.']);
    w.codexModel.setScript([review, { say: 'Relayed.' }]);
    await w.codex(['exec', 'resume', '--last', 'Now ask Claude.']);

    const result = lastToolResult(w.codexModel.requests.at(-1));
    assert.equal(result.status, 'completed', JSON.stringify(result));
    const { text, body } = w.claudeModel.requests[0];
    assert.match(text, /Read the notes.*cat notes.*on Friday.*have read it.*Now ask.*The plan/s);
    assert.doesNotMatch(JSON.stringify(body), /a1B2|Nobody asked for this file/);
    const { characters: _characters, ...counts } = result.conversation;
    assert.deepEqual(counts, { from: 'codex', messages: 3, toolCalls: 1, masked: 1, leftOut: {} });

    w.claudeModel.setScript([]);
    const requests = w.claudeModel.requests.length;
    w.codexModel.setScript([review, { say: 'Relayed.' }]);
    await w.codex(['exec', '--ephemeral', 'Ask Claude.']);
    const refused = lastToolResult(w.codexModel.requests.at(-1));
    assert.match(refused.failure.message, /no conversation to send.*ephemeral/);
    assert.match(refused.next, /Leave conversation out/);
    assert.equal(w.claudeModel.requests.length, requests);
  });
}
