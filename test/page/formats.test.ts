// Chromium opens what the bridge encodes. Its own JPEG encoder is libjpeg-turbo, and so the yardstick.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import jpeg from 'jpeg-js';
import { fit } from '../../plugins/codex-capability-bridge/src/kinds/image-fitting.ts';
import { needsOnLinux } from '../support/needs.ts';
import { logo, ODD_SIZES, photo, psnr, readPicture } from '../support/pictures.ts';
import { createWorld } from '../support/world.ts';
import { openBrowser } from './browser.ts';

async function drawn(base64) {
  const image = new Image();
  image.src = `data:image/png;base64,${base64}`;
  await image.decode();
  const canvas = Object.assign(document.createElement('canvas'), {
    width: image.width,
    height: image.height,
  });
  const context = canvas.getContext('2d');
  context.drawImage(image, 0, 0);
  const middle = context.getImageData(image.width >> 1, image.height >> 1, 1, 1).data;
  const asJpeg = canvas.toDataURL('image/jpeg', 0.85).split(',')[1];
  return {
    size: { width: image.width, height: image.height },
    isRed: middle[0] > middle[1] + 60,
    asJpeg,
  };
}

test(
  'Chromium opens each format, and its JPEG is no better',
  needsOnLinux('chromium'),
  async (t) => {
    const { context, page } = await openBrowser(await createWorld(t, { git: false }));
    const open = (bytes) => page.evaluate(drawn, bytes.toString('base64'));
    for (const name of ['a.png', 'a.jpg', 'a.ico']) {
      for (const wanted of ODD_SIZES) {
        const { size, isRed } = await open((await fit(logo(300, 300), wanted, name)).bytes);
        assert.deepEqual({ name, size, isRed }, { name, size: wanted, isRed: true });
      }
    }

    const png = photo(1201, 631);
    const measure = (bytes) => ({
      bytes: bytes.length,
      db: psnr(readPicture(png).data, jpeg.decode(bytes).data),
    });
    const ours = measure((await fit(png, undefined, 'a.jpg')).bytes);
    const theirs = measure(Buffer.from((await open(png)).asJpeg, 'base64'));
    await context.close();
    t.diagnostic(JSON.stringify({ ours, theirs }));
    assert.ok(
      ours.db > theirs.db - 1 && ours.bytes < theirs.bytes * 1.2,
      JSON.stringify({ ours, theirs }),
    );
  },
);
