import assert from 'node:assert/strict';
import { test } from 'node:test';
import { headerFactsOf } from '../../plugins/codex-capability-bridge/src/images/files.ts';
import { decodePng } from '../../plugins/codex-capability-bridge/src/images/png/decode.ts';
import { encodePng } from '../../plugins/codex-capability-bridge/src/images/png/encode.ts';
import { centreCrop, scale } from '../../plugins/codex-capability-bridge/src/images/png/scale.ts';
import { thumbnailOf } from '../../plugins/codex-capability-bridge/src/images/thumbnail.ts';
import { assemblePng, LAYOUTS, pngHeader, randomPng } from '../fuzz/generate-png.ts';
import { makePng } from '../support/codex-model.ts';
import { logo, paint, photo, readPicture } from '../support/pictures.ts';
import { createRandom } from '../support/random.ts';

/** pngjs blanks the colour of a pixel that a colour key makes transparent. */
const visible = (pixels) => Array.from(pixels, (value, at) => (pixels[at | 3] ? value : 0));

async function resized(bytes, width, height) {
  const raster = await decodePng(bytes);
  const size = { width, height };
  return readPicture(await encodePng(await scale(raster, size, centreCrop(raster, size))));
}

test('reading and writing agree with pngjs on each colour type, depth and filter, interlaced too', async () => {
  const random = createRandom('layouts');
  assert.equal(LAYOUTS.length, 30);
  for (const layout of LAYOUTS) {
    for (const filter of [0, 1, 2, 3, 4, undefined]) {
      const where = JSON.stringify({ ...layout, filter });
      const { bytes } = randomPng(random, layout, filter);
      const ours = await decodePng(bytes);
      const theirs = readPicture(bytes);
      assert.equal(`${ours.width}x${ours.height}`, theirs.size, where);
      assert.deepEqual(visible(ours.pixels), visible(theirs.data), where);
      assert.deepEqual([...readPicture(await encodePng(ours)).data], [...ours.pixels], where);
    }
  }
});

test('an image past the limit is refused before anything is allocated for it', async () => {
  const claiming = (width, height) =>
    assemblePng({ IHDR: pngHeader({ width, height }), IDAT: Buffer.alloc(9) });
  const before = process.memoryUsage().arrayBuffers;
  for (const [width, height] of [
    [4097, 4096],
    [16_385, 1],
    [2 ** 32 - 1, 2 ** 32 - 1],
  ])
    await assert.rejects(decodePng(claiming(width, height)), /the limit is 16,777,216 pixels/);
  assert.ok(process.memoryUsage().arrayBuffers - before < 1_000_000);
  await assert.rejects(decodePng(claiming(4096, 4096)), /its pixels are damaged/);
  const bomb = assemblePng({ IHDR: pngHeader({ width: 1, height: 1 }), IDAT: Buffer.alloc(1e7) });
  await assert.rejects(decodePng(bomb), /its pixels are damaged/);
});

test('the colour space is kept, and an animation is not flattened', async () => {
  const parts = { IHDR: pngHeader({ width: 1, height: 1 }), IDAT: Buffer.alloc(5) };
  const gAMA = Buffer.of(0, 0, 177, 143);
  const raster = await scale(await decodePng(assemblePng({ ...parts, gAMA })), {
    width: 2,
    height: 2,
  });
  assert.ok((await encodePng(raster)).includes(Buffer.concat([Buffer.from('gAMA'), gAMA])));
  await assert.rejects(decodePng(assemblePng({ ...parts, acTL: Buffer.alloc(8) })), /animated/);
});

test('each pixel is the mean of the area that it covers', async () => {
  const steps = paint(3, 3, (x, y) => [x * 90, y * 90, 7]);
  const { at } = await resized(steps, 2, 2);
  assert.deepEqual(at(0, 0), [30, 30, 7, 255]);
  assert.deepEqual(at(1, 0), [150, 30, 7, 255]);
  assert.deepEqual(at(1, 1), [150, 150, 7, 255]);
});

test('enlarging blends neighbours, and another shape is cut from the centre', async () => {
  const wide = await resized(
    paint(2, 1, (x) => [x * 200, 0, 0]),
    4,
    2,
  );
  assert.deepEqual(
    [0, 1, 2, 3].map((x) => wide.at(x, 1)[0]),
    [0, 50, 150, 200],
  );
  const places = paint(10, 6, (x, y) => [x, y, 0]);
  assert.deepEqual((await resized(places, 6, 6)).at(0, 0), [2, 0, 0, 255]);
  assert.deepEqual((await resized(places, 10, 2)).at(0, 0), [0, 2, 0, 255]);
});

test('a transparent logo gets no fringe and no shift, smaller or larger', async () => {
  for (const side of [37, 64, 250]) {
    const { at, data } = await resized(logo(150, 100), side, side);
    assert.ok(data.some((value, index) => index % 4 === 3 && value > 0 && value < 255));
    for (let index = 0; index < side * side; index++) {
      const x = index % side;
      const y = Math.floor(index / side);
      const [red, green, blue, alpha] = at(x, y);
      if (alpha > 0) assert.deepEqual([red, green, blue], [220, 30, 30]);
      assert.ok(Math.abs(alpha - at(side - 1 - x, side - 1 - y)[3]) <= 1, `${side}: ${x}, ${y}`);
    }
  }
});

test('a preview keeps its shape within 768 pixels and its bytes', async () => {
  const tall = await thumbnailOf(makePng(1000, 2000), 100_000);
  assert.equal(readPicture(tall.bytes).size, '384x768');
  const { bytes } = await thumbnailOf(photo(600, 400), 50_000);
  const { width, height } = readPicture(bytes);
  assert.ok(bytes.length <= 50_000 && bytes.length > 25_000, `${bytes.length} bytes`);
  assert.ok(Math.abs(width / 1.5 - height) <= 1);
  assert.equal(await thumbnailOf(photo(60, 40), 20), undefined);
});

test('the largest image does not hold up the event loop', async () => {
  const bytes = makePng(4096, 4096);
  // In processor time, which a busy machine does not stretch.
  let last = process.cpuUsage();
  let longestMs = 0;
  const timer = setInterval(() => {
    longestMs = Math.max(longestMs, process.cpuUsage(last).user / 1000);
    last = process.cpuUsage();
  }, 1);
  const raster = await decodePng(bytes);
  await encodePng(await scale(raster, { width: 4000, height: 4000 }));
  clearInterval(timer);
  assert.ok(longestMs > 0 && longestMs < 200, `${longestMs} ms`);
});

test('other formats tell what their headers hold', () => {
  const factsOf = (hex) => headerFactsOf(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
  const size = { width: 300, height: 200 };
  const webp = '52494646 00000000 57454250';
  assert.deepEqual(factsOf('ffd8 ffe0 0004 0000 ffc4 0002 ff ffc2 0011 08 00c8 012c'), {
    ...size,
    transparent: false,
  });
  assert.deepEqual(factsOf('474946383961 2c01 c800'), size);
  assert.deepEqual(factsOf(`${webp} 56503820 00000000 000000 9d012a 2c01 c800`), {
    ...size,
    transparent: false,
  });
  assert.deepEqual(factsOf(`${webp} 5650384c 00000000 2f 2bc13110`), size);
  assert.deepEqual(factsOf(`${webp} 56503858 0a000000 10000000 2b0100 c70000`), {
    ...size,
    transparent: undefined,
  });
  assert.deepEqual(factsOf('ffd8 ffe0 00'), {});
});
