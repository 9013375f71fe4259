// Made-up secrets are planted, and every way to a model or into the bridge's home is taken.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeBridge, NEEDS_SHELL } from '../../agents/claude/helpers.ts';
import { codexWorld } from '../../agents/codex/helpers.ts';
import { PLUGIN_DIR } from '../../support/binaries.ts';
import { assertCompleted, warningOf } from '../../support/results.ts';
import { DONE, denyAsUser, filesHolding } from './helpers.ts';

/** Of no shape that a pattern knows. */
const ENV = {
  STRIPE_KEY: 'live_9fQ2xLm7Tz41',
  MYSQL_PWD: 'marmalade',
  RAILS_MASTER_KEY: '5c1e0f9a77b34d2e8a6b90c4d1e2f3a4',
  SENTRY_DSN: 'https://8d2b7c6e5f4a39d1@errors.example/7',
  HOOK_URL: 'https://hooks.example/T0/B0/Xk29fLq0ZpW83mNv',
  SMTP_LOGIN: 'Tr0ub4dor&3',
  SIGNING_SALT: 'two "quoted" words',
};
const PLAIN = 'DEBUG=true\nDB_HOST=localhost\nREGION=eu-west-1\nDB_PASSWORD=postgres\n';
const ENV_FILE = `\uFEFF${Object.entries(ENV)
  .map(([name, value]) => `export ${name}='${value}'\r\n`)
  .join('')}${PLAIN}`;
const KEY_LINE = 'MIIEvQIBADANBgkq7kiG9w0BAQEFAASC8KcwggSjAgEAAoIBAQ3madeUp';
const KEY = `-----BEGIN PRIVATE KEY-----\n${KEY_LINE}\n-----END PRIVATE KEY-----\n`;
/** These are in files that the user denies. */
const DENIED = {
  ignored: 'Vb83kQp1Zr55a',
  untracked: 'Hn40sLw9Cd27b',
  edited: 'Jm16tYe8Rf93c',
  home: 'Qa72uXo3Gk58d',
};

const anyOf = (values) => new RegExp(values.join('|'));
const DENIED_FILE = anyOf([
  `api: ${DENIED.ignored}`,
  `api: ${DENIED.edited}`,
  `"login":"${DENIED.untracked}`,
  DENIED.home,
]);
const ANY_SECRET = anyOf([
  ...Object.values(DENIED),
  ...['9fQ2xLm7Tz41', 'marmalade', ENV.RAILS_MASTER_KEY, '8d2b7c6e5f4a39d1', 'Xk29fLq0ZpW83mNv'],
  ...['Tr0ub4dor', 'two .{0,9}quoted', KEY_LINE],
]);
const FINE = {
  summary: 'Fine.',
  findings: [{ severity: 'low', title: 'T', detail: 'D', file: '.env', line: 2 }],
};
const VERDICT = { say: JSON.stringify(FINE) };
const CODE = `const token = match.group(0);\nconst MAX_TOKEN = 20_000;\nconst BAD_TOKEN = /^Unexpected/;\nlogin({ password: form.password, host: 'localhost' });\n`;

test('no planted secret reaches a model or a stored file', NEEDS_SHELL, async (t) => {
  const files = {
    '.gitignore': '.env\nvault/a.yml\n',
    'src/a.js': `// ${DENIED.ignored}\n`,
    'vault/c.yml': 'none\n',
  };
  const { w, bridge } = await codexWorld(t, { files, config: { reviewGate: 'high' } });
  const claude = await claudeBridge(w);
  denyAsUser(w, 'Read(vault/**)', 'Read(~/.vault-pass)');
  w.write('.env', ENV_FILE);
  w.write('vault/a.yml', `api: ${DENIED.ignored}\n`);
  w.write('vault/b.json', JSON.stringify({ db: { login: DENIED.untracked } }));
  w.write('vault/c.yml', `api: ${DENIED.edited}\n`);
  w.write(join(w.home, '.vault-pass'), `${DENIED.home}\n`);

  const results = [];
  const copies = [];
  /** Each request is also a moment at which the task's live files are there. */
  const play = (steps) =>
    w.codexModel.setScript((_request, index) => {
      copies.push(...filesHolding(w.bridgeHome, DENIED_FILE));
      return steps[index] ?? DONE;
    });
  const call = async (tool, args, ...steps) => {
    play(steps);
    results.push(await bridge.call(tool, args));
    return results.at(-1);
  };
  const lastSent = () => JSON.stringify(w.codexModel.requests.at(-1).body);
  const edit = { shell: 'cat vault/*; echo "// more" >> src/a.js' };

  await t.test(
    'tasks, checks and repairs, in place, in a copy, isolated and in a race',
    async () => {
      const checks = [['sh', '-c', 'cut -d= -f2 .env; cat vault/* 2>/dev/null; mkdir made; false']];
      const task = { task: 'go', writablePaths: ['src'], checks, repairRounds: 1 };
      for (const isolate of [false, true]) {
        const { taskId } = await call('delegate_to_codex', { ...task, isolate }, edit);
        assert.match(lastSent(), /These checks failed.*localhost/);
        await call('review_with_codex', { taskId }, VERDICT);
        await call('get_bridge_task', { taskId, detail: 'diff' });
        await call('settle_bridge_task', { taskId, action: isolate ? 'discard' : 'undo' });
      }
      const race = await call('race_bridge_task', { ...task, repairRounds: 0 });
      assert.equal(race.attempts.length, 2);
      await call('settle_bridge_task', { taskId: race.taskId, action: 'discard' });
    },
  );

  await t.test('reviews name a file of secrets, and mask all else', async () => {
    w.write('deploy/.env.production', ENV_FILE);
    w.write('deploy/server', KEY);
    w.write('src/a.js', `${CODE}connect('${ENV.MYSQL_PWD}', '${DENIED.ignored}');\n`);
    const review = assertCompleted(await call('review_with_codex', {}, VERDICT));
    assert.match(warningOf(review, 'review_withheld'), /vault/);
    assert.match(lastSent(), /hold secrets.*deploy\/\.env\.production/);
    for (const line of CODE.trim().split('\n')) assert.ok(lastSent().includes(line), line);
    await call('review_with_codex', { paths: ['.env', 'deploy', 'src', 'vault'] }, VERDICT);
    await call('review_with_codex', { text: `Use ${ENV.STRIPE_KEY}.` }, VERDICT);
    results.push(
      await claude.ask([{ call: 'StructuredOutput', input: FINE }], {}, 'review_with_claude'),
    );
    w.git('add', 'src', 'deploy');
    w.git('commit', '--quiet', '--message', `Set ${ENV.SMTP_LOGIN}`);
    assertCompleted(await call('review_with_codex', { commit: 'HEAD' }, VERDICT));
  });

  await t.test('a conversation, and the gate', async () => {
    const shell = `cut -d= -f2 .env; grep -rh : va*; cat ~/.va*; echo "// ${DENIED.untracked}" >> src/a.js`;
    const input = { task: 'Go on.', conversation: true };
    w.claudeModel.setScript([
      { call: 'Read', input: { file_path: w.path('.env') } },
      { call: 'Bash', input: { command: `sh ${w.write(join(w.root, 'look.sh'), shell)}` } },
      { call: 'delegate_to_codex', input },
    ]);
    const earlier = w.claudeModel.requests.length;
    const asked = w.codexModel.requests.length;
    w.codexModel.setScript(() => VERDICT);
    await w.claude(
      [
        '--plugin-dir',
        PLUGIN_DIR,
        '--allowedTools',
        'Bash,mcp__plugin_codex-capability-bridge_codex',
      ],
      'go',
    );
    // The host read them by itself.
    assert.match(JSON.stringify(w.claudeModel.requests.splice(earlier)), new RegExp(DENIED.home));
    const [conversation, gate] = w.codexModel.requests
      .slice(asked)
      .map(({ body }) => JSON.stringify(body));
    assert.match(conversation, /STRIPE_KEY.*DEBUG=true.*localhost.*eu-west-1/);
    assert.match(gate, /material.*\+\/\/ \[REDACTED\]/);
    w.git('checkout', 'src');
  });

  // The bytes that undo needs are kept as they are. So is a committed file. Of a denied file there are none.
  const stored = filesHolding(w.bridgeHome, ANY_SECRET).filter(
    (file) => !/\/(blobs|gate|saved)\/|\/tree\/src\/a\.js/.test(file),
  );
  assert.deepEqual(stored, []);

  await t.test('a task that adds to .env', async () => {
    const task = { task: 'go', writablePaths: ['.'] };
    const { taskId } = await call('delegate_to_codex', task, { shell: 'echo PORT=80 >> .env' });
    const { diff } = await call('get_bridge_task', { taskId, detail: 'diff' });
    assert.match(diff, /\+PORT=80/);
    assertCompleted(await call('review_with_codex', { taskId }, VERDICT));
    assert.doesNotMatch(lastSent(), /PORT=80/);
  });

  const requests = [...w.codexModel.requests, ...w.claudeModel.requests].map(({ body }) => body);
  assert.equal(ANY_SECRET.exec(JSON.stringify([requests, results]))?.[0], undefined);
  assert.deepEqual(copies, []);
});
