// What each named file is made from, and where it goes when it cannot have its name.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import { POSIX } from '../support/machine.ts';
import { photo, readPicture } from '../support/pictures.ts';
import { assertCompleted, assertFails, codesOf, pathsOf, warningOf } from '../support/results.ts';
import { studio } from './support.ts';

const DONE = { say: 'Done.' };
const DRAW = { image: 'a logo' };
const drawsOnce = ({ afterTool }) => (afterTool ? DONE : DRAW);
const drawsThen = (shell) => [DRAW, { shell }, DONE];
const namesOf = ({ artifacts }) => artifacts.map(({ path }) => basename(path));
const WEBP = Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==', 'base64');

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

test("the agent's own versions", POSIX, async (t) => {
  const { w, draw } = await studio(t, 'new');
  const bytesAt = (path) => w.read(path, null);
  const made = w.codexModel.png;
  const finished = photo(20, 20);
  w.write('finished.png', finished);

  await t.test("a broken one gives way to the tool's picture", async () => {
    w.write('mine.webp', WEBP);
    const breaks = 'head -c 300 finished.png > other.png; truncate -s 12 mine.webp';
    const outputs = [{ path: 'other.png' }, { path: 'mine.webp' }];
    const result = assertCompleted(await draw(drawsThen(breaks), { outputs }));
    assert.deepEqual(bytesAt('other.png'), made);
    assert.deepEqual(bytesAt('mine.webp'), WEBP);
    assert.match(warningOf(result, 'image_failed'), /other\.png was not used: it is cut short/);
  });

  await t.test('a broken one in a set is no picture', async () => {
    const script = [{ shell: 'mkdir set; head -c 300 finished.png > set/a.png' }, DONE];
    const result = await draw(script, { capability: 'chart', outputPath: 'set/' });
    assertFails(result, 'artifact_invalid', /no valid image/);
  });

  await t.test('a finished one serves every file, whichever holds it', async () => {
    const outputs = [{ path: 'f.ico' }, { path: 'big.png' }, { path: 'twin.png' }];
    assertCompleted(await draw(drawsThen('cp finished.png big.png'), { outputs }));
    assert.deepEqual(bytesAt('big.png'), finished);
    assert.deepEqual(bytesAt('twin.png'), finished);
  });

  await t.test("one at a later file's size serves only that file", async () => {
    const outputs = [{ path: 'whole.png' }, { path: 'cut.png', size: '20x20' }];
    assertCompleted(await draw(drawsThen('cp finished.png cut.png'), { outputs }));
    assert.deepEqual(bytesAt('cut.png'), finished);
    assert.deepEqual(bytesAt('whole.png'), made);
  });

  await t.test('a format that the bridge does not know is asked for, and kept', async () => {
    const script = drawsThen(String.raw`printf '\377\012jxl' > a.jxl`);
    const result = assertCompleted(await draw(script, { outputPath: 'a.jxl' }));
    assert.match(w.codexModel.requests[0].userTexts.join(), /a\.jxl.*convert the picture/);
    assert.deepEqual(bytesAt('a.jxl'), Buffer.from('\xff\njxl', 'latin1'));
    assert.deepEqual(
      { names: namesOf(result), codes: codesOf(result) },
      { names: ['a.jxl'], codes: [] },
    );
  });

  await t.test('bytes of no known format are no picture by themselves', async () => {
    const result = await draw([{ shell: 'echo Sorry > b.jxl' }, DONE], { outputPath: 'b.jxl' });
    assertFails(result, 'artifact_invalid', /no valid image/);
  });
});

test('a file that nothing converts, and variants', POSIX, async (t) => {
  const { w, draw } = await studio(t, 'new');

  await t.test("it does not take another output's name", async () => {
    const outputs = [{ path: 'a.webp', size: '4x4' }, { path: 'a.png' }];
    const result = assertCompleted(await draw(drawsOnce, { outputs }));
    assert.match(warningOf(result, 'extension_mismatch'), /is at .*a-2\.png/);
    assert.equal(readPicture(w.read('a-2.png', null)).size, '4x4');
    assert.deepEqual(w.read('a.png', null), w.codexModel.png);
  });

  await t.test('it is not saved twice', async () => {
    const outputs = [{ path: 'b.png' }, { path: 'b.webp' }];
    const result = assertCompleted(await draw(drawsOnce, { outputs }));
    assert.deepEqual(pathsOf(result), ['b.png']);
    assert.match(warningOf(result, 'extension_mismatch'), /is at .*b\.png/);
  });

  await t.test('each variant converts its picture, or falls back as any file does', async () => {
    w.write('sample.webp', WEBP);
    function script({ userTexts, toolOutputs }) {
      const told = userTexts.join();
      const [place] = /\$TMPDIR\/\S+\.webp/.exec(told) ?? [];
      const copy = told.includes('variant 1 of') ? 'cp' : 'ln -s';
      return drawsThen(`${copy} "$PWD/sample.webp" "${place}"`)[toolOutputs.length];
    }
    const outputs = [{ path: 'icon.png', size: '4x4' }, { path: 'hero.webp' }];
    const result = assertCompleted(await draw(script, { outputs, variants: 2 }));
    assert.deepEqual(namesOf(result), ['icon-1.png', 'hero-1.webp', 'icon-2.png', 'hero-2.png']);
    assert.deepEqual(w.read('hero-1.webp', null), WEBP);
    assert.deepEqual(codesOf(result), ['extension_mismatch']);
    assert.match(warningOf(result, 'extension_mismatch'), /hero-2\.png.*hero-2\.webp/);
  });

  await t.test('the terminal takes --outputs and --variants', async () => {
    w.codexModel.setScript(drawsOnce);
    const flags = ['--outputs', 't.ico', '--outputs', 't.jpeg=4x2', '--variants', '2'];
    const { code, stdout } = await w.cli(['run', 'A fox.', '--capability', 'imagegen', ...flags]);
    assert.equal(code, 0);
    assert.deepEqual(stdout.match(/t-\d\.\w+ \(.*\)/g), [
      't-1.ico (variant 1, 48x48)',
      't-1.jpeg (variant 1, 4x2)',
      't-2.ico (variant 2, 48x48)',
      't-2.jpeg (variant 2, 4x2)',
    ]);
  });
});
