import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createWorld } from '../../support/world.ts';
import { lastPrompt, SECRET, script, serving } from './support.ts';

const field = ({ text }, label) => new RegExp(`^${label}: (.*)$`, 'm').exec(text)?.[1];

for (const [agent, tool, direction] of [
  ['codex', 'codex_execute', 'Claude → Codex'],
  ['claude', 'claude_analyze', 'Codex → Claude'],
]) {
  test(`${tool} edits, reports, continues after a restart, and only reads in a dry run`, async (t) => {
    const w = await createWorld(t);
    const call = async (args) =>
      (await w.bridge({ args: serving('cc-bridge') })).call(tool, {
        project_dir: w.project,
        ...args,
      });
    script(w, agent, { 'a.txt': 'one\n' }, 'The first answer.');
    const first = await call({ task: `Write it with ${SECRET}`, continue_session: true });
    assert.deepEqual(
      ['Direction', 'Project', 'Task', 'Outcome', 'Changed files'].map((label) =>
        field(first, label),
      ),
      [direction, w.project, 'Write it with sk-[REDACTED]', 'completed', 'a.txt (added)'],
    );
    assert.match(first.text, /^Warning: There was no session to continue/m);
    assert.match(
      first.text,
      /\nNext step: Review .*\nDuration: \d+\.\d s\n\nAnswer:\nThe first answer\.$/,
    );
    assert.deepEqual(
      [first.isError, first.raw.structuredContent, w.read('a.txt')],
      [false, undefined, 'one\n'],
    );

    script(w, agent, { 'b.txt': 'two\n' });
    const second = await call({
      task: 'More.',
      continue_session: true,
      dry_run: true,
      git_mode: 'safe',
    });
    assert.deepEqual(
      ['Outcome', 'Session', 'Changed files', 'Branch'].map((label) => field(second, label)),
      ['completed', field(first, 'Session'), 'none', undefined],
    );
    assert.ok(lastPrompt(w, agent).includes('The first answer.'));
    assert.equal(w.exists('b.txt'), false);
  });
}

test('git_mode "safe" isolates the work of a dirty tree, and leaves no empty branch', async (t) => {
  const w = await createWorld(t, { files: { 'a.txt': 'old\n' } });
  w.write('a.txt', 'unsaved\n');
  const bridge = await w.bridge({ args: serving('cc-bridge') });
  const run = (git_mode) =>
    bridge.call('codex_execute', { task: 'go', project_dir: w.project, git_mode });
  script(w, 'codex', {});
  assert.equal(field(await run('safe'), 'Branch'), undefined);
  assert.equal(w.git('branch', '--list', 'codex-bridge/*'), '');

  script(w, 'codex', { 'new.txt': 'new\n' });
  const report = await run('safe');
  assert.equal(w.git('show', `${field(report, 'Branch')}:new.txt`), 'new');
  assert.deepEqual([w.exists('new.txt'), w.git('branch', '--show-current')], [false, 'main']);
  const advised = /"codex-bridge (apply \w+)"/.exec(field(report, 'Next step'))[1];
  assert.equal((await w.cli(advised.split(' '))).code, 0);
  assert.deepEqual([w.read('new.txt'), w.read('a.txt')], ['new\n', 'unsaved\n']);

  script(w, 'codex', {});
  assert.match((await run('Safe')).text, /git_mode "Safe" counts as "off"/);
});

test('a wrong project_dir is an ordinary report that names the cause', async (t) => {
  const w = await createWorld(t, { files: { 'src/a.txt': '' } });
  const bridge = await w.bridge({ args: serving('cc-bridge') });
  for (const [project_dir, cause] of [
    ['src', /"project_dir" must be an absolute path, not "src"/],
    [undefined, /"project_dir" is required/],
    [w.path('none'), /is not an existing folder/],
    [w.home, /outside the allowed roots/],
    [SECRET, /not "sk-\[REDACTED\]"/],
  ]) {
    const report = await bridge.call('codex_execute', { task: 'go', project_dir });
    assert.match(field(report, 'Outcome'), cause);
    assert.deepEqual([report.isError, report.text.includes(SECRET)], [false, false]);
  }
  assert.equal(w.codexModel.requests.length, 0);
});

test('the variables choose the model, the size, the roots, the policy and the log', async (t) => {
  const w = await createWorld(t, { files: { 'app/src/a.txt': '', 'other/b.txt': '' } });
  const log = join(w.root, 'audit.jsonl');
  const gone = join(w.root, 'gone');
  const env = {
    CC_BRIDGE_CODEX_MODEL: 'gpt-5.4',
    CC_BRIDGE_MAX_OUTPUT: '1500',
    CC_BRIDGE_ALLOWED_ROOTS: [w.path('app'), gone].join(process.platform === 'win32' ? ';' : ':'),
    CC_BRIDGE_POLICY_WRITABLE_PATHS: 'app/src',
    CC_BRIDGE_AUDIT_LOG: log,
  };
  const bridge = await w.bridge({ args: serving('cc-bridge'), env });
  const answer = `start ${'words '.repeat(2000)}end`;
  w.codexModel.setScript([{ shell: 'echo x > src/in.txt; echo x > out.txt' }, { say: answer }]);
  const report = await bridge.call('codex_execute', { task: 'go', project_dir: w.path('app') });
  assert.deepEqual(
    [field(report, 'Changed files'), w.exists('app/out.txt')],
    ['src/in.txt (added)', false],
  );
  assert.equal(w.codexModel.requests[0].body.model, 'gpt-5.4');
  assert.ok(
    report.text.length <= 1500 && report.text.length > 1400,
    `${report.text.length} characters`,
  );
  assert.match(report.text, /\nstart words.*characters left out.*words end$/s);
  assert.equal(readFileSync(/whole in (.+)\):/.exec(report.text)[1], 'utf8'), answer);

  for (const project_dir of [w.path('other'), gone]) {
    const outcome = field(
      await bridge.call('codex_execute', { task: 'go', project_dir }),
      'Outcome',
    );
    assert.ok(outcome.includes(`These roots no longer exist: ${gone}`), outcome);
  }
  const lines = w.read(log).trim().split('\n').map(JSON.parse);
  assert.deepEqual(
    [lines.map(({ success }) => success), lines[0].files_changed],
    [[true, false, false], ['src/in.txt']],
  );
});

test('a read-only ceiling holds its own agent to reading, and not the other', async (t) => {
  const w = await createWorld(t);
  const env = {
    CC_BRIDGE_CODEX_SANDBOX: 'read-only',
    CC_BRIDGE_CLAUDE_PERMISSION: 'bypassPermissions',
  };
  const bridge = await w.bridge({
    args: serving('cc-bridge'),
    env: { ...env, CODEX_BRIDGE_POLICY_READONLY: '0' },
  });
  script(w, 'codex', { 'codex.txt': 'x\n' });
  script(w, 'claude', { 'claude.txt': 'x\n', '../outside.txt': 'x\n' });
  const codex = await bridge.call('codex_execute', { task: 'go', project_dir: w.project });
  const claude = await bridge.call('claude_analyze', { task: 'go', project_dir: w.project });
  assert.match(codex.text, /Outcome: completed.*Warning: The task ran read-only/s);
  assert.match(
    claude.text,
    /Warning: CC_BRIDGE_CLAUDE_PERMISSION=bypassPermissions is not followed\. Claude may edit/,
  );
  assert.deepEqual(['codex.txt', 'claude.txt', '../outside.txt'].map(w.exists, w), [
    false,
    true,
    false,
  ]);
});

test('a variable that is wrong, or asks for what is not done, is named', async (t) => {
  const w = await createWorld(t, { codex: false, git: false });
  for (const [env, message] of [
    [{ CC_BRIDGE_LEGACY_TOOLS: 'Off' }, /CC_BRIDGE_LEGACY_TOOLS is off.*Use codex_handoff/s],
    [{ CC_BRIDGE_TIMEOUT: '5m' }, /CC_BRIDGE_TIMEOUT: .*whole number from 1, not "5m"/],
    [
      { CC_BRIDGE_POLICY_READONLY: 'ture' },
      /CC_BRIDGE_POLICY_READONLY: .*true or false, not "ture"/,
    ],
    [{ CC_BRIDGE_CODEX_SANDBOX: 'readonly' }, /CC_BRIDGE_CODEX_SANDBOX: .*"read-only"/],
    [
      { CC_BRIDGE_POLICY_MAX_DEPTH: '1', CC_BRIDGE_CHAIN_DEPTH: '1' },
      /policy_denied.*maxDepth is 1/,
    ],
    [
      { CC_BRIDGE_CODEX_PATH: w.path('theirs'), CODEX_BRIDGE_CODEX_COMMAND: w.path('ours') },
      /set to ".*ours"/,
    ],
    [
      {
        CC_BRIDGE_CODEX_PATH: w.path('theirs'),
        CC_BRIDGE_CODEX_SANDBOX: 'danger-full-access',
        CC_BRIDGE_INJECT_CONTEXT: '1',
        CC_BRIDGE_ENV_PASSTHROUGH: 'A',
        CC_BRIDGE_TIMEOUTS: '9',
      },
      /set to ".*theirs".*stays in its sandbox.*No file is pasted.*has no effect.*CC_BRIDGE_TIMEOUTS is not a variable/s,
    ],
  ]) {
    const bridge = await w.bridge({ args: serving('cc-bridge'), env });
    assert.match(
      (await bridge.call('codex_execute', { task: 'go', project_dir: w.project })).text,
      message,
    );
    await bridge.close();
  }
});

test('CC_BRIDGE_TIMEOUT is the deadline, and no less than 10 s', async (t) => {
  const w = await createWorld(t, { codexScript: [{ hang: true }] });
  const bridge = await w.bridge({ args: serving('cc-bridge'), env: { CC_BRIDGE_TIMEOUT: '1' } });
  const report = await bridge.call('codex_execute', { task: 'go', project_dir: w.project });
  assert.match(field(report, 'Outcome'), /^failed \(timeout\).* 10 s/);
});

test('after install, the real Codex calls claude_analyze, which gets no more than its sandbox', async (t) => {
  const w = await createWorld(t);
  assert.equal((await w.cli(['install'])).code, 0);
  const args = { task: 'Write a.txt.', project_dir: w.project };
  const approved = 'mcp_servers.codex-bridge.default_tools_approval_mode="approve"';
  for (const [sandbox, report] of [
    ['read-only', /Changed files: none.*The task ran read-only/s],
    ['workspace-write', /Changed files: a\.txt \(added\)/],
  ]) {
    script(w, 'claude', { 'a.txt': 'a\n' });
    w.codexModel.setScript([
      { tool: 'claude_analyze', namespace: 'mcp__codex_bridge', args },
      { say: 'done' },
    ]);
    await w.codex(['exec', '--sandbox', sandbox, '-c', approved, 'go']);
    assert.match(w.codexModel.requests.at(-1).toolOutputs.at(-1), report);
  }
});
