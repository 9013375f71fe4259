import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Masker } from '../../plugins/codex-capability-bridge/src/base/masker.ts';
import { secretValuesIn } from '../../plugins/codex-capability-bridge/src/base/secret-values.ts';

const maskedBy = (file, text, isCode) => new Masker(false, secretValuesIn(file, isCode)).text(text);

test('the secrets of a file are masked wherever they turn up', () => {
  const cases = [
    ['MYSQL_PWD=marmalade # the old one\r\n', 'marmalade'],
    ['export STRIPE_KEY = "made-up-value"', 'made-up-value'],
    ['CACHE=redis://:w1ntermute@localhost:6379', 'w1ntermute'],
    ['UNKNOWN=550e8400-e29b-41d4-a716-446655440000', '550e8400-e29b-41d4-a716-446655440000'],
    ['{"db":{"host":"localhost","password":"open sesame"}}', 'open sesame'],
    ['production:\n  secret_key_base: swordfish\n', 'swordfish'],
    ['machine example.test login me password swordfish', 'swordfish'],
    ['DB_PASS_RO=marmalade99', 'marmalade99'],
    ['API_KEY_WEATHER=plum-otter-kettle-9', 'plum-otter-kettle-9'],
    ['localhost:5432:app:me:swordfish\n', 'swordfish'],
    ['swordfish\n', 'swordfish'],
    ['CERT_KEY="first-line\\nsecond-line"', 'first-line\nsecond-line'],
    ['DB_PASS=p@ss/w"rd', encodeURIComponent('p@ss/w"rd')],
  ];
  for (const [file, value] of cases)
    assert.equal(maskedBy(file, `It is ${value}.`), 'It is [REDACTED].', file);
});

test('a short secret is masked only after its name', () => {
  assert.equal(
    maskedBy('CARD_PIN=4711', 'CARD_PIN=4711, in room 4711'),
    'CARD_PIN=[REDACTED], in room 4711',
  );
});

test('plain values stay', () => {
  const file = `DEBUG=true
AUTH_HOST=localhost
PORT=3000
TOKEN_TTL=86400000
MODEL=gpt-4o-mini
API_URL=https://api.example.com/v2/users
DB_NAME=my_app_development
DB_PASSWORD=postgres
API_KEY=
SORT_KEY=created_at
AUTH=keycloak
PASSWORD_POLICY=moderate
KEY_PATH=./config/keys/ServerCertificate.crt
TZ=Europe/Berlin`;
  assert.deepEqual(secretValuesIn(file), []);
});

test('in a denied source file, an expression is no secret', () => {
  const code =
    'const token = currentToken;\nconst NAME_TOKEN = "identifier";\nconst API_KEY = "made-up-value";';
  assert.deepEqual([...new Set(secretValuesIn(code, true))], ['made-up-value']);
});
