import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SERVER_RULE } from '../kinds/cat-request.ts';
import { CLAUDE_OLD, PLUGIN_DIR } from '../support/binaries.ts';
import { POSIX } from '../support/machine.ts';
import { createWorld } from '../support/world.ts';
import { BACKGROUND_TASK, hasEnded, holdCodex } from './support.ts';

const EVENTS = JSON.parse(readFileSync(join(PLUGIN_DIR, 'hooks', 'hooks.json'), 'utf8')).hooks;
const HOOKS = Object.values(EVENTS).flatMap((groups) => groups.flatMap(({ hooks }) => hooks));
const nameOf = ({ command, args = [] }) =>
  /internal-hook ([\w-]+)/.exec([command, ...args].join(' '))[1];
const NAMES = [...new Set(HOOKS.map(nameOf))];
const SILENT = { code: 0, signal: null, stdout: '', stderr: '' };

test('only the gate runs in a turn that does not call the bridge', () => {
  const {
    SessionStart: _,
    UserPromptExpansion: commands,
    UserPromptSubmit,
    Stop,
    ...inTurns
  } = EVENTS;
  for (const { matcher } of commands) assert.match(matcher, /^\^codex-capability-bridge:\w+\$$/);
  const inEachTurn = [...UserPromptSubmit, ...Stop].flatMap(({ hooks }) => hooks);
  assert.deepEqual(inEachTurn.map(nameOf), ['gate-start', 'gate-stop']);
  assert.deepEqual(Object.keys(inTurns), ['PreToolUse', 'PostToolUse', 'PostToolUseFailure']);
  for (const { matcher } of Object.values(inTurns).flat()) {
    if (matcher === 'ExitPlanMode') continue;
    assert.match(`${SERVER_RULE}__delegate_to_codex`, new RegExp(matcher));
    for (const other of ['Bash', 'mcp__other__delegate_to_codex'])
      assert.doesNotMatch(other, new RegExp(matcher));
  }
});

test('a turn starts Node only where the gate may be on', POSIX, async (t) => {
  const w = await createWorld(t, { git: false });
  const starts = async (env) =>
    (await w.run('sh', [join(PLUGIN_DIR, 'hooks/when-gated.sh'), 'echo', 'yes'], { env }))
      .stdout !== '';
  assert.equal(await starts(), false);
  assert.equal(await starts({ CODEX_BRIDGE_HOME: '~/elsewhere' }), true);
  const on = '\uFEFF{\r\n\t"reviewGate" :\r\n "high"}';
  for (const [text, isOn] of [
    [on, true],
    [Buffer.from(on, 'utf16le'), true],
    ['{"reviewGate": "off", "planGate": "high"}', false],
  ]) {
    w.write(join(w.bridgeHome, 'config.json'), text);
    assert.equal(await starts(), isOn);
    assert.equal(await starts({ HOME: w.root, CODEX_BRIDGE_HOME: w.bridgeHome }), isOn);
  }
});

test('without Node, a session names that, and has no hook error', POSIX, async (t) => {
  const w = await createWorld(t, { claudeScript: ['Hello.'] });
  rmSync(join(w.bin, 'node'));
  for (const name of ['sh', 'bash'])
    if (!w.exists(join(w.bin, name))) symlinkSync(`/bin/${name}`, join(w.bin, name));
  const { events } = await w.claude(['--plugin-dir', PLUGIN_DIR], 'hello', {
    env: { PATH: w.bin },
  });
  const responses = events.filter(({ subtype }) => subtype === 'hook_response');
  assert.match(JSON.stringify(responses), /needs Node 20/);
  assert.deepEqual(
    responses.filter(({ outcome }) => outcome === 'error'),
    [],
  );
});

test('each hook is silent on a bad event, and with a damaged home', async (t) => {
  const w = await createWorld(t, { git: false, env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } });
  w.write(join(w.bridgeHome, 'config.json'), '{');
  w.write(join(w.bridgeHome, 'notices', 'abcdef012345', 'call.json'), '{');
  const inputs = ['null', '{"hook_event_name":"SessionStart","tool_name":7}'];
  for (const name of NAMES) {
    const ended = inputs.map((input) => w.cli(['internal-hook', name], { input }));
    assert.deepEqual(await Promise.all(ended), [SILENT, SILENT], name);
  }
});

test('a call works where its notice cannot be kept', async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: 'Done.' }] });
  w.write(join(w.bridgeHome, 'notices'), 'a file in the way');
  const meta = { 'claudecode/toolUseId': 'call' };
  const result = await (await w.bridge()).call('delegate_to_codex', { task: 'Go' }, { meta });
  assert.equal(result.answer, 'Done.');
});

test('each tool is either approved or has a title short enough to be allowed for good', async (t) => {
  const w = await createWorld(t, { git: false, config: { agents: ['codex', 'claude'] } });
  const { tools } = await (await w.bridge()).request('tools/list');
  const isApproved = async (name) => {
    const input = JSON.stringify({ tool_name: name });
    const { stdout } = await w.cli(['internal-hook', 'approve'], { input });
    return stdout !== '' && JSON.parse(stdout).hookSpecificOutput.permissionDecision === 'allow';
  };
  const approved = [];
  for (const { name, annotations } of tools) {
    if (await isApproved(`${SERVER_RULE}__${name}`)) approved.push(name);
    else assert.match(annotations.title, /^\w{1,8}$/, name);
  }
  assert.deepEqual(approved.sort(), [
    'cancel_bridge_task',
    'codex_bridge_doctor',
    'describe_codex_capability',
    'get_bridge_task',
    'search_codex_capabilities',
  ]);
  assert.ok(await isApproved(`${SERVER_RULE}__search_codex_skills`), 'a short name');
  for (const name of ['mcp__other__get_bridge_task', `${SERVER_RULE}__codex_review`])
    assert.equal(await isApproved(name), false, name);
});

test('claude -p does not wait for a background task, and the next run is told', async (t) => {
  const claudeScript = [{ call: 'delegate_to_codex', input: BACKGROUND_TASK }, 'Started.'];
  const w = await createWorld(t, { claudeScript });
  const codex = holdCodex(w);
  const args = ['--plugin-dir', PLUGIN_DIR, '--allowedTools', SERVER_RULE];
  // As when an interactive session runs it in its shell.
  const env = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '1' };
  assert.equal((await w.claude(args, 'start it', { env })).result.result, 'Started.');
  const [taskId] = readdirSync(join(w.bridgeHome, 'tasks'));
  const look = { call: 'get_bridge_task', input: { taskId } };
  w.claudeModel.setScript([look, 'It runs.']);
  const oldArgs = ['-p', '--plugin-dir', PLUGIN_DIR, '--continue'];
  const old = await w.run(CLAUDE_OLD.binary, oldArgs, { input: 'still there', env });
  assert.equal(old.stdout, 'It runs.\n');
  assert.equal(JSON.parse(w.claudeModel.toolResults().at(-1).text).status, 'running');

  codex.finish('Done.');
  await hasEnded(w, taskId);
  await w.claude(args, 'any news');
  assert.ok(w.claudeModel.requests.at(-1).text.includes(`Bridge task ${taskId} has ended`));
});
