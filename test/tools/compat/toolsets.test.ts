import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CLAUDE, CODEX } from '../../support/binaries.ts';
import { createWorld } from '../../support/world.ts';
import { AGENTS, serving } from './support.ts';

const words = (text) => text.split(/\s+/).sort();
const TASK_TOOLS =
  'race_bridge_task get_bridge_task steer_bridge_task cancel_bridge_task settle_bridge_task codex_bridge_doctor';
const NAMES = {
  core: {
    codex: `search_codex_capabilities describe_codex_capability run_codex_capability export_bridge_image delegate_to_codex continue_codex_task review_with_codex ${TASK_TOOLS}`,
    claude: `delegate_to_claude continue_claude_task review_with_claude ${TASK_TOOLS}`,
  },
  'cc-bridge': {
    codex:
      'codex_execute codex_handoff codex_handoff_async codex_handoff_status codex_handoff_result codex_handoff_cancel codex_status',
    claude:
      'claude_analyze claude_handoff claude_handoff_async claude_handoff_status claude_handoff_result claude_handoff_cancel claude_status',
  },
  'safe-agent': {
    codex: 'codex_status codex_config codex_validate codex_review codex_task',
    claude: 'claude_status claude_config claude_validate claude_review claude_task',
  },
};

async function listed(w, args) {
  const bridge = await w.bridge({ args });
  const answer = await bridge.request('tools/list', {});
  await bridge.close();
  return answer;
}
const namesIn = ({ tools }) => tools.map(({ name }) => name).sort();

test('each toolset has its names for each agent, and the default list is small', async (t) => {
  const w = await createWorld(t, { git: false });
  for (const [toolset, byAgent] of Object.entries(NAMES))
    for (const agent of AGENTS)
      assert.deepEqual(namesIn(await listed(w, serving(toolset, agent))), words(byAgent[agent]));

  const all = new Set(
    Object.values(NAMES).flatMap((byAgent) => Object.values(byAgent).flatMap(words)),
  );
  assert.deepEqual(namesIn(await listed(w, serving('core,cc-bridge,safe-agent'))), [...all].sort());

  const usual = await listed(w, []);
  assert.deepEqual(namesIn(usual), words(NAMES.core.codex));
  const bytes = Buffer.byteLength(JSON.stringify(usual));
  assert.ok(bytes <= 14_000, `tools/list has ${bytes} bytes`);
});

test('the tools of the other bridges take their arguments', async (t) => {
  const w = await createWorld(t, { git: false });
  const { tools } = await listed(w, serving('cc-bridge,safe-agent'));
  const schemaOf = (name) => tools.find((tool) => tool.name === name).inputSchema;
  const freeText = 'task project_dir continue_session dry_run git_mode timeout_seconds';
  const shared = 'prompt cwd dryRun model timeoutSeconds maxOutputChars';
  const codex = `${shared} sandbox approvalPolicy configOverrides`;
  const claude = `${shared} fallbackModel effort systemPrompt appendSystemPrompt env`;
  const expected = {
    codex_execute: freeText,
    claude_analyze: freeText,
    codex_review: codex,
    codex_task: `${codex} allowWrites allowDangerFullAccess`,
    codex_validate: `${codex} allowWrites allowDangerFullAccess subcommand`,
    claude_review: claude,
    claude_task: `${claude} allowWrites`,
    claude_validate: `${claude} allowWrites kind`,
  };
  for (const agent of AGENTS) {
    expected[`${agent}_handoff`] = 'request project_dir continue_session';
    expected[`${agent}_handoff_async`] = 'request project_dir';
    for (const verb of ['status', 'result', 'cancel'])
      expected[`${agent}_handoff_${verb}`] = 'handoff_id';
  }
  for (const [name, keys] of Object.entries(expected))
    assert.deepEqual(Object.keys(schemaOf(name).properties).sort(), words(keys), name);
  assert.deepEqual(
    Object.keys(schemaOf('codex_handoff').properties.request.properties).sort(),
    words(
      'contract_version goal acceptance_criteria requested_scope timeout_seconds max_output_chars allow_fallback',
    ),
  );
});

test('a tool outside the chosen toolsets and agents cannot be called', async (t) => {
  const w = await createWorld(t);
  const bridge = await w.bridge({ args: serving('safe-agent', 'codex') });
  for (const [name, args, flag] of [
    ['delegate_to_codex', { task: 'go', writablePaths: ['.'] }, '--tools core'],
    ['codex_execute', { task: 'go', project_dir: w.project }, '--tools cc-bridge'],
    ['claude_status', {}, '--agents claude'],
  ]) {
    const refused = await bridge.call(name, args);
    assert.deepEqual([refused.isError, refused.failure.kind], [true, 'policy_denied']);
    assert.ok(refused.next.includes(flag), refused.next);
  }
  assert.equal(w.codexModel.requests.length, 0);
});

test("the status tools give cc-bridge's line, and with both toolsets safe-agent's fields too", async (t) => {
  const w = await createWorld(t);
  const [alone, both] = await Promise.all(
    ['cc-bridge', 'cc-bridge,safe-agent'].map((tools) => w.bridge({ args: serving(tools) })),
  );
  for (const [agent, version] of [
    ['codex', CODEX.new.version],
    ['claude', CLAUDE.version],
  ]) {
    const { text } = await alone.call(`${agent}_status`);
    assert.match(text, new RegExp(`^\\w+ CLI found at .+, version ${version}\\. Login: ready\\.$`));
    const joint = await both.call(`${agent}_status`);
    assert.deepEqual(
      [joint.summary, joint[agent].version, joint[agent].available, joint.allowedRoots],
      [text, version, true, [w.project]],
    );
  }
  assert.equal(w.codexModel.requests.length + w.claudeModel.requests.length, 0);
});

test('the status line tells a missing CLI from a missing login', async (t) => {
  const w = await createWorld(t, {
    codex: false,
    git: false,
    env: { ANTHROPIC_API_KEY: undefined },
  });
  const bridge = await w.bridge({ args: serving('cc-bridge') });
  assert.match((await bridge.call('codex_status')).text, /^Codex CLI not found\..*npm install/);
  assert.match(
    (await bridge.call('claude_status')).text,
    /Login: logged out\. Run "claude auth login"\.$/,
  );
});
