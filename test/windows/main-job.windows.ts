import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askForCat, CAN_DRAW, CAT_REQUESTS } from '../kinds/cat-request.ts';
import { createWindowsWorld } from './support.ts';

test('the cat request ends in a PNG through claude.exe and codex.exe', async (t) => {
  const w = await createWindowsWorld(t, CAN_DRAW);
  const { result, events, stderr } = await askForCat(w, CAT_REQUESTS[0], 'output/猫.png');
  assert.deepEqual(w.claudeModel.problems, []);
  assert.equal(result?.result, `The picture is at ${w.path('output/猫.png')}`, stderr);
  assert.deepEqual(w.read('output/猫.png', null), w.codexModel.png);
  const notes = events.filter(({ type }) => type === 'system');
  assert.match(JSON.stringify(notes), /Picture: [^"]*猫\.png/, "the plugin's hook ran");
});
