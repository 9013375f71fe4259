import assert from 'node:assert/strict';
import { createWorld } from '../../support/world.ts';
import { safeAgent } from './support.ts';

export const words = (text) => text.split(' ');
export const RUN = words(
  'command args cwd exitCode signal timedOut stdout stderr stdoutTruncated stderrTruncated',
);
export const GO = { dryRun: false, allowWrites: true };

export async function open(t, options) {
  const w = await createWorld(t, options);
  const server = await safeAgent(w);
  const call = (tool, args) => server.bridge.call(tool, { prompt: 'go', cwd: w.project, ...args });
  return { w, call, ...server };
}

export function assertRefused(result, message) {
  assert.equal(result.isError, true, JSON.stringify(result));
  assert.deepEqual(Object.keys(result), ['error'], JSON.stringify(result));
  assert.match(result.error, message);
}
