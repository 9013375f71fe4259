import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { AGENTS, contract, lastPrompt, modelOf, script, serving } from './support.ts';

const FIELDS =
  `contract_version handoff_id status failure_kind agent_used route_reason summary verified_files_changed
  scope_violations checks side_effects evidence_level duration_seconds token_usage`.split(/\s+/);
const NOT_MEASURED = {
  outside_project_files: 'unknown',
  git_index: 'unknown',
  git_refs: 'unknown',
  processes: 'unknown',
  network: 'unsupported',
  external_services: 'unknown',
};

async function open(t, options = {}, args = serving('cc-bridge')) {
  const w = await createWorld(t, options);
  const bridge = await w.bridge({ args });
  const handOff = (request, tool = 'codex_handoff') =>
    bridge.call(tool, { request, project_dir: w.project });
  return { w, bridge, handOff };
}

function resultOnceThere(bridge, agent, handoff_id) {
  return until(async () => {
    const result = await bridge.call(`${agent}_handoff_result`, { handoff_id });
    return result.state !== 'running' && result;
  }, 'the handoff to end');
}

for (const [agent, codex] of [
  ['codex', 'new'],
  ['codex', 'old'],
  ['claude', 'new'],
]) {
  test(`${agent}_handoff (${codex} Codex) holds the agent to the scope, and gives each field`, async (t) => {
    const { w, handOff } = await open(t, { codex, files: { 'src/a.txt': '' } });
    script(
      w,
      agent,
      { 'src/b.txt': 'b\n', 'fresh/c.txt': 'c\n', 'outside.txt': 'no\n' },
      'All written.',
    );
    const request = contract(
      { writable_paths: ['src', 'fresh'] },
      { acceptance_criteria: ['It rhymes.'] },
    );
    const result = await handOff(request, `${agent}_handoff`);
    const { handoff_id, summary, duration_seconds, token_usage, ...rest } = result;
    assert.deepEqual(Object.keys(result), FIELDS);
    assert.deepEqual(rest, {
      contract_version: '1',
      status: 'completed',
      failure_kind: null,
      agent_used: agent,
      route_reason: `${agent === 'codex' ? 'Codex' : 'Claude'} was granted writing src, fresh, without network.`,
      verified_files_changed: ['fresh/c.txt', 'src/b.txt'],
      scope_violations: [],
      checks: [],
      side_effects: { worktree_files: 'detected_but_not_reverted', ...NOT_MEASURED },
      evidence_level: 'verified',
    });
    assert.match(handoff_id, /^[0-9a-f]{12}$/);
    assert.match(
      summary,
      /Task: Do the work\..*"fresh" did not exist, and was taken for a folder.*All written\.$/s,
    );
    assert.ok(
      duration_seconds > 0 && token_usage.input_tokens > 0 && token_usage.output_tokens > 0,
    );
    assert.ok(lastPrompt(w, agent).includes('It rhymes.'));
    assert.deepEqual(
      [w.exists('outside.txt'), result.raw.content.length, result.raw.structuredContent],
      [false, 1, undefined],
    );
  });
}

for (const agent of AGENTS) {
  test(`${agent}'s jobs outlive the host, can be cancelled, and keep a finished state`, async (t) => {
    const { w, bridge: first, handOff } = await open(t);
    script(w, agent, { 'a.txt': 'a\n' }, 'word '.repeat(500));
    const request = contract({ writable_paths: ['a.txt'] }, { max_output_chars: 500 });
    const { handoff_id, ...started } = await handOff(request, `${agent}_handoff_async`);
    assert.deepEqual(started, { state: 'running' });
    await first.close();

    const bridge = await w.bridge({
      args: serving('cc-bridge'),
      env: { CC_BRIDGE_MAX_ASYNC_HANDOFFS: '1' },
    });
    const ask = (verb, id) => bridge.call(`${agent}_handoff_${verb}`, { handoff_id: id });
    const result = await resultOnceThere(bridge, agent, handoff_id);
    assert.deepEqual([Object.keys(result), result.verified_files_changed], [FIELDS, ['a.txt']]);
    assert.ok(
      result.summary.length <= 500 && result.summary.endsWith('word '.repeat(10)),
      result.summary,
    );
    assert.equal((await ask('cancel', handoff_id)).state, 'completed');
    const status = await ask('status', handoff_id);
    assert.deepEqual(
      [Object.keys(status), status.state],
      [['state', 'note', 'updated_at'], 'completed'],
    );
    assert.ok(Math.abs(Date.parse(status.updated_at) - Date.now()) < 60_000);

    const model = modelOf(w, agent);
    const asked = model.requests.length;
    model.setScript([{ hang: true }]);
    const start = () =>
      bridge.call(`${agent}_handoff_async`, { request: contract(), project_dir: w.project });
    const hanging = await until(
      async () => (await start()).handoff_id,
      'the first worker to free its slot',
    );
    const held = await until(() => model.requests[asked]);
    const waiting = await ask('result', hanging);
    assert.deepEqual([Object.keys(waiting), waiting.state], [['state', 'note'], 'running']);
    const refused = await start();
    assert.deepEqual([Object.keys(refused), refused.state], [['state', 'note'], 'failed']);
    assert.match(refused.note, /The limit of 1 running background tasks/);
    const cancelled = await ask('cancel', hanging);
    assert.deepEqual([cancelled.handoff_id, cancelled.state], [hanging, 'interrupted']);
    await until(() => held.closed);
    assert.equal((await ask('result', hanging)).state, 'interrupted');
    for (const verb of ['status', 'result', 'cancel'])
      for (const id of ['0123456789ab', '../tasks'])
        assert.equal((await ask(verb, id)).state, 'unknown');
  });
}

test('a wrong or refused contract starts nothing, and claims no evidence', async (t) => {
  const { w, handOff } = await open(t, {
    config: { policy: { writablePaths: ['src'], requireApproval: true } },
  });
  const invalid = ['failed', 'invalid_contract'];
  const denied = ['policy_denied', 'policy_denied'];
  for (const [request, verdict, message] of [
    [
      contract({}, { contract_version: '2' }),
      invalid,
      /"request.contract_version" must be "1", not "2"/,
    ],
    [contract({}, { contract_version: 1 }), invalid, /must be "1", not 1/],
    [
      contract({ writeable_paths: [] }),
      invalid,
      /Unknown key "request.requested_scope.writeable_paths"/,
    ],
    [contract({}, { timeout_seconds: 5 }), invalid, /from 10 up to 1800, not 5/],
    [contract({ check_ids: ['unit'] }), invalid, /no check named "unit"/],
    ...['../up', '/abs', 'C:x', 'src/*.ts'].map((path) => [
      contract({ writable_paths: [path] }),
      invalid,
      /relative/,
    ]),
    [contract({ writable_paths: ['docs/'] }), denied, /The policy allows src/],
    [contract({ network: 'request' }), denied, /must allow "network"/],
    [contract({ writable_paths: ['src/'] }), ['approval_required', null], /nobody could be asked/],
  ]) {
    const result = await handOff(request);
    assert.deepEqual(
      [Object.keys(result), result.status, result.failure_kind],
      [FIELDS, ...verdict],
    );
    assert.match(result.summary, message);
    assert.deepEqual(
      [
        result.agent_used,
        result.evidence_level,
        result.side_effects.worktree_files,
        result.token_usage,
      ],
      [null, 'unknown', 'unknown', null],
    );
  }
  assert.equal(w.codexModel.requests.length, 0);
});

test('check_ids run, and their class tells what the task touched', async (t) => {
  const command = ['node', 'check.cjs'];
  const files = { 'check.cjs': "process.exit(require('fs').existsSync('ok.txt') ? 0 : 3)" };
  const { w, handOff } = await open(t, { files, config: { checks: { unit: command } } });
  const definition_hash = createHash('sha256').update(JSON.stringify(command)).digest('hex');
  for (const [shell, failure, exit_code, evidence_class, touched_inputs] of [
    ['true', 'check_failed', 3, 'authoritative', []],
    ['touch ok.txt a.test.js', null, 0, 'candidate', ['a.test.js']],
    ['echo > check.cjs', null, 0, 'tainted', ['check.cjs']],
  ]) {
    w.codexModel.setScript([{ shell }, { say: 'done' }]);
    const { failure_kind, checks } = await handOff(
      contract({ writable_paths: ['.'], check_ids: ['unit'] }),
    );
    const entry = {
      check_id: 'unit',
      exit_code,
      passed: !failure,
      output_summary: '',
      definition_hash,
    };
    assert.deepEqual(
      [failure_kind, checks],
      [failure, [{ ...entry, evidence_class, touched_inputs }]],
    );
  }
});

test('network reaches the sandbox only when it is requested', async (t) => {
  const { w, handOff } = await open(t, { env: { CC_BRIDGE_POLICY_ALLOW_NETWORK: 'yes' } });
  const connect = `node -e "require('net').connect(${new URL(w.codexModel.url).port},'127.0.0.1',()=>process.exit())"`;
  for (const [network, changed, effect] of [
    ['deny', [], 'none'],
    ['request', ['reached.txt'], 'detected_but_not_reverted'],
  ]) {
    w.codexModel.setScript([{ shell: `${connect} && touch reached.txt` }, { say: 'done' }]);
    const result = await handOff(contract({ writable_paths: ['.'], network }));
    assert.deepEqual(
      [result.verified_files_changed, result.side_effects.worktree_files],
      [changed, effect],
    );
  }
});

test('a write outside the scope, where no sandbox stops it, is a violation and is put back', async (t) => {
  const { w, handOff } = await open(t, { config: { unsandboxed: true } });
  script(w, 'codex', { 'outside.txt': 'no\n' });
  const result = await handOff(contract({ writable_paths: ['src/'] }));
  assert.deepEqual(
    [result.status, result.failure_kind, result.scope_violations, result.verified_files_changed],
    ['scope_violation', 'scope_violation', ['outside.txt'], []],
  );
  assert.deepEqual(
    [result.side_effects.worktree_files, w.exists('outside.txt')],
    ['detected_and_reverted', false],
  );
});

test('evidence is verified also where the task could write an ignored folder', async (t) => {
  const files = { '.gitignore': 'cache/\n', 'cache/a.txt': '', 'src/a.txt': '' };
  const { w, handOff } = await open(t, { files });
  script(w, 'codex', {});
  assert.equal((await handOff(contract({ writable_paths: ['.'] }))).evidence_level, 'verified');
});

test('allow_fallback uses the other agent when the first never started, in a job too', async (t) => {
  const { w, bridge, handOff } = await open(t, { codex: false });
  const request = contract({ writable_paths: ['a.txt'] }, { allow_fallback: true });
  const plain = await handOff({ ...request, allow_fallback: false });
  assert.deepEqual([plain.failure_kind, plain.agent_used], ['agent_unavailable', null]);
  const callWith = async (options) =>
    (await w.bridge(options)).call('codex_handoff', { request, project_dir: w.project });
  assert.match(
    (await callWith({ args: serving('cc-bridge', 'codex') })).route_reason,
    /No fallback.*--agents codex,claude/,
  );
  const afresh = await callWith({
    args: serving('cc-bridge'),
    env: { CC_BRIDGE_CLAUDE_PERMISSION: 'plan' },
  });
  assert.deepEqual([afresh.status, w.claudeModel.requests.length], ['policy_denied', 0]);

  script(w, 'claude', { 'a.txt': 'a\n' });
  const direct = await handOff(request);
  assert.deepEqual(direct.verified_files_changed, ['a.txt']);
  script(w, 'claude', {});
  const job = await resultOnceThere(
    bridge,
    'codex',
    (await handOff(request, 'codex_handoff_async')).handoff_id,
  );
  for (const { status, agent_used, route_reason } of [direct, job]) {
    assert.deepEqual([status, agent_used], ['completed', 'claude']);
    assert.match(route_reason, /^Fallback to Claude, because Codex never started/);
  }
});

test('an agent that started and failed gets no fallback', async (t) => {
  const { w, handOff } = await open(t, { codexScript: [{ status: 400 }] });
  const result = await handOff(contract({}, { allow_fallback: true }));
  assert.deepEqual(
    [result.status, result.failure_kind, result.agent_used],
    ['failed', 'crashed', 'codex'],
  );
  assert.equal(w.claudeModel.requests.length, 0);
});

test('under --wait a long handoff gives its id, and continue_session goes on from it', async (t) => {
  const { w, bridge, handOff } = await open(t, {}, [...serving('cc-bridge'), '--wait', '0']);
  script(w, 'codex', {}, 'The first answer.');
  const { handoff_id, state } = await handOff(contract());
  assert.equal(state, 'running');
  assert.equal((await resultOnceThere(bridge, 'codex', handoff_id)).status, 'completed');
  script(w, 'codex', {});
  const next = await bridge.call('codex_handoff', {
    request: contract(),
    project_dir: w.project,
    continue_session: true,
  });
  await resultOnceThere(bridge, 'codex', next.handoff_id);
  assert.ok(lastPrompt(w, 'codex').includes('The first answer.'));
});
