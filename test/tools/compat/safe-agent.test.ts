import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { NEEDS_SHELL } from '../../agents/claude/helpers.ts';
import { CLAUDE, CODEX } from '../../support/binaries.ts';
import { IS_WINDOWS } from '../../support/machine.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { assertRefused, GO, open, RUN, words } from './safe-agent-calls.ts';
import { AGENTS, lastPrompt, modelOf, SECRET, safeAgent, script, serving } from './support.ts';

const PREVIEW = words(
  'command args cwd timeoutSeconds maxOutputChars dryRun allowWrites model allowlist',
);
const OWN = {
  codex: words('sandbox approvalPolicy subcommand configOverrides'),
  claude: words('fallbackModel effort envKeys systemPrompt appendSystemPrompt'),
};

for (const agent of AGENTS) {
  // With no shell for Claude, a preview has warnings as well.
  const options = agent === 'claude' ? NEEDS_SHELL : {};
  test(
    `${agent}'s status, config, validate and previews have their fields, and call no model`,
    options,
    async (t) => {
      const { w, bridge, call } = await open(t);
      const { version } = agent === 'codex' ? CODEX.new : CLAUDE;
      const status = await bridge.call(`${agent}_status`);
      const { check, path, ...found } = status[agent];
      assert.deepEqual(Object.keys(status), ['server', agent, 'allowedRoots']);
      assert.deepEqual(status.allowedRoots, [w.project]);
      assert.deepEqual(found, { available: true, version });
      assert.deepEqual(Object.keys(status.server), ['name', 'version']);
      assert.deepEqual(Object.keys(check), RUN);
      assert.equal(check.exitCode, 0);
      assert.equal(check.stdout.includes(version), true);
      const { config, ...around } = await bridge.call(`${agent}_config`);
      assert.deepEqual(around, { server: status.server, [agent]: { path, version } });
      assert.deepEqual(config.allowedModels, []);
      assert.equal(config.timeouts.maxSeconds, 1200);
      assert.deepEqual(config.allowedRoots, [w.project]);

      const review = await call(`${agent}_review`);
      const task = await call(`${agent}_task`, {
        allowWrites: true,
        timeoutSeconds: 9999,
        maxOutputChars: 1,
      });
      const valid = await call(`${agent}_validate`, {
        prompt: undefined,
        kind: { claude: 'task' }[agent],
        ...GO,
      });
      assert.deepEqual(Object.keys(review).slice(0, PREVIEW.length + OWN[agent].length), [
        ...PREVIEW,
        ...OWN[agent],
      ]);
      assert.deepEqual(Object.keys(valid), ['valid', ...PREVIEW, ...OWN[agent]]);
      assert.deepEqual(
        [review, task, valid].map((each) => [
          each.dryRun,
          each.allowWrites,
          each.timeoutSeconds,
          each.maxOutputChars,
        ]),
        [
          [true, false, 300, 262_144],
          [true, true, 1200, 1024],
          [true, true, 900, 262_144],
        ],
      );
      assert.deepEqual(review.command, path);
      assert.deepEqual(review.allowlist, [{ configured: w.project, realPath: w.project }]);
      assertRefused(
        await call(`${agent}_task`, { dryRun: false }),
        /only with "dryRun": false and "allowWrites": true/,
      );
      assertRefused(await call(`${agent}_review`, GO), /Unknown key "allowWrites"/);
      assert.equal(modelOf(w, agent).requests.length, 0);
      assert.equal(w.exists(join(w.bridgeHome, 'tasks')), false);
    },
  );

  test(`${agent}'s preview and result show the command line that really runs`, {
    skip: IS_WINDOWS,
  }, async (t) => {
    const w = await createWorld(t);
    const real = agent === 'codex' ? w.codexBinary : CLAUDE.binary;
    const log = join(w.root, 'argv');
    const wrapper = `#!/bin/sh\nprintf '%s\\n' "$@" > '${log}'\nexec '${real}' "$@"\n`;
    const command = w.write(join(w.root, 'logged'), wrapper, { mode: 0o755 });
    const { bridge, configure } = await safeAgent(w);
    configure({ [`${agent}Bin`]: command });
    const args = { prompt: '--help', cwd: w.project, allowWrites: true };
    const preview = await bridge.call(`${agent}_task`, args);
    script(w, agent, {});
    const { result } = await bridge.call(`${agent}_task`, { ...args, dryRun: false });
    assert.deepEqual(
      [result.command, ...result.args],
      [command, ...w.read(log).trimEnd().split('\n')],
    );
    const withoutId = (run) =>
      JSON.stringify([run.command, run.args]).replace(/\b[0-9a-f]{12}\b/g, 'ID');
    assert.equal(withoutId(preview), withoutId(result));
  });
}

for (const [agent, codex] of [
  ['codex', 'new'],
  ['codex', 'old'],
  ['claude', 'new'],
]) {
  test(`${agent}'s review cannot write and its task can (${codex} Codex)`, async (t) => {
    const { w, call } = await open(t, { codex });
    script(w, agent, { 'a.txt': 'a\n' }, `Found ${SECRET}`);
    const review = await call(`${agent}_review`, { dryRun: false });
    assert.deepEqual(Object.keys(review), ['dryRun', 'result']);
    assert.deepEqual(Object.keys(review.result), RUN);
    assert.equal(review.result.stdout, 'Found sk-[REDACTED]');
    assert.equal(review.result.exitCode, 0);
    assert.equal(w.exists('a.txt'), false);

    script(
      w,
      agent,
      { 'a.txt': 'a\n', '../outside.txt': 'no\n' },
      `start ${'word '.repeat(500)}end`,
    );
    const { result, ...flags } = await call(`${agent}_task`, { ...GO, maxOutputChars: 1024 });
    assert.deepEqual(flags, GO);
    assert.equal(w.read('a.txt'), 'a\n');
    assert.equal(w.exists('../outside.txt'), false);
    assert.equal(result.exitCode, 0);
    assert.equal(result.stdoutTruncated, true);
    assert.equal(result.stdout.length <= 1024, true);
    assert.match(result.stdout, /^start .* end$/s);
    assert.match(result.stderr, /Changed files of task \w{12}: a\.txt \(added\)/);
  });

  if (agent === 'codex') {
    test(`harmless configOverrides and each approval policy reach the ${codex} Codex`, async (t) => {
      const { w, call } = await open(t, { codex });
      const configOverrides = {
        model_reasoning_effort: 'low',
        developer_instructions: 'Speak in verse.',
      };
      for (const approvalPolicy of ['untrusted', 'on-failure']) {
        script(w, 'codex', {});
        const { result } = await call('codex_review', {
          dryRun: false,
          configOverrides,
          approvalPolicy,
        });
        assert.equal(result.exitCode, 0, result.stderr);
        assert.equal(
          result.stderr.includes('"on-request" is used'),
          approvalPolicy === 'on-failure',
        );
        assert.equal(w.codexModel.requests.at(-1).body.reasoning.effort, 'low');
        assert.ok(lastPrompt(w, 'codex').includes('Speak in verse.'));
      }
    });
  }
}

test('a failure and a timeout are errors that still have a Run', async (t) => {
  const { w, call } = await open(t, { codexScript: [{ status: 400 }, { hang: true }] });
  const failed = await call('codex_review', { dryRun: false });
  assert.equal(failed.isError, true);
  assert.equal(failed.result.exitCode, 1);
  assert.deepEqual(failed.result.stderr, failed.error);
  const late = await call('codex_review', { dryRun: false, timeoutSeconds: 0 });
  assert.equal(late.isError, true);
  assert.equal(late.result.exitCode, null);
  assert.equal(late.result.timedOut, true);
  await until(() => w.codexModel.requests.every(({ closed }) => closed));
});

test('full access needs both the config key and the argument, and opens nothing else', async (t) => {
  const { w, call, configure, file } = await open(t);
  const full = { ...GO, sandbox: 'danger-full-access' };
  assertRefused(
    await call('codex_task', { ...full, allowDangerFullAccess: true }),
    /the config lacks it/,
  );
  configure({ allowDangerFullAccess: true });
  assertRefused(await call('codex_task', full), /the call lacks it/);
  for (const sandbox of ['workspace-write', 'danger-full-access'])
    assertRefused(await call('codex_review', { sandbox }), /A review cannot write/);
  w.codexModel.setScript([{ shell: 'echo x > ../outside.txt' }, { say: 'done' }]);
  await call('codex_task', { ...full, allowDangerFullAccess: true });
  assert.equal(w.read('../outside.txt'), 'x\n');

  const core = await w.bridge({ args: [...serving('core,safe-agent'), '--config', file] });
  const unsafe = {
    capability: 'imagegen',
    task: 'go',
    sandbox: 'danger-full-access',
    preview: true,
  };
  assert.equal((await core.call('run_codex_capability', unsafe)).failure.kind, 'policy_denied');
});

test('configOverrides and env cannot widen the sandbox or start a program', async (t) => {
  const { w, call, configure } = await open(t);
  const keys = words(
    'sandbox_mode sandbox_workspace_write.network_access mcp_servers.x.command notify default_permissions features.hooks shell_environment_policy.set.PATH model model_provider model_instructions_file web_search profile',
  );
  for (const key of keys)
    assertRefused(
      await call('codex_review', { configOverrides: { [key]: 'x' } }),
      /in configOverrides is refused/,
    );
  assertRefused(
    await call('codex_review', { configOverrides: { personality: {} } }),
    /not an object/,
  );

  const names = words(
    'PATH Path HOME SHELL NODE_OPTIONS LD_PRELOAD DYLD_INSERT_LIBRARIES BASH_ENV ENV GIT_SSH_COMMAND CLAUDE_CODE_SHELL_PREFIX CLAUDE_CONFIG_DIR ANTHROPIC_BASE_URL HTTPS_PROXY TMPDIR CODEX_BRIDGE_CHAIN IS_SANDBOX',
  );
  configure({ envPassthroughAllowlist: [...names, 'MY_FLAG'] });
  for (const name of names)
    assertRefused(await call('claude_review', { env: { [name]: 'x' } }), /could start a program/);
  for (const value of ['./run.sh', '$(true)', '--require x', 'a;b'])
    assertRefused(await call('claude_review', { env: { MY_FLAG: value } }), /its value must be/);
  assertRefused(
    await call('claude_review', { env: { OTHER: '1' } }),
    /not in "envPassthroughAllowlist"/,
  );
  assert.equal(w.codexModel.requests.length + w.claudeModel.requests.length, 0);
});

test("Claude's own arguments reach it", NEEDS_SHELL, async (t) => {
  const { w, call, configure } = await open(t);
  configure({
    envPassthroughAllowlist: ['MY_FLAG'],
    defaultModel: 'claude-made-up',
    defaultFallbackModel: 'haiku',
  });
  w.claudeModel.setScript([
    { call: 'Bash', input: { command: 'printenv MY_FLAG > flag.txt' } },
    'done',
  ]);
  const own = {
    systemPrompt: 'Be a poet.',
    appendSystemPrompt: 'Be brief.',
    effort: 'low',
    env: { MY_FLAG: 'on 1' },
  };
  const { result } = await call('claude_task', { ...GO, ...own });
  const [{ system, body }] = w.claudeModel.requests;
  assert.equal(w.read('flag.txt'), 'on 1\n');
  assert.equal(body.model, 'claude-made-up');
  assert.match(system, /Be a poet\..*Be brief\./s);
  assert.ok(result.args.includes('--effort=low') && result.args.includes('--fallback-model=haiku'));
});
