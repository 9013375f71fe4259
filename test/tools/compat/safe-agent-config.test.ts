import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX } from '../../support/binaries.ts';
import { createWorld } from '../../support/world.ts';
import { assertRefused, open, RUN } from './safe-agent-calls.ts';
import { safeAgent, script, serving } from './support.ts';

test("the user's lists are honoured, and one agent's models are not put on the other", async (t) => {
  const { call, configure } = await open(t);
  assert.equal(
    (await call('codex_review', { model: 'not-invented-yet' })).model,
    'not-invented-yet',
  );
  configure({
    allowedModels: ['one', 'two'],
    allowedSandboxModes: ['read-only'],
    allowedApprovalPolicies: ['never'],
  });
  assert.equal((await call('codex_review')).model, 'one');
  assertRefused(
    await call('codex_review', { model: 'three' }),
    /"three" is not in "allowedModels". Use one of: one, two/,
  );
  assertRefused(await call('codex_task'), /not in "allowedSandboxModes"/);
  assertRefused(
    await call('codex_review', { approvalPolicy: 'untrusted' }),
    /not in "allowedApprovalPolicies"/,
  );
  assert.equal((await call('claude_review')).model, null);
  configure({ allowedModels: ['opus'], allowedEfforts: ['low'], taskPermissionMode: 'plan' });
  assertRefused(await call('claude_review', { fallbackModel: 'haiku' }), /not in "allowedModels"/);
  assertRefused(await call('claude_review', { effort: 'max' }), /not in "allowedEfforts"/);
  assert.doesNotMatch((await call('claude_task')).args.join(' '), /Edit|Write/);
});

test("only the file's roots count, by real path, and one that is gone breaks no other", async (t) => {
  const { w, call, configure } = await open(t, { files: { 'app/..cache/a': '' } });
  for (const allowedRoots of [[], undefined]) {
    configure({ allowedRoots });
    for (const tool of ['codex_review', 'claude_task', 'codex_validate'])
      assertRefused(await call(tool), /no allowed root/);
  }
  const gone = join(w.root, 'gone');
  configure({ allowedRoots: [gone, w.path('app')] });
  symlinkSync(w.project, w.path('app/link'), 'junction');
  for (const cwd of [w.project, w.path('app/link'), gone])
    assertRefused(
      await call('claude_review', { cwd }),
      /outside the allowed roots.*no longer exist: .*gone/,
    );
  const preview = await call('claude_review', { cwd: w.path('app/..cache') });
  assert.deepEqual(preview.allowlist[0], { configured: gone, realPath: null });
  assert.match(preview.warnings.join(), /gone no longer exists/);

  const homeless = await w.bridge({ args: serving('safe-agent'), cwd: w.home });
  assertRefused(
    await homeless.call('codex_review', { prompt: 'go', cwd: w.project }),
    /no project folder/,
  );
});

test('a config file works as people save it, or its fault is named', async (t) => {
  const { w, bridge, file, configure, call } = await open(t, { codex: false, git: false });
  const config = {
    allowedRoots: [w.project],
    defaultModel: 'opus',
    claudeBin: '',
    timeouts: { maxSeconds: 60 },
  };
  w.write(file, `\ufeff${JSON.stringify(config, null, 2).replaceAll('\n', '\r\n')}\r\n\r\n`);
  const preview = await call('claude_review');
  assert.equal(preview.model, 'opus');
  assert.equal(preview.timeoutSeconds, 60);
  for (const [wrong, message] of [
    [{ allowedRoots: w.project }, /safe\.json: "allowedRoots" must be a list/],
    [{ timeouts: { maxSeconds: '60' } }, /"timeouts.maxSeconds" must be a number.*not "60"/],
    [{ allowDangerFullAccess: 'false' }, /must be true or false, not "false"/],
    [{ allowedRoot: [] }, /Unknown key "allowedRoot"/],
  ]) {
    configure(wrong);
    assertRefused(await call('claude_review'), message);
  }
  configure({ redactTokens: false, taskPermissionMode: 'bypassPermissions' });
  const { warnings, codex } = await bridge.call('codex_status');
  assert.match(warnings.join(), /Secrets are always masked.*"bypassPermissions" is not followed/);
  assert.equal(codex.available, false);
  assert.equal(codex.path, null);
  assert.deepEqual(Object.keys(codex.check), RUN);

  mkdirSync(w.path('folder'));
  for (const path of ['missing.json', 'folder', w.write('empty.json', '\r\n')]) {
    const other = await w.bridge({ args: [...serving('safe-agent'), '--config', path] });
    assertRefused(
      await other.call('codex_config'),
      /--config: .* is empty, or is not an existing file/,
    );
  }
});

test('the config key, then CODEX_BIN, names the CLI; redactEmails masks addresses', async (t) => {
  const w = await createWorld(t);
  const { bridge, configure } = await safeAgent(w, { env: { CODEX_BIN: CODEX.old.binary } });
  assert.equal((await bridge.call('codex_config')).codex.version, CODEX.old.version);
  configure({ codexBin: CODEX.new.binary, redactEmails: true });
  script(w, 'codex', {}, 'Ask a@example.com');
  const { result } = await bridge.call('codex_review', {
    prompt: 'go',
    cwd: w.project,
    dryRun: false,
  });
  assert.deepEqual(result.command, CODEX.new.binary);
  assert.equal(result.stdout, 'Ask [EMAIL_REDACTED]');
});
