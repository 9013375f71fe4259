import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inProcess, say } from '../../support/in-process.ts';

const SECRET = `sk-${'a1B2'.repeat(9)}`;
const HEADER = '-----BEGIN PRIVATE KEY-----';
const FOOTER = '-----END PRIVATE KEY-----';

/** What the warning counts. */
const countsIn = ({ warnings = [] }) =>
  warnings
    .filter(({ code }) => code === 'masked')
    .map(({ message }) => /: (.*?)\. /.exec(message)[1]);

test('code stays intact, and a warning counts each mask', async (t) => {
  const checks = { leak: [process.execPath, '-p', `"[REDACTED] sk-" + "${SECRET.slice(3)}"`] };
  const { w, call, delegate, inputs, turns } = await inProcess(t, { config: { checks } });
  const review = (detail) => {
    const findings = [{ severity: 'low', title: 'A fault', detail }];
    turns.push([say(JSON.stringify({ summary: 'One.', findings }))]);
    return call('review_with_codex', { text: `Log in with ${SECRET}.` });
  };

  await t.test('in the answer and the output', async () => {
    const outputSchema = { type: 'object' };
    const code = await delegate([[say('{"token":"IDENT"}')]], { outputSchema });
    assert.deepEqual(code.output, { token: 'IDENT' });
    assert.equal(code.answer, '{"token":"IDENT"}');
    assert.deepEqual(countsIn(code), []);

    const answer = JSON.stringify({
      token: SECRET,
      password: 'plain',
      note: 'a [REDACTED] of its own',
    });
    const leak = await delegate([[say(answer)]], { outputSchema });
    assert.doesNotMatch(JSON.stringify(leak), /a1B2|plain/);
    assert.deepEqual(countsIn(leak), ['2 in "answer", 2 in "output"']);
    assert.deepEqual(
      countsIn(await call('get_bridge_task', { taskId: leak.taskId })),
      countsIn(leak),
    );
  });

  await t.test('but not one that only the commentary had', async () => {
    assert.deepEqual(countsIn(await delegate([[say(SECRET, 'commentary'), say('done')]])), []);
  });

  await t.test('in findings, and in the material', async () => {
    const code = await review('login(password=entered)');
    assert.equal(code.findings[0].detail, 'login(password=entered)');
    assert.deepEqual(countsIn(code), []);
    assert.match(inputs.at(-1).task, /sk-\[REDACTED\]/);
    assert.deepEqual(countsIn(await review(`It holds ${SECRET}`)), ['1 in "findings"']);
  });

  await t.test("in a check's output", async () => {
    const result = await delegate([], { checkIds: ['leak'] });
    assert.match(result.checks[0].output, /sk-\[REDACTED\]/);
    assert.deepEqual(countsIn(result), ['1 in "checks"']);
  });

  await t.test('in a diff, where no mask crosses a file', async () => {
    const files = {
      'a.txt': HEADER,
      'b.txt': `between ${'a1B2'.repeat(16)}`,
      'c.txt': FOOTER,
      'd.txt': SECRET,
    };
    const write = () => {
      for (const [name, text] of Object.entries(files)) w.write(name, `${text}\n`);
    };
    const { taskId } = await delegate([write], { writablePaths: ['.'] });
    for (const _ of ['made', 'stored']) {
      const page = await call('get_bridge_task', { taskId, detail: 'diff' });
      const added = page.diff.match(/^\+(?!\+\+ ).*/gm).map((line) => line.slice(1));
      assert.deepEqual(added, Object.values({ ...files, 'd.txt': 'sk-[REDACTED]' }));
      assert.deepEqual(countsIn(page), ['1 in "diff"']);
    }
  });
});
