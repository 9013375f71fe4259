// What each named file is made from, and where it goes when it cannot have its name.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, codesOf } from '../support/results.ts';
import { studio } from './support.ts';

const DONE = { say: 'Done.' };
const DRAW = { image: 'a logo' };
const drawsOnce = ({ afterTool }) => (afterTool ? DONE : DRAW);

test("a picture that an Edit rule denies goes to the bridge's home", POSIX, async (t) => {
  const { w, draw } = await studio(t, 'new');
  w.write('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Edit(**/*.png)'] } }));
  for (const args of [
    { outputPath: 'public/' },
    { outputPath: 'public/', isolate: true },
    { outputPath: 'public/z.webp' },
    { outputPath: 'public/z.webp', variants: 2 },
  ]) {
    const result = assertCompleted(await draw(drawsOnce, args));
    assert.deepEqual(result.changedFiles, []);
    assert.ok(codesOf(result).includes('image_outside_project'));
    assert.deepEqual(w.read(result.artifacts[0].path, null), w.codexModel.png);
  }
});
