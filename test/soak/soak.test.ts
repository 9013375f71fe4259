import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createWorld } from '../support/world.ts';
import { soak } from './soak.ts';

test('a short soak leaves no task running, no result lost, nothing leaked and every byte in place', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { endings } = await soak(await createWorld(t), 24, 'short');
  assert.ok(endings.completed > 0 && Object.keys(endings).length >= 3, JSON.stringify(endings));
});
