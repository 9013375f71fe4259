import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createWorld } from '../support/world.ts';

const PREFIX = 'mcp__plugin_codex-capability-bridge_codex__';
const LONG_NAMES = /search_codex_capabilities|describe_codex_capability/;

test('with shortToolNames a gateway takes every name, and the long names still work', async (t) => {
  const w = await createWorld(t, { config: { shortToolNames: true, agents: ['codex', 'claude'] } });
  const bridge = await w.bridge();
  const { instructions } = bridge.initialized;
  const { tools } = await bridge.request('tools/list');
  assert.deepEqual(
    tools.filter(({ name }) => (PREFIX + name).length > 64),
    [],
  );
  assert.match(instructions, /search_codex_skills/);
  assert.doesNotMatch(JSON.stringify({ instructions, tools }), LONG_NAMES);

  for (const name of ['search_codex_skills', 'search_codex_capabilities'])
    assert.equal((await bridge.call(name, { query: 'imagegen' })).matches[0].id, 'imagegen');
  for (const name of ['describe_codex_skill', 'describe_codex_capability'])
    assert.match(
      (await bridge.call(name, { capability: 'no-such-skill' })).next,
      /search_codex_skills/,
    );
});
