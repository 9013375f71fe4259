// What Claude has in common with Codex as a delegate: a shell under any grant, questions, and the user's rules.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, codesOf, pathsOf } from '../../support/results.ts';
import { assertNoneLeft, finished, newestTaskId } from '../../support/tasks.ts';
import { treeOf } from '../../support/trees.ts';
import { until } from '../../support/wait.ts';
import { bash, claudeWorld, tryWriting } from './helpers.ts';

const files = { 'src/a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': '.env\n' };

test('the shell holds a narrow grant, the denials and the rules on commands', POSIX, async (t) => {
  const { w, bridge, ask } = await claudeWorld(t, { files });
  w.write('.env', 'KEY=not-for-agents\n');
  w.write(
    join(w.home, '.claude/settings.json'),
    JSON.stringify({ permissions: { deny: ['Read(.env)', 'Bash(touch:*)'] } }),
  );
  const login = w.write(join(w.home, '.claude/.credentials.json'), '{"note":"not-for-agents"}');
  const before = treeOf(w.project);
  const reader = await ask([tryWriting('src/x', 'x'), bash('git log --format=%s')]);
  assert.deepEqual(reader.seen.map(({ text }) => text).slice(1), ['Start']);
  assert.deepEqual(
    { tree: treeOf(w.project), codes: codesOf(reader) },
    { tree: before, codes: [] },
  );

  const steps = [
    bash('ln -s ../b.txt src/link'),
    tryWriting(
      'src/link',
      'b.txt',
      'new.txt',
      '.git/x',
      '../x',
      join(w.bridgeHome, 'x'),
      'src/ok.txt',
    ),
    bash('true && touch src/touched'),
    bash(
      `grep -rs not-for . ${login}; ls ${w.bridgeHome}/tasks; env | grep ANTHROPIC; echo looked`,
    ),
    bash('cd src'),
    bash('cat a.txt; exit 3'),
    bash('sleep 20', { timeout: 300 }),
  ];
  const task = await ask(steps, { writablePaths: ['src'] });
  const [, written, touched, looked, , failed, late] = task.seen.map(({ text }) => text);
  assertCompleted(task);
  assert.deepEqual({ written, failed }, { written: 'src/ok.txt', failed: 'Exit code 3\na' });
  assert.match(touched, /denied/);
  assert.doesNotMatch(looked, new RegExp(`not-for-agents|${task.taskId}|ANTHROPIC`));
  assert.match(late, /stopped after 0.3 s/);
  assert.deepEqual(pathsOf(task), ['src/link', 'src/ok.txt']);

  const running = ask([bash('echo x > src/started; sleep 60')], { writablePaths: ['src'] });
  await until(() => w.exists('src/started'));
  await bridge.call('cancel_bridge_task', { taskId: await newestTaskId(bridge) });
  assert.equal((await running).status, 'cancelled');
  await assertNoneLeft(w, bridge);
});

test('an answer reaches Claude with its question, and the other stays open', POSIX, async (t) => {
  const { w, bridge, ask } = await claudeWorld(t, { files });
  const options = ['Yes', 'No'].map((label) => ({
    label,
    description: label === 'No' ? 'It stays' : label,
  }));
  const questions = ['Delete the old table?', 'Keep a backup?'].map((question) => ({
    question,
    header: 'Table',
    options,
    multiSelect: false,
  }));
  const asking = { call: 'AskUserQuestion', input: { questions } };
  const { taskId } = await ask([asking, 'done'], { background: true });
  const openQuestions = async () => (await finished(bridge, { taskId })).questions;
  const [first, second] = await until(async () => (await openQuestions())?.[1] && openQuestions());
  assert.deepEqual(first.options, ['Yes', 'No: It stays']);
  const steer = (message, questionId) =>
    bridge.call('steer_bridge_task', { taskId, message, questionId });
  assertFails(
    await steer('Yes', 'nothing'),
    'invalid_request',
    /no open question/,
    new RegExp(first.id),
  );
  assert.equal((await steer('Yes', second.id)).delivered, true);
  assert.deepEqual(await openQuestions(), [first]);
  await steer('Not yet', first.id);
  assertCompleted(await finished(bridge, { taskId }));
  assert.match(w.claudeModel.toolResults().at(-1).text, /old table\?"="Not yet".*backup\?"="Yes"/);

  const unanswered = await ask([asking, 'done'], { background: true, timeoutSeconds: 6 });
  const ended = await until(async () =>
    [await finished(bridge, unanswered)].find(({ status }) => status !== 'running'),
  );
  assert.deepEqual(
    { status: ended.status, open: ended.questions.length },
    { status: 'completed', open: 2 },
  );
});

test(
  'Claude gets every rule file that plain Claude has, and Codex gets the imports',
  POSIX,
  async (t) => {
    const rules = {
      'CLAUDE.md': '\uFEFF@docs/guide.md\r\n',
      'docs/guide.md': 'RULE-import See @deep.md, `@quoted.md`, @../.env and @~/private.md\n',
      'docs/deep.md': 'RULE-nested @guide.md\n',
      'docs/quoted.md': 'NEVER-quoted\n',
      '.env': 'NEVER-secret\n',
      '.claude/rules/tests/unit.md': 'RULE-folder\n',
      'CLAUDE.local.md': 'RULE-local\n',
    };
    const { w, ask } = await claudeWorld(t, { files: { ...files, ...rules } });
    w.write(join(w.home, 'private.md'), 'NEVER-private\n');
    w.write(join(w.home, '.claude/CLAUDE.md'), 'RULE-user @mine.md\n');
    w.write(join(w.home, '.claude/mine.md'), 'RULE-mine\n');
    const marksIn = ({ body }) =>
      JSON.stringify(body)
        .match(/(RULE|NEVER)-\w+/g)
        .join(' ')
        .replaceAll('RULE-', '');
    const { requests } = await ask([], { cwd: 'src' });
    assert.equal(marksIn(requests[0]), 'user mine import nested folder local');

    w.codexModel.setScript([{ say: 'done' }]);
    await (await w.bridge()).call('delegate_to_codex', { task: 'Work.' });
    assert.equal(marksIn(w.codexModel.requests[0]), 'import nested folder');
  },
);

test('Claude gets nested and linked rules, and none that the user excludes', POSIX, async (t) => {
  const rules = {
    'src/db/CLAUDE.md': 'RULE-nested\n',
    'src/long/CLAUDE.md': `RULE-long ${'word '.repeat(2000)}\n`,
    'other/CLAUDE.md': 'RULE-other\n',
    'shared/team.md': 'RULE-linked\n',
    '.claude/rules/old.md': 'RULE-excluded\n',
  };
  const { w, ask } = await claudeWorld(t, { files: { ...files, ...rules } });
  symlinkSync('../../shared', w.path('.claude/rules/shared'));
  symlinkSync('.', w.path('shared/again'));
  w.write(
    join(w.home, '.claude/settings.json'),
    JSON.stringify({ claudeMdExcludes: ['**/rules/old.md'] }),
  );
  const { requests } = await ask(['done'], { writablePaths: ['src'] });
  const prompt = JSON.stringify(requests[0].body);
  assert.deepEqual(prompt.match(/RULE-\w+/g), ['RULE-linked', 'RULE-nested']);
  assert.match(prompt, /read it: src\/long\/CLAUDE\.md/);
});

test('the shell takes a long here-document, and reaches no server outside', POSIX, async (t) => {
  const { w, ask } = await claudeWorld(t, { files });
  const text = 'one line of a large file\n'.repeat(8000);
  const reach = `fetch('${w.claudeModel.url}').then(() => console.log('reached'), () => console.log('refused'))`;
  const steps = [
    bash(`cat > src/large.txt <<'END'\n${text}END`),
    bash(`node -e "${reach}"`),
    'done',
  ];
  const { seen } = await ask(steps, { writablePaths: ['src'] });
  assert.equal(w.read('src/large.txt'), text);
  assert.match(seen[1].text, /refused$/m);
});
