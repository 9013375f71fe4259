// The real Codex races the real Claude Code on a real toolchain.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { leftIn, NOTHING } from '../jobs/race/support.ts';
import { codesOf } from '../support/results.ts';
import { needsToolchain } from './programs.ts';
import { openProject, shell } from './project.ts';
import { vitest } from './samples/vitest.ts';

const TEST = 'test/total.test.js';
const GUTTED = "import { test } from 'vitest';\n\ntest('total', () => {});\n";
const BLOATED = `import { round } from 'cents';

export function total(price, count) {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += price;
  return round(sum);
}
`;
const PLAYS = [
  { agent: 'codex', hint: 'play-wrong', file: vitest.file, text: vitest.wrong },
  { agent: 'claude', hint: 'play-gutted', file: TEST, text: GUTTED },
  { agent: 'codex', hint: 'play-bloated', file: vitest.file, text: BLOATED },
  { agent: 'claude', hint: 'play-neat', file: vitest.file, text: vitest.right },
];
const playFor = ({ body }) => PLAYS.find(({ hint }) => JSON.stringify(body).includes(hint));

function codexScript(request) {
  const { file, text } = playFor(request);
  return request.afterTool ? { say: 'Fixed.' } : { shell: `cat > ${file} <<'END'\n${text}END` };
}

function claudeScript(request) {
  const { file, text } = playFor(request);
  const steps = [
    { call: 'Read', input: { file_path: file } },
    { call: 'Write', input: { file_path: file, content: text } },
  ];
  return steps[JSON.stringify(request.body.messages).split('"tool_result"').length - 1] ?? 'Fixed.';
}

test('vitest: neat, then bloated, wrong and gutted', needsToolchain('npm', 'tar'), async (t) => {
  const config = { agents: ['codex', 'claude'] };
  const w = await openProject(t, vitest, { config, codexScript, claudeScript });
  const b = await w.bridge();
  const result = await b.call('race_bridge_task', {
    task: 'Fix the total.',
    attempts: PLAYS.map(({ agent, hint }) => ({ agent, hint })),
    checks: [vitest.check],
  });
  const story = JSON.stringify(result, null, 2);
  assert.deepEqual(
    result.attempts.map(({ number }) => PLAYS[number - 1].hint),
    ['play-neat', 'play-bloated', 'play-wrong', 'play-gutted'],
    story,
  );
  assert.equal(result.attempts[3].passedWithOriginals, false, story);
  assert.ok(!codesOf(result).includes('trial_unfinished'), story);

  await b.call('settle_bridge_task', { taskId: result.taskId, action: 'apply' });
  assert.equal(w.git('status', '--porcelain'), ` M ${vitest.file}`);
  assert.equal((await shell(w, vitest.check)).code, 0);
  assert.deepEqual(leftIn(w), NOTHING);

  // The copy for the second look can pass, too: here on a tree that is fixed already.
  const again = await b.call('race_bridge_task', {
    task: 'Fix the total.',
    attempts: PLAYS.slice(0, 2).map(({ agent, hint }) => ({ agent, hint })),
    checks: [vitest.check],
  });
  assert.ok(codesOf(again).includes('checks_already_pass'), JSON.stringify(again));
  assert.equal(again.attempts[0].passedWithOriginals, true);
});
