// The JPEG and ICO encoders, read back by decoders that share no code with them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import decodeIco from 'decode-ico';
import jpeg from 'jpeg-js';
import { damageOf } from '../../plugins/codex-capability-bridge/src/images/damage.ts';
import { fit } from '../../plugins/codex-capability-bridge/src/kinds/image-fitting.ts';
import { logo, ODD_SIZES, paint, photo, psnr, readPicture } from '../support/pictures.ts';

const asJpeg = async (png, size) => (await fit(png, size, 'a.jpg')).bytes;
const decodeJpeg = (bytes) => jpeg.decode(bytes, { tolerantDecoding: false });

test('a JPEG of any size holds its picture', async () => {
  for (const { width, height } of ODD_SIZES) {
    const png = paint(width, height, (x, y) => [40 + x / 2, 200 - y / 2, 90]);
    const read = decodeJpeg(await asJpeg(png));
    assert.deepEqual({ width: read.width, height: read.height }, { width, height });
    assert.ok(psnr(readPicture(png).data, read.data) > 40, `${width}x${height}`);
  }
});

test('transparency is laid on white, and sharp colours do not run', async () => {
  const corner = decodeJpeg(await asJpeg(logo(64, 64))).data.subarray(0, 3);
  assert.deepEqual([...corner], [255, 255, 255]);
  const stripes = paint(33, 33, (x) => (x % 2 ? [255, 0, 0] : [0, 0, 255]));
  assert.ok(psnr(readPicture(stripes).data, decodeJpeg(await asJpeg(stripes)).data) > 30);
});

test('an icon holds three sizes, or the one that is given', async () => {
  const sizesOf = async (size) =>
    decodeIco((await fit(logo(300, 200), size, 'a.ico')).bytes).map(
      ({ data }) => readPicture(Buffer.from(data)).size,
    );
  assert.deepEqual(await sizesOf(), ['16x16', '32x32', '48x48']);
  for (const { width, height } of ODD_SIZES)
    assert.deepEqual(await sizesOf({ width, height }), [`${width}x${height}`]);
});

test('an image that is cut short anywhere is damaged', async () => {
  const whole = {
    png: photo(9, 9),
    jpeg: jpeg.encode(readPicture(photo(9, 9))).data,
    ico: (await fit(photo(9, 9), { width: 4, height: 4 }, 'a.ico')).bytes,
    gif: Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64'),
    webp: Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==', 'base64'),
  };
  for (const [name, bytes] of Object.entries(whole)) {
    assert.equal(await damageOf(Buffer.concat([bytes, Buffer.from('tail')])), undefined, name);
    for (let length = 12; length < bytes.length; length++)
      assert.ok(await damageOf(bytes.subarray(0, length)), `${name} at ${length}`);
  }
});
