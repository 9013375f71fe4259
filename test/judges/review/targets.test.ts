import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { IS_WINDOWS } from '../../support/machine.ts';
import { codesOf, kindOf } from '../../support/results.ts';
import { ask } from '../../support/tasks.ts';
import { createWorld } from '../../support/world.ts';

const finding = (severity, file, line) => ({ severity, title: 'Bug', file, line, detail: 'Why.' });
const verdict = (...findings) => ({ say: JSON.stringify({ summary: 'Summary.', findings }) });

async function reviewer(t, options) {
  const w = await createWorld(t, options);
  const b = await w.bridge();
  const review = (args, script = [verdict()]) => ask(w, b, script, 'review_with_codex', args);
  return { w, review, prompt: () => w.codexModel.requests.at(-1).userTexts.at(-1) };
}

test('each target of a review', { skip: IS_WINDOWS }, async (t) => {
  const files = {
    'a.txt': 'one\ntwo\n',
    'lib/b.txt': 'bee\n',
    '.gitignore': '.env\n',
    '.gitattributes': '*.txt diff=x filter=x\n',
  };
  const { w, review, prompt } = await reviewer(t, { files });

  await t.test('nothing to review, and a wrong target, call no model', async () => {
    utimesSync(w.path('a.txt'), 1, 1);
    for (const args of [{}, { base: 'main' }]) {
      const { status, answer, taskId } = await review(args);
      assert.deepEqual(
        [status, answer.startsWith('Nothing to review'), taskId],
        ['completed', true, undefined],
      );
    }
    const wrong = [
      [{ base: 'main', commit: 'HEAD' }, /one target, not "base" and "commit"/],
      [{ base: 'nope' }, /no commit or branch "nope"/],
      [{ commit: '--output=out.txt' }, /no commit or branch "--output=out.txt"/],
      [{ paths: ['*.txt'] }, /\*\.txt does not exist/],
      [{ paths: ['../home'] }, /outside/],
    ];
    for (const [args, message] of wrong)
      assert.match((await review(args)).failure.message, message);
    assert.deepEqual(w.codexModel.requests, []);
  });

  w.git('checkout', '--quiet', '-b', 'topic');
  w.write('short-lived.txt', 'committed\nline\n');
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Add');
  w.git('checkout', '--quiet', 'main');
  w.write('lib/b.txt', 'only on main\n');
  w.git('commit', '--quiet', '--all', '--message', 'Move on');
  w.git('checkout', '--quiet', 'topic');
  w.write('a.txt', 'one\nchanged\n');
  w.write('lib/新 file.txt', 'untracked\n');
  w.write('.env', 'ignored\n');

  await t.test("gathering a diff runs no program of the repository's config", async () => {
    const keys = ['diff.x.textconv', 'diff.external', 'filter.x.clean'];
    for (const key of keys) w.git('config', key, 'touch ran; cat');
    // A preview, since in a turn Codex runs a "git status" of its own, and with it the filter.
    assert.deepEqual(
      [(await review({ preview: true })).status, w.exists('ran')],
      ['preview', false],
    );
    for (const key of keys) w.git('config', '--unset', key);
  });

  await t.test('uncommitted work: read-only, with findings sorted and located', async () => {
    const index = w.read('.git/index', 'hex');
    const findings = [
      finding('low', 'a.txt', 2),
      finding('critical', 'a.txt', 3),
      finding('high', 'nope.txt', 1),
      finding('medium', null, null),
    ];
    const result = await review({ focus: 'races', effort: 'xhigh' }, [
      { shell: 'echo x > no.txt' },
      verdict(...findings),
    ]);
    assert.deepEqual(
      result.findings.map(({ severity, located }) => `${severity} ${located}`),
      ['critical false', 'high false', 'medium false', 'low true'],
    );
    assert.deepEqual(
      [result.answer, result.changedFiles, result.warnings],
      ['Summary.', [], undefined],
    );
    assert.match(prompt(), /Focus on: races.*-two\n\+changed\n.*lib\/新 file\.txt ===\nuntracked/s);
    assert.doesNotMatch(prompt(), /ignored|short-lived/);
    assert.equal(w.codexModel.requests.at(-1).body.reasoning.effort, 'xhigh');
    assert.deepEqual([w.exists('no.txt'), w.read('.git/index', 'hex')], [false, index]);
  });

  await t.test('a base: all since the branch left it', async () => {
    await review({ base: 'main' });
    assert.match(prompt(), /\+changed.*\+committed.*untracked/s);
    assert.doesNotMatch(prompt(), /only on main/);
  });

  await t.test('a commit: findings are located in it, not on disk', async () => {
    rmSync(w.path('short-lived.txt'));
    const { findings } = await review({ commit: 'HEAD' }, [
      verdict(finding('low', 'short-lived.txt', 2)),
    ]);
    assert.equal(findings[0].located, true);
    assert.deepEqual(
      [/\+committed/.test(prompt()), /\+changed|untracked/.test(prompt())],
      [true, false],
    );
  });

  await t.test('paths: whole, and each once', async () => {
    await review({ paths: ['a.txt', 'lib', 'lib/b.txt'] });
    assert.deepEqual(
      prompt()
        .match(/(?<==== whole file: ).*(?= ===)/g)
        .sort(),
      ['a.txt', 'lib/b.txt', 'lib/新 file.txt'],
    );
    assert.match(prompt(), /a\.txt ===\none\nchanged\n/);
  });

  await t.test('a folder: only what lies in it, named from there', async () => {
    await review({ cwd: 'lib' });
    assert.deepEqual(
      [prompt().includes('file: 新 file.txt'), prompt().includes('a.txt')],
      [true, false],
    );
  });
});

test('outside git the old Codex reviews a plan, and prose for an answer is a failure that keeps it', async (t) => {
  const { review, prompt } = await reviewer(t, { git: false, codex: 'old' });
  assert.match((await review({})).next, /"paths" or "text"/);
  const result = await review({ text: 'Step 1: drop the table.' }, [{ say: 'Looks fine.' }]);
  assert.match(prompt(), /Review this plan.*Step 1: drop the table\./s);
  assert.deepEqual(
    [kindOf(result), result.answer, result.findings],
    ['agent_error', 'Looks fine.', undefined],
  );
});

test('a 5 MB diff and 400 new files stay under the input cap, and what is left out is named', async (t) => {
  const { w, review, prompt } = await reviewer(t, { files: { 'big.txt': '', 'small.txt': '' } });
  w.write('big.txt', `${'x'.repeat(49)}\n`.repeat(100_000));
  w.write('small.txt', 'the real change\n');
  w.write('blob.bin', Buffer.of(0, 1, 2));
  w.git('init', '--quiet', 'inner');
  const names = Array.from({ length: 400 }, (_, index) => `new/${index}.txt`);
  for (const name of names) w.write(name, 'text\n'.repeat(800));
  const result = await review({});
  assert.deepEqual([result.status, codesOf(result)], ['completed', ['review_partial']]);
  const text = prompt();
  assert.ok(text.length < 1_048_576 && text.includes('+the real change'));
  const quoted = text.match(/(?<==== new file: ).*(?= ===)/g);
  const named = /Read those that matter: (.*)/.exec(text)[1].split(', ');
  assert.deepEqual([...quoted, ...named].sort(), ['big.txt', 'blob.bin', 'inner', ...names].sort());
  assert.match(
    result.warnings[0].message,
    new RegExp(`\\(${named.length}\\): big.txt, blob.bin, inner, new/`),
  );
});
