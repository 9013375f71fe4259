// The plan gate, in interactive Claude Code.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { needs } from '../../support/needs.ts';
import { openClaude } from '../../support/tmux.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { codexFinds, codexPrompts, FILES } from './support.ts';

/** Claude Code names the file in which the plan must lie. */
const proposing = (text) => [
  ({ body }) => {
    const [path] = /\/[^\s"\\`]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(body));
    return { call: 'Write', input: { file_path: path, content: text } };
  },
  { call: 'ExitPlanMode', input: {} },
];

test('Codex reviews a plan before it is shown', needs('tmux'), async (t) => {
  const w = await createWorld(t, { files: FILES, config: { gateModel: 'gate-model' } });
  assert.match(
    (await w.cli(['gate', 'plans', 'on'])).stdout,
    /review gate is off[\s\S]*plan gate is on/,
  );
  assert.equal(JSON.parse(w.read(join(w.bridgeHome, 'config.json'))).planGate, 'high');
  const claude = await openClaude(w, ['--permission-mode', 'plan']);
  async function plan(prompt, versions, reviews, verdict) {
    w.codexModel.requests.length = 0;
    w.codexModel.setScript(reviews);
    w.claudeModel.setScript(versions.flatMap(proposing));
    await claude.enter(prompt);
    await claude.shows('❯ 1. ');
    await claude.shows(verdict);
    // The dialog distrusts keys that are sent as it opens.
    await sleep(1000);
    claude.press('Escape');
    await until(() => !claude.screen().includes('❯ 1. '), 'the dialog to close');
    return codexPrompts(w);
  }

  const [first, second] = await plan(
    'plan one',
    ['Subtract the tax.', 'Add the tax.'],
    [codexFinds('high'), codexFinds()],
    'Codex passed this plan',
  );
  assert.match(first, /Subtract the tax/);
  assert.match(second, /high: Tax is subtracted[\s\S]*Add the tax/);
  assert.equal(w.codexModel.requests[0].body.model, 'gate-model');

  const stubborn = await plan(
    'plan two',
    ['A.', 'B.', 'C.'],
    () => codexFinds('high'),
    'let go after 2 rounds',
  );
  assert.equal(stubborn.length, 2);
  const atLimit = { status: 429, body: { error: { type: 'usage_limit_reached' } } };
  await plan('plan three', ['D.'], [atLimit], 'this plan goes unreviewed');
});
