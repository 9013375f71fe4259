import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PLUGIN_DIR } from '../support/binaries.ts';
import { createWindowsWorld, DONE } from './support.ts';

test('a conversation moves from claude.exe to a thread that codex.exe goes on with', async (t) => {
  const w = await createWindowsWorld(t, { git: false, claudeScript: ['Noted.'] });
  const plugin = ['--plugin-dir', PLUGIN_DIR];
  await w.claude(plugin, '周五发布');
  const requests = w.claudeModel.requests.length;
  const { stdout } = await w.claude([...plugin, '--continue'], '/codex-capability-bridge:handover');
  assert.equal(w.claudeModel.requests.length, requests);
  assert.match(stdout, /run this in PowerShell:/);
  const [, folder, threadId] = /cd -LiteralPath '([^']+)'.*?& codex resume (\S+)/.exec(stdout);
  assert.equal(JSON.parse(`"${folder}"`), w.project);

  w.codexModel.setScript([DONE]);
  const { code, stderr } = await w.codex([
    'exec',
    '--skip-git-repo-check',
    'resume',
    threadId,
    'Go',
  ]);
  assert.equal(code, 0, stderr);
  assert.match(w.codexModel.requests.at(-1).userTexts.join(), /周五发布.*Noted\./s);
});
