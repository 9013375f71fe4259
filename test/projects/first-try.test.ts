// Ordinary requests in interactive Claude Code, with no config of the bridge's.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { resultIn, SERVER_RULE } from '../kinds/cat-request.ts';
import { openClaude } from '../support/tmux.ts';
import { needsToolchain } from './programs.ts';
import { openProject } from './project.ts';
import { vitest } from './samples/vitest.ts';

const FIX = `cat > ${vitest.file} <<'END'\n${vitest.right}END`;
const CONTRACT = { writablePaths: ['src'], checks: [vitest.check] };
const UNASKED = ['delegate_to_codex', 'review_with_codex', 'race_bridge_task'];

test('each works at the first try', needsToolchain(...vitest.programs, 'tmux'), async (t) => {
  const w = await openProject(t, vitest, { staysOnline: true });
  const allowed = UNASKED.map((name) => `${SERVER_RULE}__${name}`).join();
  const claude = await openClaude(w, ['--allowedTools', allowed]);
  let count = 0;
  let delegatedSteps = [];

  /** `meanwhile` is what the person does before the result. */
  async function request(call, input, codexStep, meanwhile) {
    const done = `Request ${++count} is done.`;
    const steps = [{ call, input }, done];
    w.codexModel.setScript(({ afterTool }) => (afterTool ? { say: 'Done.' } : codexStep));
    w.claudeModel.setScript(({ text }) =>
      (text.includes('ordinary request') ? steps : delegatedSteps).shift(),
    );
    await claude.enter(`ordinary request ${count}`);
    await meanwhile?.();
    const screen = await claude.shows(done, 60_000);
    assert.doesNotMatch(screen, /hook (error|failed)/i);
    const shown = w.claudeModel.toolResults().at(-1);
    return { ...resultIn(shown), screen, length: shown.text.length };
  }
  const assertCompleted = (result) =>
    assert.equal(result.status, 'completed', JSON.stringify(result));

  await t.test('fix the failing test, and see what is to be applied', async () => {
    const broken = { task: 'Fix it.', label: 'First go', isolate: true, ...CONTRACT };
    const failed = await request('delegate_to_codex', broken, {
      shell: `echo // >> ${vitest.file}`,
    });
    assert.match(failed.screen, /“First go”: 1 file, \+1 -0, checks\s+FAILED/);
    await request(
      'settle_bridge_task',
      { taskId: failed.taskId, action: 'apply' },
      undefined,
      async () => {
        await claude.shows(/work: "“First go”: 1 file, \+1 -0,\s+checks\s+FAILED.*1\. Yes/s);
        await claude.choose(1);
      },
    );

    const fixed = await request(
      'delegate_to_codex',
      { task: 'Fix it.', ...CONTRACT },
      { shell: FIX },
    );
    assertCompleted(fixed);
    assert.match(fixed.screen, /“Fix it\.”: 1 file, \+\d -\d, checks passed/);
    assert.ok(fixed.length < 1500, `${fixed.length} characters`);
  });

  await t.test('get a second opinion', async () => {
    const verdict = { say: JSON.stringify({ summary: 'Fine.', findings: [] }) };
    assertCompleted(await request('review_with_codex', {}, verdict));
  });

  await t.test('race both', async () => {
    w.git('checkout', '.');
    delegatedSteps = [{ call: 'Bash', input: { command: FIX } }, 'Fixed.'];
    const race = await request(
      'race_bridge_task',
      { task: 'Fix it.', ...CONTRACT },
      { shell: FIX },
    );
    assert.deepEqual(
      race.attempts.map(({ agent, checksPassed }) => `${agent} ${checksPassed}`).sort(),
      ['claude true', 'codex true'],
    );
  });

  await t.test('add a dependency', async () => {
    rmSync(w.path('node_modules/cents'), { recursive: true });
    const install = {
      shell: 'npm install --no-audit --prefer-online cents',
      args: { yield_time_ms: 30_000 },
    };
    const input = { task: 'Add cents.', writablePaths: ['package.json'], network: true };
    const added = await request('delegate_to_codex', input, install, async () => {
      await claude.shows(/Allow this task to use the network/);
      await sleep(1000);
      claude.press('Up');
      await claude.shows('❯ Accept');
      claude.press('Enter');
    });
    assertCompleted(added);
    assert.ok(w.exists('node_modules/cents/package.json'));
  });
});
