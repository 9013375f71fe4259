// Which picture an export starts from, and the size that it comes out at.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { paint, photo, readPicture } from '../support/pictures.ts';
import { assertCompleted } from '../support/results.ts';
import { returning, studio } from './support.ts';

const DRAW = [{ image: 'a logo' }, { say: 'Done.' }];
const RED = [255, 0, 0, 255];
const BLUE = [0, 0, 255, 255];

test('exports', async (t) => {
  const { w, bridge, draw } = await studio(t, 'new');
  const exported = async (image, ...outputs) =>
    assertCompleted(await bridge.call('export_bridge_image', { image, outputs }));
  const pictureAt = (path) => readPicture(w.read(path, null));
  const made = photo(120, 120);
  const card = { outputPath: 'og.png', imageSize: '60x30' };
  assertCompleted(await draw(DRAW, card, returning(made)));

  await t.test('a file with no size has that of the named file', async () => {
    const [{ width, height }] = (await exported('og.png', { path: 'og.jpg' })).artifacts;
    assert.deepEqual({ width, height }, { width: 60, height: 30 });
  });

  await t.test("the tool's original serves an export of an export too", async () => {
    await exported('og.png', { path: 'icon.ico' });
    await exported('icon.ico', { path: 'large.png', size: '120x120' });
    assert.deepEqual(w.read('large.png', null), made);
  });

  await t.test("what was cropped from the user's file does not come back", async () => {
    w.write(
      'shot.png',
      paint(10, 30, (_x, y) => (y < 10 ? RED : BLUE)),
    );
    await exported('shot.png', { path: 'crop.png', size: '10x10' });
    await exported('crop.png', { path: 'copy.png' }, { path: 'tall.png', size: '10x30' });
    assert.deepEqual(w.read('copy.png', null), w.read('crop.png', null));
    assert.deepEqual(pictureAt('tall.png').at(0, 0), BLUE);
  });

  await t.test("another project's original does not serve", async () => {
    const cwd = join(w.root, 'elsewhere');
    w.write(join(cwd, 'og.png'), w.read('og.png', null));
    const { stderr } = await w.cli(['export', 'og.png', 'large.png=120x120'], { cwd });
    assert.match(stderr, /enlarged from 30x30/);
  });

  await t.test('the terminal takes a size in capitals, and says how to write one', async () => {
    await w.cli(['export', 'other.png', 'capital.png=2X2']);
    assert.equal(pictureAt('capital.png').size, '2x2');
    const { code, stderr } = await w.cli(['export', 'other.png', 'i.png=192']);
    assert.equal(code, 2);
    assert.match(stderr, /a width and a height.*"192".*512x512/s);
  });
});
