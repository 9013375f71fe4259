// Real Codex has the bridge as its plugin, or from setup, and real Claude Code reviews.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FORWARDED } from '../../../plugins/codex-capability-bridge/src/setup/codex.ts';
import {
  callBridge,
  lastToolResult,
  WAITS_FOR_SERVERS,
  write,
} from '../../agents/claude/helpers.ts';
import { trustHooks } from '../../agents/codex/helpers.ts';
import { PLUGIN_DIR, REPO_ROOT } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { createWorld } from '../../support/world.ts';
import { afterUsersEdit, BUG, claudeFinds, FILES, keptTurns } from './support.ts';

const PLUGIN_ID = 'codex-capability-bridge@codex-bridge';
const BREAK = { shell: `echo '${BUG}' > src/price.js` };
const AT_LIMIT = {
  status: 429,
  message: "You've hit your limit · resets 5pm",
  headers: { 'x-should-retry': 'false' },
};

async function succeeds(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
  return stdout + stderr;
}

function exec(w, author, reviewer, options) {
  w.codexModel.setScript(author);
  w.claudeModel.requests.length = 0;
  w.claudeModel.setScript(reviewer);
  return succeeds(w.codex(['exec', '--sandbox', 'workspace-write', 'go on'], options));
}

const reviewsOf = (w) => w.claudeModel.requests.filter(({ toolResults }) => !toolResults.length);

test('after "codex plugin add"', POSIX, async (t) => {
  const w = await createWorld(t, {
    files: FILES,
    codexHome: { features: { plugins: true }, toml: WAITS_FOR_SERVERS },
  });
  await succeeds(w.codex(['plugin', 'marketplace', 'add', REPO_ROOT]));
  await succeeds(w.codex(['plugin', 'add', PLUGIN_ID]));

  await t.test('Codex has the skill, and gets a review in each of two projects', async () => {
    const other = join(w.root, 'other 项目');
    cpSync(w.project, other, { recursive: true });
    for (const cwd of [w.project, other]) {
      const code = `export const total = 0; // in ${cwd}`;
      w.write(join(cwd, 'src/price.js'), `${code}\n`);
      const author = [callBridge('review_with_claude', {}), { say: 'relayed' }];
      await exec(w, author, [claudeFinds('high')], { cwd });
      const result = lastToolResult(w.codexModel.requests.at(-1));
      assert.deepEqual({ cwd: result.cwd, code: result.findings?.[0].code }, { cwd, code });
    }
    const told = JSON.stringify(w.codexModel.requests[0].body);
    assert.match(told, /ask-claude/);
    assert.doesNotMatch(told, /use-codex/);
  });

  await t.test('the key that the manual names lets Claude write', async () => {
    const key = `plugins.${PLUGIN_ID}.mcp_servers.codex-bridge.default_tools_approval_mode`;
    const task = { task: 'go', writablePaths: ['src'], background: true };
    w.codexModel.setScript([callBridge('delegate_to_claude', task), { say: 'relayed' }]);
    w.claudeModel.setScript([write(w.path('src/new.js'))]);
    await succeeds(w.codex(['exec', '-s', 'workspace-write', '-c', `${key}=approve`, 'go on']));
    const { taskId } = lastToolResult(w.codexModel.requests.at(-1));
    const result = await (await w.bridge()).call('get_bridge_task', { taskId, waitSeconds: 60 });
    assert.deepEqual(
      result.changedFiles,
      [{ path: 'src/new.js', change: 'added' }],
      JSON.stringify(result),
    );
  });

  await t.test('an author who never fixes the finding is sent back twice', async () => {
    assert.match(await succeeds(w.cli(['gate', 'on'])), /until you trust its two hooks/);
    await trustHooks(w);
    assert.doesNotMatch(await succeeds(w.cli(['gate'])), /trust/);
    const dodge = (say) => [{ shell: `echo '// ${say}' >> src/cart.js` }, { say }];
    const author = [BREAK, { say: 'Done.' }, ...dodge('first dodge'), ...dodge('second dodge')];
    assert.match(await exec(w, author, () => claudeFinds('high')), /^second dodge/);
    const [first, second, ...more] = reviewsOf(w).map(({ text }) => text);
    assert.deepEqual(more, []);
    assert.ok(first.includes(`+${BUG}`));
    assert.match(second, /\+\/\/ first dodge/);
    assert.match(JSON.stringify(w.codexModel.requests.at(-1).body), /Tax is subtracted/);
  });

  await t.test("the user's edit during a turn is not Codex's", async () => {
    const author = (_request, index) =>
      index === 0 ? { shell: 'echo "// own" >> src/cart.js' } : afterUsersEdit(w, { say: 'Done.' });
    await exec(w, author, () => claudeFinds());
    const [{ text }] = reviewsOf(w);
    assert.match(text, /\+\/\/ own/);
    assert.doesNotMatch(text, /Typed by the user/);
  });

  await t.test('a delegated Codex runs the hooks, and is not reviewed', async () => {
    w.claudeModel.requests.length = 0;
    const kept = keptTurns(w);
    w.codexModel.setScript([{ shell: 'echo more >> notes.md' }, { say: 'Done.' }]);
    const bridge = await w.bridge();
    const result = await bridge.call('delegate_to_codex', { task: 'go', writablePaths: ['.'] });
    assert.deepEqual(result.changedFiles, [{ path: 'notes.md', change: 'modified' }]);
    assert.deepEqual({ asked: w.claudeModel.requests, kept: keptTurns(w) }, { asked: [], kept });
  });

  await t.test('setup and doctor notice that it is then there twice', async () => {
    assert.match(await succeeds(w.cli(['setup', 'codex'])), /both as a plugin and as a server/);
    assert.equal(w.exists(join(w.codexHome, 'hooks.json')), false);
    const { checks } = JSON.parse((await w.cli(['doctor', '--json', '--agent', 'claude'])).stdout);
    const { status, fix } = checks.find(({ name }) => name === 'Setup in Codex');
    assert.equal(status, 'warn');
    assert.ok(fix.includes(`codex plugin remove ${PLUGIN_ID}`));
    await succeeds(w.codex(['plugin', 'remove', PLUGIN_ID]));
    assert.match(await succeeds(w.cli(['gate'])), /has no hooks\. Run "codex-bridge gate on"/);
  });
});

test("after setup, the gate joins the old Codex's own hooks", POSIX, async (t) => {
  const w = await createWorld(t, { codex: 'old', files: FILES });
  const own = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } };
  const before = `${JSON.stringify(own, null, 4)}\n`;
  const path = w.write(join(w.codexHome, 'hooks.json'), before);
  // Only setup is told where Claude Code is.
  const claude = join(w.root, 'claude');
  renameSync(join(w.bin, 'claude'), claude);
  await succeeds(w.cli(['setup', 'codex'], { env: { CODEX_BRIDGE_CLAUDE_COMMAND: claude } }));
  assert.equal(w.read(path), before);
  assert.match(await succeeds(w.cli(['gate', 'on'])), /until you trust/);
  await trustHooks(w);
  assert.doesNotMatch(await succeeds(w.cli(['gate', 'on'])), /trust|changed the gate/);

  const author = [BREAK, { say: 'Done.' }, { shell: 'echo x >> notes.md' }, { say: 'Tried.' }];
  assert.match(await exec(w, author, [claudeFinds('high'), AT_LIMIT]), /^Tried\./);
  const { tasks } = await (await w.bridge()).call('get_bridge_task', {});
  assert.deepEqual(
    tasks.map(({ status }) => status),
    ['failed', 'completed'],
  );

  await succeeds(w.cli(['uninstall', 'codex']));
  assert.equal(w.read(path), before);
});

test('the plugin passes on the same variables as setup does', () => {
  const { mcpServers } = JSON.parse(readFileSync(join(PLUGIN_DIR, 'codex', 'mcp.json'), 'utf8'));
  assert.deepEqual(mcpServers['codex-bridge'].env_vars, FORWARDED);
});
