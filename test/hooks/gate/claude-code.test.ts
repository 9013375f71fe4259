// Real Claude Code writes, and real Codex reviews.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../../../plugins/codex-capability-bridge/src/base/time.ts';
import { CLAUDE_OLD, PLUGIN_DIR } from '../../support/binaries.ts';
import { needs } from '../../support/needs.ts';
import { openClaude } from '../../support/tmux.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { afterUsersEdit, BUG, codexFinds, codexPrompts, FILES, keptTurns } from './support.ts';

const shell = (command) => ({ call: 'Bash', input: { command } });
const BREAK = shell(`echo '${BUG}' > src/price.js`);
const AT_LIMIT = { status: 429, body: { error: { type: 'usage_limit_reached' } } };

test('the gate in an interactive session', needs('tmux'), async (t) => {
  const w = await createWorld(t, { files: FILES });
  w.write('notes.md', 'Notes\nTyped by the user before the prompt\n');
  const claude = await openClaude(w, ['--allowedTools', 'Bash']);
  const play = (author, reviewer) => {
    w.claudeModel.setScript(author);
    w.codexModel.requests.length = 0;
    w.codexModel.setScript(reviewer);
  };

  await t.test('the slash command switches it on, with no model', async () => {
    await claude.enter('/codex-capability-bridge:gate medium');
    await claude.shows('The review gate is on');
    assert.equal(JSON.parse(w.read(join(w.bridgeHome, 'config.json'))).reviewGate, 'medium');
    assert.equal(w.claudeModel.requests.length, 0);
  });

  await t.test('an author who never fixes the finding is sent back twice', async () => {
    const dodge = (text) => [shell(`echo '// ${text}' >> src/cart.js`), text];
    play([BREAK, 'Done.', ...dodge('first dodge'), ...dodge('second dodge')], () =>
      codexFinds('high'),
    );
    await claude.enter('change the total');
    const screen = await claude.shows('let go after 2 rounds');
    assert.match(screen, /sent the turn back \(2 of 2\)/);
    assert.match(screen, /:gate\s+off/);
    const [first, second, ...more] = codexPrompts(w);
    assert.deepEqual(more, []);
    assert.ok(first.includes(`+${BUG}`), first);
    assert.doesNotMatch(first, /Typed by the user/);
    assert.match(second, /\+\/\/ first dodge/);
    assert.match(second, /high: Tax is subtracted \(src\/price.js:1\)/);
    assert.ok(!second.includes(BUG), 'the first change is not reviewed again');
    assert.ok(w.claudeModel.requests.at(-1).text.includes(`"code":"export const total`));
  });

  await t.test(
    'a message that is typed during a turn hides no change, of that turn or the next',
    async () => {
      const { promise: typed, resolve: goOn } = deferred();
      const append = (text) => shell(`echo '// ${text}' >> src/cart.js`);
      const author = [
        append('early'),
        () => typed.then(() => 'Did one.'),
        append('queued'),
        'Did two.',
      ];
      play(author, [codexFinds('low'), codexFinds()]);
      await claude.enter('do one thing');
      await until(() => w.read('src/cart.js').includes('early'), 'the edit');
      await claude.enter('and another');
      const isNoted = (name) =>
        name.endsWith('.json') && w.read(join(w.bridgeHome, 'gate', name)).includes('hasQueued');
      await until(() => keptTurns(w).some(isNoted), 'the message to be queued');
      goOn();
      await claude.shows(/with 1 lesser finding[\s\S]*passed the changes\./);
      const added = codexPrompts(w).map((prompt) => prompt.match(/^\+\/\/.*/gm));
      assert.deepEqual(added, [['+// early'], ['+// queued']]);
    },
  );

  await t.test('a reviewer at its limit lets the turn end', async () => {
    play([shell("echo '// late' >> src/cart.js"), 'Edited.'], () => AT_LIMIT);
    const before = w.claudeModel.requests.length;
    await claude.enter('one more edit');
    assert.match(await claude.shows(/goes unreviewed[\s\S]*:gate\s+off/), /usage limit/i);
    assert.equal(w.claudeModel.requests.length - before, 2);
    assert.deepEqual(keptTurns(w), []);
  });
});

test('the gate sends claude -p back, on the oldest Claude Code too', async (t) => {
  const fix = shell('git checkout src/price.js');
  const w = await createWorld(t, {
    files: FILES,
    config: { reviewGate: 'high' },
    claudeScript: [BREAK, 'Done.', fix, 'Fixed.'],
    codexScript: [codexFinds('critical'), codexFinds()],
  });
  const args = ['-p', '--plugin-dir', PLUGIN_DIR, '--allowedTools', 'Bash'];
  const { stdout, stderr } = await w.run(CLAUDE_OLD.binary, args, { input: 'change the total' });
  assert.equal(stdout, 'Fixed.\n', stderr);
  assert.equal(codexPrompts(w).length, 2);
});

test("the user's edit during a turn is not Claude's", async (t) => {
  const w = await createWorld(t, {
    files: FILES,
    config: { reviewGate: 'high' },
    codexScript: () => codexFinds(),
  });
  const turn = (script) => {
    w.claudeModel.setScript(script);
    return w.claude(['--plugin-dir', PLUGIN_DIR, '--allowedTools', 'Bash'], 'go');
  };
  await turn([() => afterUsersEdit(w, 'Only words.')]);
  assert.deepEqual(codexPrompts(w), []);
  await turn([BREAK, () => afterUsersEdit(w, 'Done.')]);
  const [prompt] = codexPrompts(w);
  assert.ok(prompt.includes(`+${BUG}`), prompt);
  assert.doesNotMatch(prompt, /Typed by the user/);
});
