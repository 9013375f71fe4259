// What the user denies to either agent reaches no model and no check.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Denials, denyRule } from '../../plugins/codex-capability-bridge/src/workspace/denials.ts';
import { bash, claudeWorld, NEEDS_SHELL } from '../claude/helpers.ts';
import { POSIX } from '../contracts/helpers.ts';
import { assertCompleted, assertFails, warningCodes } from '../main-job/support.ts';
import { codexWorld, OWN_PROFILE, ROUTES, warningOf } from './helpers.ts';

const FILES = {
  '.gitignore': '.env*\n',
  '.env': 'heron\n',
  'src/a.js': 'otter\n',
  'keys/deep/a.pem': 'stoat\n',
};
const DONE = { say: 'done' };
const denying = (...deny) => JSON.stringify({ permissions: { deny } });

for (const [codex] of ROUTES) {
  test(`the ${codex} Codex keeps the denials of the user's own profile`, POSIX, async (t) => {
    const toml = `${OWN_PROFILE}\n"keys" = "deny"\n"not-there" = "deny"`;
    const { w, ask, sent } = await codexWorld(t, {
      codex,
      name: 'app [v2]',
      files: FILES,
      codexHome: { toml },
    });
    const read = `cat .env keys/deep/a.pem '${w.path('.env')}' '${w.path('keys/deep/a.pem')}' src/a.js`;
    const places = {
      'read-only': {},
      'in place': { writablePaths: ['.'] },
      isolated: { writablePaths: ['src'], isolate: true },
    };
    for (const [place, args] of Object.entries(places)) {
      await t.test(`${place}, in the turn and in a check`, async () => {
        const checks = [['sh', '-c', `${read}; true`]];
        const result = assertCompleted(await ask([{ shell: read }, DONE], { ...args, checks }));
        for (const seen of [sent(), result.checks[0].output]) {
          assert.match(seen, /otter/);
          assert.doesNotMatch(seen, /heron|stoat/);
        }
        assert.deepEqual([result.changedFiles, w.exists('.mcp.json')], [[], false]);
      });
    }

    await t.test('a review withholds them, and a grant of one is refused', async () => {
      w.write('keys/deep/a.pem', 'stoat 2\n');
      w.write('keys/a "clé".pem', 'stoat 3\n');
      w.write('src/a.js', 'otter 2\n');
      w.git('add', '--all');
      const verdict = [{ say: '{"summary":"fine","findings":[]}' }];
      for (const target of [{}, { paths: ['.env', 'keys', 'src'] }]) {
        const review = assertCompleted(await ask(verdict, target, 'review_with_codex'));
        assert.match(sent(), /otter 2/);
        assert.doesNotMatch(sent(), /heron|stoat/);
        assert.match(warningOf(review, 'review_withheld'), /keys\/a "clé".pem/);
      }
      assertFails(
        await ask([], { writablePaths: ['keys/deep'] }),
        'policy_denied',
        /Codex's settings deny keys/,
      );
    });
  });

  test(`Claude Code's Read rules hold for the ${codex} Codex, or are named`, POSIX, async (t) => {
    const files = {
      ...FILES,
      '.claude/settings.json': `\uFEFF${denying('Read(**/*.pem)', 'Bash(curl:*)')}\r\n`,
    };
    const { w, ask, sent } = await codexWorld(t, { codex, files });
    w.write(
      join(w.home, '.claude/settings.json'),
      denying('Read(./.env)', 'Read(~/.ssh/**)', 'Read(~/**/*.p12)'),
    );
    w.write(join(w.home, '.ssh/id'), 'badger\n');
    const result = assertCompleted(
      await ask([{ shell: `cat .env keys/deep/a.pem ${w.home}/.ssh/id src/a.js` }, DONE]),
    );
    assert.match(sent(), /otter/);
    assert.doesNotMatch(sent(), /heron|badger/);
    const warned = result.warnings.map(({ message }) => message).join('\n');
    assert.match(warned, /Read\(~\/\*\*\/\*\.p12\)/);
    // On Linux, the old Codex can hide only one file.
    const isExposed = codex === 'old' && process.platform === 'linux';
    assert.deepEqual([/stoat/.test(sent()), /a\.pem/.test(warned)], [isExposed, isExposed]);
  });
}

test("Claude keeps Codex's denials, and the project's own", NEEDS_SHELL, async (t) => {
  const files = {
    ...FILES,
    'read.sh': 'cat .env keys/deep/a.pem src/a.js',
    '.claude/settings.local.json': denying('Read(/keys/**)'),
  };
  const { w, ask } = await claudeWorld(t, {
    files,
    codexHome: { toml: OWN_PROFILE },
  });
  const reads = ['.env', 'keys/deep/a.pem', 'src/a.js'].map((path) => ({
    call: 'Read',
    input: { file_path: w.path(path) },
  }));
  const grep = { call: 'Grep', input: { pattern: 'stoat|otter', output_mode: 'content' } };
  const result = await ask([{ calls: [...reads, grep, bash('sh read.sh')] }], {
    writablePaths: ['.'],
  });
  const seen = result.seen.map(({ text }) => text);
  assert.equal(seen.filter((text) => /otter/.test(text)).length, 3, seen.join('\n'));
  assert.doesNotMatch(seen.join('\n'), /heron|stoat/);
  assert.equal(warningCodes(result).includes('denial_not_enforced'), false);
});

test('a pattern denies what a .gitignore would ignore', POSIX, () => {
  const isDenied = (pattern, path) =>
    !!new Denials([denyRule('claude', pattern, '/no [such]', pattern)], '/no [such]').ruleFor(
      `/no [such]/${path}`,
    );
  const cases = [
    ['**/.env.*', 'a/b/.env.local', true],
    ['**/.env.*', '.env', false],
    ['*.pem', 'a/b.pem', false],
    ['secret?/**', 'secrets/a/b', true],
    ['id_[re]*', 'id_rsa', true],
    ['id_[!re]*', 'id_rsa', false],
    ['a+(b)*', 'a+(b)猫', true],
    ['a.b*', 'axb', false],
  ];
  for (const [pattern, path, expected] of cases)
    assert.equal(isDenied(pattern, path), expected, `${pattern} ${path}`);
});

test(
  'a moved file stays denied, a read-only folder stays so, and packages stay usable',
  POSIX,
  async (t) => {
    const files = {
      ...FILES,
      '.gitignore': 'node_modules\n',
      'vendor/v.js': 'v\n',
      'node_modules/m/index.js': '',
      '.claude/settings.json': denying('Read(./node_modules/**)'),
    };
    const toml = `${OWN_PROFILE}\n"**/*.pem" = "deny"\n"vendor" = "read"`;
    const { w, bridge, ask, sent } = await codexWorld(t, { files, codexHome: { toml } });
    const script = [
      { shell: 'mv keys moved; echo x > vendor/v.js' },
      { shell: 'cat moved/deep/a.pem' },
      DONE,
    ];
    const checks = [['sh', '-c', 'cat moved/deep/a.pem; node -e "require(\'m\')"']];
    const result = assertCompleted(await ask(script, { writablePaths: ['.'], checks }));
    const { diff } = await bridge.call('get_bridge_task', {
      taskId: result.taskId,
      detail: 'diff',
    });
    assert.match(diff, /Not shown.*moved\/deep\/a\.pem/);
    assert.doesNotMatch(sent() + result.checks[0].output + diff, /stoat/);
    assert.equal(w.read('vendor/v.js'), 'v\n');
    assert.match(warningOf(result, 'denial_not_enforced'), /node_modules/);
  },
);

test('settings whose denials cannot be read are named', async (t) => {
  const files = { '.claude/settings.json': '{"permissions":{"deny":["Read(.env)",]}}' };
  const { ask } = await codexWorld(t, {
    files,
    codexHome: { toml: OWN_PROFILE.replace('"mine"', '"Mine"') },
  });
  const { warnings } = await ask([DONE]);
  const messages = warnings.map(({ message }) => message).join('\n');
  assert.match(messages, /settings\.json is not valid JSON/);
  assert.match(messages, /names the profile "Mine"/);
});
