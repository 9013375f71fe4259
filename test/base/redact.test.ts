import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { test } from 'node:test';
import { redact, redactDeep } from '../../plugins/codex-capability-bridge/src/base/redact.ts';
import { createRandom } from '../support/random.ts';

const BODY = 'a1B2'.repeat(9);

test('each kind of secret gets its mask, and the text around it stays', () => {
  for (const [text, expected] of [
    [`sent Bearer ${BODY} twice`, 'sent Bearer [REDACTED] twice'],
    ['Authorization: Bearer abc', 'Authorization: Bearer [REDACTED]'],
    ['{"authorization":"Basic dTpw"}', '{"authorization":"Basic [REDACTED]"}'],
    [`key sk-ant-api03-${BODY}.`, 'key sk-[REDACTED].'],
    [`ghp_${BODY} github_pat_${BODY}`, 'gh_[REDACTED] github_pat_[REDACTED]'],
    [`OPENAI_API_KEY=sk-${BODY}`, 'OPENAI_API_KEY=sk-[REDACTED]'],
    ['export DB_PASSWORD=plain; run', 'export DB_PASSWORD=[REDACTED]; run'],
    ['MY_SECRET=a,b;c&d next', 'MY_SECRET=[REDACTED] next'],
    ['PASSWORD=Xk(p9[z', 'PASSWORD=[REDACTED]'],
    ['PASSWORD=$ecret(1)', 'PASSWORD=[REDACTED]'],
    ['/cb?access_token=abc&page=2', '/cb?access_token=[REDACTED]&page=2'],
    ['{"password": "a\\"b c", "n": 1}', '{"password": "[REDACTED]", "n": 1}'],
    ['"{\\"token\\":\\"ab1\\",\\"n\\":1}"', '"{\\"token\\":\\"[REDACTED]\\",\\"n\\":1}"'],
    ['secret := "abc"', 'secret := "[REDACTED]"'],
    ["'password' => 'abc',", "'password' => '[REDACTED]',"],
    ['api_key: str = "abc"', 'api_key: str = "[REDACTED]"'],
    ['env["TOKEN"] = `abc`', 'env["TOKEN"] = `[REDACTED]`'],
    ['login(password=hunter2)', 'login(password=[REDACTED])'],
    ['login(token=qWxZkLmPvTbNrYc, n=1)', 'login(token=[REDACTED], n=1)'],
    ['connect("host=db password=plain")', 'connect("host=db password=[REDACTED]")'],
    ['f(x): user=me, password=plain, n=1', 'f(x): user=me, password=[REDACTED], n=1'],
    ['spring.datasource.password=plain', 'spring.datasource.password=[REDACTED]'],
    [
      '{"access_token":"plain","TOKEN":"plain"}',
      '{"access_token":"[REDACTED]","TOKEN":"[REDACTED]"}',
    ],
    ['{"token":"qWxZkLmPvTbNrYc"}', '{"token":"[REDACTED]"}'],
    [
      `@@ -9 +9 @@\n ${BODY}\n+${BODY}\n ab==\n -----END PRIVATE KEY-----`,
      '@@ -9 +9 @@\n[PRIVATE_KEY_REDACTED]\n -----END PRIVATE KEY-----',
    ],
    ["User(password=b'plain')", "User(password=b'[REDACTED]')"],
    ['password: hunter2', 'password: [REDACTED]'],
    ['password="cut short\nnext', 'password="[REDACTED]\nnext'],
    ['bad token: password="abc"', 'bad token: password="[REDACTED]"'],
    [`TOKEN="${BODY.repeat(500)}" x`, 'TOKEN="[REDACTED]" x'],
    [
      'redis://:pw@host/0 https://me:pw@host',
      'redis://:[REDACTED]@host/0 https://me:[REDACTED]@host',
    ],
  ]) {
    assert.equal(redact(text), expected);
  }
});

test('a private key is masked whole or cut short: plain, in a diff, quoted, or in JSON', () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const plain = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const encrypted = privateKey.export({
    type: 'pkcs1',
    format: 'pem',
    cipher: 'aes-128-cbc',
    passphrase: 'x',
  });
  const marked = (mark) => (pem) => pem.replace(/^/gm, mark);
  for (const pem of [plain, encrypted, plain.slice(0, 400), encrypted.slice(0, 400)]) {
    for (const form of [...['', '+', '-', '> ', '    '].map(marked), JSON.stringify]) {
      const masked = redact(`before\n${form(pem)}\nand the text after it`);
      assert.match(masked, /^before\n.*\[PRIVATE_KEY_REDACTED\].*and the text after it$/s);
      assert.doesNotMatch(masked, /[A-Za-z0-9+/]{16}/);
    }
  }
});

test('ordinary code and prose stay as they are', () => {
  for (const text of [
    'The bearer of this token may pass. Use Bearer authentication.',
    'const token = await next(); if (token === other || secret == null) return tokens.map(token => token.id);',
    'interface Login { password: string; apiKey?: string; secret: Uint8Array; TOKEN: string }',
    'Client(api_key=api_key, token=None, password=read_password(), secret=parts[1])',
    'const API_KEY = process.env.API_KEY; SECRET = os.environ["SECRET"]',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: text from a shell script and a workflow
    'TOKEN=$GITHUB_TOKEN SECRET="${SECRET}" PASSWORD=$(cat file) API_KEY=<your-key> token: ${{ secrets.T }}',
    'Token::new(1); let token = Token::Eof; this.token = token; <Form token={token} />',
    "SyntaxError: Unexpected token: '}' at src/token.ts:120:14",
    'input("Password: ") or print("token: " + name); password = ""',
    'max_tokens=100000 inputTokens: 123456 task-management-and-planning-board',
    'https://example.invalid:8080/a@b commit 3f786850e387550fdab836ed7e6dc881de23001b me@example.invalid',
    'login(password=entered) or login(user(1), db_password=form.newPassword, n=1).then(go)',
    '+    login(\n+        password=entered\n+    )\n@@ -9 +9 @@\n+        secret=given,\n+    self.token=given',
    'const headers = { API_KEY: key, SECRET: mine }',
    '[{"token":"IDENT"},{"token":"while"},{"nextToken":"LEFT_PAREN"}]',
    "const BEGIN = '-----BEGIN PRIVATE KEY-----';\nstrip(pem);\nconst END = '-----END PRIVATE KEY-----';",
    "['-----BEGIN PRIVATE KEY-----', encodedPrivateKeyBody]",
    'login(password=entered or None, secret=f"{given}"); log("token=%s", token)',
    'Enter your password:\nthen press 1234567',
  ]) {
    assert.equal(redact(text), text);
  }
});

test('e-mail addresses are masked on request', () => {
  assert.equal(
    redact('to a.b+c@mail.example.invalid, pkg@1.2.3', true),
    'to [EMAIL_REDACTED], pkg@1.2.3',
  );
});

test('redactDeep masks at any depth and by key, but not under kept keys', () => {
  const value = {
    list: [{ text: `sk-${BODY}`, apiKey: 'abc', count: 1 }, null],
    path: `sk-${BODY}`,
  };
  assert.deepEqual(redactDeep(value, false, new Set(['path'])), {
    list: [{ text: 'sk-[REDACTED]', apiKey: '[REDACTED]', count: 1 }, null],
    path: `sk-${BODY}`,
  });
  assert.equal(value.list[0].apiKey, 'abc');
});

test('property: no planted secret survives, the words between do, and a second pass changes nothing', () => {
  const forms = [
    (body) => `Bearer ${body}`,
    (body) => `sk-proj-${body}`,
    (body) => `ghs_${body}`,
    (body) => `github_pat_${body}`,
    (body) => `npm_${body}`,
    (body) => `eyJhbGciOiJub25lIn0.eyJ${body}.${body}`,
    (body) => `SERVICE_TOKEN=${body}`,
    (body) => `client_secret: ${body}`,
    (body) => `"apiKey": "${body}"`,
    (body) => `password = '${body} ${body}'`,
    (body) => `postgres://app:${body}@db/main`,
    (body) => `-----BEGIN EC PRIVATE KEY-----\n${body}\n-----END EC PRIVATE KEY-----`,
  ];
  for (let seed = 0; seed < 500; seed++) {
    const random = createRandom(seed);
    const bodies = Array.from({ length: random.int(1, 6) }, () => `${random.string(35)}7`);
    const gap = () => random.pick([' ', '\n', '\r\n', ', ', '; ', ' 猫 ']);
    const plain = bodies
      .map((body, index) => `${random.pick(forms)(body)}${gap()}word${index}${gap()}`)
      .join('');
    const masked = redact(random.chance() ? plain : JSON.stringify(plain));
    const context = `seed ${seed}: ${masked}`;
    bodies.forEach((body, index) => {
      assert.ok(!masked.includes(body.slice(0, 8)) && !masked.includes(body.slice(-8)), context);
      assert.ok(masked.includes(`word${index}`), context);
    });
    assert.equal(redact(masked), masked, context);
  }
});

test('Hostile text takes linear time', () => {
  const begin = '-----BEGIN PRIVATE KEY-----';
  const units = [
    ...[
      'a',
      ' ',
      '-',
      '\\',
      'a.',
      'a@',
      'a@a.',
      'sk-',
      'ghp_',
      'eyJ',
      'eyJ-',
      '\\neyJ',
      'Bearer ',
      '://a:',
      `${'A'.repeat(16)}\n`,
    ],
    ...[
      'token',
      'token:',
      'token=(',
      ',token=a',
      '(token=a, ',
      '--- a\n',
      '-----END PRIVATE KEY-----',
      'token="',
      'token: a ',
      'token="${',
      begin,
      begin + 'a '.repeat(9000),
    ],
  ];
  const prefixes = ['token="', 'TOKEN=', 'Bearer ', 'sk-', 'eyJ', begin];
  const cases = [
    ...units.map((unit) => ['', unit]),
    ...prefixes.flatMap((prefix) =>
      ['a', ',', `${'A'.repeat(16)}\n`].map((unit) => [prefix, unit]),
    ),
  ];
  // Processor time, so that a busy machine does not count.
  const cpuMs = (prefix, unit, size) => {
    const text = prefix + unit.repeat(size / unit.length);
    const before = process.cpuUsage();
    redact(text, true);
    return process.cpuUsage(before).user / 1000;
  };
  for (const [prefix, unit] of cases) {
    const [small, large] = [100_000, 1_000_000].map((size) => cpuMs(prefix, unit, size));
    // Ten times the text would take a hundred times as long in a quadratic pass.
    assert.ok(
      large < 30 * small + 100 && large < 2000,
      `${prefix}${unit.slice(0, 40)}: ${small} ms, then ${large} ms`,
    );
  }
});
