import assert from 'node:assert/strict';
import { test } from 'node:test';
import { write } from '../agents/claude/helpers.ts';
import { BUG, codexFinds, codexPrompts, FILES } from '../hooks/gate/support.ts';
import { PLUGIN_DIR } from '../support/binaries.ts';
import { createWindowsWorld, gitBash } from './support.ts';

test("the gate's hooks send claude.exe back with what codex.exe found", async (t) => {
  const env = { CLAUDE_CODE_GIT_BASH_PATH: gitBash() };
  const w = await createWindowsWorld(t, { files: FILES, config: { reviewGate: 'medium' }, env });
  w.claudeModel.setScript([write(w.path('src/价格.js'), `${BUG}\n`), 'Done.', 'I leave it.']);
  w.codexModel.setScript([codexFinds('high')]);
  const args = ['--plugin-dir', PLUGIN_DIR, '--allowedTools', 'Write'];
  const { result, stderr } = await w.claude(args, 'Change the total.');
  assert.equal(result?.result, 'I leave it.', stderr);
  assert.ok(codexPrompts(w)[0].includes(BUG));
  assert.match(w.claudeModel.requests.at(-1).text, /Tax is subtracted/);
});
