// A delegated Claude reaches the same provider as the user's own.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { startClaudeModel } from '../../support/claude-model.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails } from '../../support/results.ts';
import { createWorld } from '../../support/world.ts';
import { callBridge, claudeWorld, WAITS_FOR_SERVERS } from './helpers.ts';

const LOCAL = '.claude/settings.local.json';

async function withGateway(t, options) {
  const world = await claudeWorld(t, options);
  const gateway = await startClaudeModel(() => 'from the gateway');
  t.after(() => gateway.close());
  world.w.write(LOCAL, JSON.stringify({ env: { ANTHROPIC_BASE_URL: gateway.url } }));
  const answerTo = async (args) =>
    assertCompleted(await world.ask(['from the default'], args)).answer;
  return { ...world, answerTo };
}

test("the user's untracked settings choose the endpoint, and tracked ones do not", async (t) => {
  const { w, answerTo } = await withGateway(t, { files: { 'pkg/a.js': '' } });
  for (const args of [{}, { cwd: 'pkg' }, { writablePaths: ['pkg'], isolate: true }])
    assert.equal(await answerTo(args), 'from the gateway');
  w.git('add', '--force', LOCAL);
  assert.equal(await answerTo({}), 'from the default');
});

test('outside git, they count in a folder that the user trusts', async (t) => {
  const { w, ask, answerTo } = await withGateway(t, { git: false });
  assertFails(await ask([]), 'policy_denied', /settings\.local\.json/, /trust that folder/);
  const projects = { [w.project.replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } };
  w.write(join(w.home, '.claude.json'), JSON.stringify({ projects }));
  assert.equal(await answerTo({}), 'from the gateway');
});

test("under Codex, the shell's gateway for each cloud is reached", POSIX, async (t) => {
  const paths = [];
  const gateway = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(400).end('{}');
  }).listen(0, '127.0.0.1');
  await once(gateway, 'listening');
  t.after(() => gateway.close());
  const w = await createWorld(t, { codexHome: { toml: WAITS_FOR_SERVERS } });
  await w.cli(['setup', 'codex']);
  const more = {
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_REGION: 'eu-west-1',
    CLOUD_ML_REGION: 'global',
    ANTHROPIC_VERTEX_PROJECT_ID: 'p',
  };
  for (const cloud of ['BEDROCK', 'VERTEX', 'FOUNDRY']) {
    const env = {
      ...more,
      [`CLAUDE_CODE_USE_${cloud}`]: '1',
      [`CLAUDE_CODE_SKIP_${cloud}_AUTH`]: '1',
      [`ANTHROPIC_${cloud}_BASE_URL`]: `http://127.0.0.1:${gateway.address().port}/${cloud}`,
    };
    w.codexModel.setScript([
      callBridge('review_with_claude', { text: 'A plan.' }),
      { say: 'done' },
    ]);
    await w.codex(['exec', 'go'], { env });
    assert.ok(
      paths.some((path) => path.startsWith(`/${cloud}/`)),
      `${cloud}: ${paths}`,
    );
  }
});
