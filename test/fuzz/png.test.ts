import assert from 'node:assert/strict';
import {
  headerFactsOf,
  readPixels,
} from '../../plugins/codex-capability-bridge/src/images/files.ts';
import { assemblePng, randomPng } from './generate-png.ts';
import { fuzz, ROUNDS } from './harness.ts';

fuzz(
  'the PNG reader, with valid images',
  (random) => randomPng(random),
  async ({ bytes, pixels }) => {
    const { raster, obstacle } = await readPixels(bytes);
    assert.equal(obstacle, undefined);
    assert.deepEqual([...raster.pixels], pixels);
  },
  [],
  ROUNDS / 5,
);

function damage(bytes, random) {
  const copy = Buffer.from(bytes);
  for (let edits = random.int(1, 3); edits > 0; edits--)
    copy[random.int(0, copy.length - 1)] = random.pick([0, 1, 4, 16, 255, random.int(0, 255)]);
  return random.chance(0.2) ? copy.subarray(0, random.int(0, copy.length)) : copy;
}

/** Most damage is done under the checksums, where it reaches the code behind them. */
function damagedPng(random) {
  const { bytes, parts } = randomPng(random);
  if (random.chance(0.3)) return damage(bytes, random);
  const type = random.pick(Object.keys(parts).filter((name) => parts[name]));
  return assemblePng({ ...parts, [type]: damage(parts[type], random) });
}

fuzz(
  'the PNG reader, with damaged images',
  damagedPng,
  async (bytes) => {
    const { width, height } = headerFactsOf(bytes);
    const { raster, obstacle } = await readPixels(bytes);
    if (obstacle) return 'refused';
    assert.equal(raster.pixels.length, width * height * 4);
    return 'read';
  },
  ['read', 'refused'],
  ROUNDS / 2,
);
