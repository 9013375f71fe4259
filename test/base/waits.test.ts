import assert from 'node:assert/strict';
import { test } from 'node:test';
import { waits } from '../../plugins/codex-capability-bridge/src/base/waits.ts';

const DEFAULTS = {
  startupMs: 30_000,
  heartbeatMs: 20_000,
  cancelMs: 15_000,
  lockMs: 5000,
  transcriptMs: 5000,
  retryMs: 1000,
  searchMs: 20_000,
  pageLinkMs: 120_000,
  pageIdleMs: 300_000,
};

function waitsWith(json) {
  if (json === undefined) delete process.env.CODEX_BRIDGE_WAITS;
  else process.env.CODEX_BRIDGE_WAITS = json;
  return waits();
}

test('the default waits, which other tests shorten', () => {
  assert.deepEqual(waitsWith(undefined), DEFAULTS);
  assert.deepEqual(waitsWith(''), DEFAULTS);
});

test('CODEX_BRIDGE_WAITS changes only the waits that it names', () => {
  assert.deepEqual(waitsWith('{"cancelMs":7}'), { ...DEFAULTS, cancelMs: 7 });
});

test('a mistake in CODEX_BRIDGE_WAITS is refused by name', () => {
  for (const json of ['soon', '{"cancelMs":0}', '{"cancelMs":"7"}', '{"cancel":7}']) {
    assert.throws(() => waitsWith(json), /CODEX_BRIDGE_WAITS/, json);
  }
});
