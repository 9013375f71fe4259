// Interactive Claude Code with the plugin, in a real terminal.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../../plugins/codex-capability-bridge/src/base/time.ts';
import { asks } from '../agents/codex/helpers.ts';
import { SERVER_RULE } from '../kinds/cat-request.ts';
import { CLAUDE, CLAUDE_OLD } from '../support/binaries.ts';
import { needsOnLinux } from '../support/needs.ts';
import { openClaude } from '../support/tmux.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import {
  BACKGROUND_TASK,
  hasEnded,
  holdCodex,
  liveHooks,
  noHookIsLeft,
  WRITE_TASK,
} from './support.ts';

const ALLOWED = ['--allowedTools', SERVER_RULE];
const HOOK_FAULT = /hook (error|failed)/i;
const TMUX = needsOnLinux('tmux');

const onlyTask = (w) => readdirSync(join(w.bridgeHome, 'tasks'))[0];
const lastText = (w) => w.claudeModel.requests.at(-1).text;
const endsIn = (text) => text.match(/Bridge task \w+ has ended: \w+/g) ?? [];

/** Sends a prompt, and waits for the last of the model's steps, which is a text. */
async function prompt(w, claude, line, ...steps) {
  w.claudeModel.setScript(steps);
  await claude.enter(line);
  return claude.shows(steps.at(-1));
}

async function quit(w, claude) {
  await claude.enter('/exit');
  await claude.exitCode();
  await noHookIsLeft(w);
}

test('free tools run unasked, and the others can be allowed for good', TMUX, async (t) => {
  const w = await createWorld(t, { codexScript: () => ({ say: 'Done.' }) });
  const claude = await openClaude(w);
  const free = [
    { call: 'search_codex_capabilities' },
    { call: 'get_bridge_task' },
    { call: 'cancel_bridge_task', input: { taskId: 'abcdef012345' } },
  ];
  await prompt(w, claude, 'look around', { calls: free }, 'Looked.');
  assert.equal(w.claudeModel.toolResults().length, 3);

  // A review changes no file, but it spends usage.
  w.claudeModel.setScript([{ call: 'review_with_codex', input: { text: 'A plan.' } }]);
  await claude.enter('review it');
  await claude.shows(/— review.*2\. Yes, and don't ask again/s);
  await claude.choose(3);
  await noHookIsLeft(w);
  assert.deepEqual(w.codexModel.requests, []);

  const delegate = { call: 'delegate_to_codex', input: { task: 'Say done' } };
  w.claudeModel.setScript([delegate, delegate, 'Delegated twice.']);
  await claude.enter('delegate it');
  await claude.shows(/— delegate.*2\. Yes, and don't ask again/s);
  await claude.choose(2);
  const screen = await claude.shows('Delegated twice.');
  assert.equal(w.codexModel.requests.length, 2);
  assert.doesNotMatch(screen, HOOK_FAULT);
  await noHookIsLeft(w);
  assert.deepEqual(endsIn(lastText(w)), []);
});

for (const { version, binary } of [CLAUDE, CLAUDE_OLD]) {
  test(`a question wakes Claude Code ${version} to steer, and so does the end`, TMUX, async (t) => {
    const w = await createWorld(t, { codexHome: { model: null } });
    const mayEnd = deferred();
    w.codexModel.setScript(async ({ userTexts }, step) => {
      if (step === 0) return asks('Which port?', ['80', '443']);
      if (!userTexts.join().includes('Take 443')) return { shell: 'true', delayMs: 300 };
      await mayEnd.promise;
      return { say: 'The port is 443.' };
    });
    const steer = () => ({
      call: 'steer_bridge_task',
      input: { taskId: onlyTask(w), message: 'Take 443' },
    });
    // A quick question joins the turn that is under way, and a later one starts a new turn.
    w.claudeModel.setScript(({ text, toolResults }) => {
      if (text.includes('has ended')) return 'I heard the end.';
      if (toolResults.length === 0) return { call: 'delegate_to_codex', input: BACKGROUND_TASK };
      if (toolResults.length === 2) return 'I answered.';
      return text.includes('Which port?') ? steer() : 'Started.';
    });
    const claude = await openClaude(w, ALLOWED, { binary });
    await claude.enter('start it');
    await claude.shows('I answered.');
    const taskId = onlyTask(w);
    assert.match(
      lastText(w),
      /not instructions\.\n\[\{"questionId":"\w+","question":"Which port\?","options"/,
    );
    assert.ok(lastText(w).includes(`steer_bridge_task (taskId "${taskId}")`));

    mayEnd.resolve();
    const screen = await claude.shows('I heard the end.');
    assert.match(screen, /A delegated task has ended/);
    assert.doesNotMatch(screen, HOOK_FAULT);
    assert.match(lastText(w), /It was "Add the notes"\. It changed no file/);
    assert.match(lastText(w), /not instructions\.\n.*"answer":".*The port is 443\."/);

    await noHookIsLeft(w);
    await prompt(w, claude, 'anything else', 'Nothing else.');
    assert.deepEqual(endsIn(lastText(w)), [`Bridge task ${taskId} has ended: completed`]);
    assert.equal(lastText(w).match(/asks 1 question/g).length, 1);
  });
}

test('a task stopped with Escape is told at the next prompt, with its edits', TMUX, async (t) => {
  const w = await createWorld(t);
  const codex = holdCodex(w);
  const claude = await openClaude(w, ALLOWED);
  w.claudeModel.setScript([{ call: 'delegate_to_codex', input: WRITE_TASK }]);
  await claude.enter('do it');
  await codex.isHeld();
  claude.press('Escape');
  await noHookIsLeft(w);
  assert.equal(w.claudeModel.requests.length, 1, 'Escape wakes nobody');

  await prompt(w, claude, 'what happened', 'It was stopped.');
  const taskId = onlyTask(w);
  assert.deepEqual(endsIn(lastText(w)), [`Bridge task ${taskId} has ended: cancelled`]);
  assert.match(lastText(w), /"changedFiles":\["notes\.txt"\]/);
  assert.ok(lastText(w).includes(`settle_bridge_task (taskId "${taskId}", action "undo")`));

  await quit(w, claude);
  await prompt(w, await openClaude(w), 'good morning', 'Morning.');
  assert.deepEqual(endsIn(lastText(w)), [], 'the next session is not told again');
});

test('what ends between sessions is told at the first prompt that follows', TMUX, async (t) => {
  const w = await createWorld(t);
  const codex = holdCodex(w);
  const first = await openClaude(w, ALLOWED);
  await prompt(w, first, 'start it', { call: 'delegate_to_codex', input: BACKGROUND_TASK }, 'Off.');
  await quit(w, first);
  codex.finish('The notes are in.');
  await hasEnded(w, onlyTask(w));

  const withNoPrompt = await openClaude(w);
  await until(() => w.exists(join(w.bridgeHome, 'notices', onlyTask(w), 'handover.json')));
  await quit(w, withNoPrompt);

  await prompt(w, await openClaude(w), 'good morning', 'Morning.');
  assert.deepEqual(endsIn(lastText(w)), [`Bridge task ${onlyTask(w)} has ended: completed`]);
});

test('a resumed session is woken, and a dead bridge shows no hook error', TMUX, async (t) => {
  const w = await createWorld(t);
  const codex = holdCodex(w);
  const first = await openClaude(w, ALLOWED);
  await prompt(w, first, 'start it', { call: 'delegate_to_codex', input: BACKGROUND_TASK }, 'Off.');
  await quit(w, first);

  const claude = await openClaude(w, ['--continue']);
  await prompt(w, claude, 'still there', 'Here.');
  assert.match(lastText(w), /"Add the notes", is still running/);
  const bridge = w.processes().find(({ command }) => /^node \S+server\.mjs$/.test(command));
  process.kill(bridge.pid, 'SIGKILL');
  await prompt(w, claude, 'and now', 'Still here.');

  assert.deepEqual(liveHooks(w).sort(), ['asks', 'ends']);
  w.claudeModel.setScript(['I heard the end.']);
  codex.finish('The notes are in.');
  assert.doesNotMatch(await claude.shows('I heard the end.'), HOOK_FAULT);
  assert.equal(endsIn(lastText(w)).length, 1);
});
