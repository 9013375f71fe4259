import assert from 'node:assert/strict';
import { test } from 'node:test';
import { IS_WINDOWS } from '../support/machine.ts';
import { hangAfter } from '../support/tasks.ts';
import { createWorld } from '../support/world.ts';

const json = async (w, ...args) => JSON.parse((await w.cli([...args, '--json'])).stdout);

test('help and version need nothing, and wrong input exits with 2 and names the fault', async (t) => {
  const w = await createWorld(t, { codex: false });
  for (const args of [['--help'], ['run', '-h']])
    assert.match((await w.cli(args)).stdout, /codex-bridge run TASK/);
  for (const args of [['--version'], ['tasks', '--version']])
    assert.match((await w.cli(args)).stdout, /^\d+\.\d+\.\d+\n$/);
  w.write('utf16.md', Buffer.from('\ufeffA plan', 'utf16le'));
  w.write('comma.json', '{\n  "task": "Go",\n}');
  const wrong = [
    [['rnu'], /no command "rnu"/],
    [['run'], /There is no task/],
    [['run', 'Go', '--efort', 'max'], /--efort/],
    [['run', 'Go', '--timeout', 'soon'], /must be a number.*"soon"/],
    [['run', 'Go', '--check', 'npm test && ls'], /shell syntax "&&"/],
    [['steer', 'add', 'more', 'tests'], /Put the message in quotes/],
    [['steer', 'ffffffffffff'], /There is no message/],
    [['diff'], /This project has no tasks/],
    [['undo'], /Give one task id\. With no terminal, .* whether to undo/],
    [['run', 'Go', '--output', 'a.png'], /--output needs --capability/],
    [['run', '--contract', 'comma.json'], /comma\.json is not valid JSON at line 3/],
    [['review', '--plan', 'nope.md'], /nope\.md is missing/],
    [['review', '--plan', '.'], /is a folder/],
    [['review', '--plan', 'utf16.md'], /utf16\.md is not UTF-8/],
    [['cancel', 'ffffffffffff'], /no task ffffffffffff.*"codex-bridge tasks"/s],
  ];
  for (const [args, message] of wrong) {
    const { code, stdout, stderr } = await w.cli(args);
    assert.deepEqual([code, stdout], [2, ''], stderr);
    assert.match(stderr, message);
  }
  assert.equal((await json(w, 'run', '--nope')).failure.kind, 'invalid_request');
  assert.deepEqual(
    [(await w.cli(['run', 'Go', '--network'])).code, (await w.cli(['run', 'Go'])).code],
    [3, 4],
  );
});

test('tasks from the command line', { skip: IS_WINDOWS }, async (t) => {
  const w = await createWorld(t);
  const run = (script, args, options) => {
    w.codexModel.setScript(script);
    return w.cli(args, options);
  };
  const prompt = () => w.codexModel.requests.at(-1).userTexts.at(-1);

  await t.test(
    'a whole answer goes to stdout and the verdict to stderr, and "-" reads stdin',
    async () => {
      const answer = 'long '.repeat(30_000).trim();
      const { code, stdout, stderr } = await run([{ say: answer }], ['run', '-'], {
        input: '你好\n--json\n',
      });
      assert.deepEqual(
        [code, stdout === `${answer}\n`, prompt().endsWith('\n你好\n--json\n')],
        [0, true, true],
      );
      assert.match(stderr, /^completed: task \w{12}, thread [\w-]+, gpt-5\.5, [\d.]+ s\n$/);
    },
  );

  await t.test(
    'a contract with a BOM and CRLF is read, flags win over it, and a long diff comes whole',
    async () => {
      w.write(
        '../contract.json',
        '\ufeff{\r\n"task": "Count",\r\n"writablePaths": ["."],\r\n"model": "a"\r\n}\r\n',
      );
      const script = [{ shell: 'seq 9000 > n.txt' }, { say: 'done' }];
      const { stdout, stderr } = await run(script, [
        'run',
        '--contract',
        '../contract.json',
        '--model',
        'gpt-5.5',
      ]);
      assert.deepEqual(
        [stdout, w.codexModel.requests.at(-1).body.model],
        ['done\n\nChanged files:\n  added    n.txt\n', 'gpt-5.5'],
      );
      const [taskId] = /(?<=task )\w+/.exec(stderr);
      const diff = (await w.cli(['show', taskId, '--diff'])).stdout;
      assert.equal(diff.slice(diff.indexOf('+1\n')), w.read('n.txt').replace(/^(?=\d)/gm, '+'));
      assert.match(
        (await w.cli(['tasks'])).stdout,
        new RegExp(`^${taskId}  completed .* codex   Count\n.*你好`),
      );
    },
  );

  await t.test('a review prints its findings', async () => {
    const findings = [
      { severity: 'high', title: 'No backup', file: 'db.sql', line: 4, detail: 'Data is lost.' },
    ];
    w.write('../plan.md', '\ufeffDrop the table.');
    const { code, stdout } = await run(
      [{ say: JSON.stringify({ summary: 'Risky.', findings }) }],
      ['review', '--plan', '../plan.md'],
    );
    assert.deepEqual(
      [code, stdout],
      [
        0,
        'Risky.\n\nFindings:\n  [high] No backup (db.sql:4), which does not exist\n    Data is lost.\n',
      ],
    );
    assert.match(prompt(), />\nDrop the table\.\n</);
  });

  await t.test('the exit code tells failures apart', async () => {
    assert.equal((await run([{ status: 400 }], ['run', 'Go'])).code, 1);
    assert.equal(
      (
        await run(
          [{ status: 429, body: { error: { type: 'usage_limit_reached' } } }],
          ['run', 'Go'],
        )
      ).code,
      5,
    );
    const late = await run([{ hang: true }], ['run', 'Go', '--timeout', '0.05']);
    assert.deepEqual([late.code, /more time with --timeout/.test(late.stderr)], [124, true]);
  });

  await t.test(
    'a background task outlives the command, and is shown and cancelled by id',
    async () => {
      const hanging = hangAfter(w);
      const { taskId } = await json(w, 'run', 'Go', '--background');
      await hanging;
      const shown = await w.cli(['show', taskId, '--wait', '0.3']);
      assert.match(
        shown.stderr,
        new RegExp(
          `^running: .*Last activity: Codex is thinking.*"codex-bridge cancel ${taskId}"`,
          's',
        ),
      );
      const codes = [
        shown.code,
        (await w.cli(['cancel', taskId])).code,
        (await w.cli(['show', taskId])).code,
      ];
      assert.deepEqual(codes, [0, 0, 130]);
    },
  );

  await t.test('search finds a skill', async () => {
    assert.match(
      (await w.cli(['search', 'create', 'a', 'skill'])).stdout,
      /^skill-creator\n {2}\S/,
    );
  });
});
