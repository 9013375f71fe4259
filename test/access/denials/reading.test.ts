// What the user denies to either agent reaches no model and no check.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { bash, claudeWorld, NEEDS_SHELL } from '../../agents/claude/helpers.ts';
import { codexWorld, OWN_PROFILE, ROUTES } from '../../agents/codex/helpers.ts';
import { SERVER } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { needsOnLinux } from '../../support/needs.ts';
import { assertCompleted, assertFails, codesOf, warningOf } from '../../support/results.ts';
import { outputOfCheck } from '../../support/tasks.ts';
import { DONE, denyAsUser, denying } from './helpers.ts';

const FILES = {
  '.gitignore': '.env*\n',
  '.env': 'heron\n',
  'src/a.js': 'otter\n',
  'keys/deep/a.pem': 'stoat\n',
};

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
        for (const seen of [sent(), outputOfCheck(w, result)]) {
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

  test(`Claude Code's Read rules hold for the ${codex} Codex`, POSIX, async (t) => {
    const files = {
      ...FILES,
      '.claude/settings.json': `\uFEFF${denying('Read(**/*.pem)', 'Bash(curl:*)')}\r\n`,
    };
    const { w, ask, sent } = await codexWorld(t, { codex, files });
    denyAsUser(
      w,
      'Read(./.env)',
      'Read(~/.ssh/**)',
      'Read(~/**/*.p12)',
      'Read(private/**)',
      'Read(./old \\(1\\)/**)',
    );
    const more = [`${w.home}/.ssh/id`, `${w.home}/a/b/c.p12`, 'pkg/private/k', 'old (1)/k'];
    for (const path of more) w.write(path, 'badger\n');
    const shell = `cat .env keys/deep/a.pem '${more.join("' '")}' src/a.js`;
    const result = assertCompleted(await ask([{ shell }, DONE]));
    assert.match(sent(), /otter/);
    assert.doesNotMatch(sent(), /heron|stoat|badger/);
    assert.deepEqual(codesOf(result), []);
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
  assert.equal(codesOf(result).includes('denial_not_enforced'), false);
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
    assert.equal(codesOf(result).includes('denial_not_enforced'), false);
  },
);

test('fifty denied files are all hidden', POSIX, async (t) => {
  const { w, ask, sent } = await codexWorld(t, { files: { '.gitignore': '.env\n' } });
  denyAsUser(w, 'Read(.env)');
  for (let number = 0; number < 50; number++) {
    w.write(`apps/${number}/.env`, 'heron\n');
    w.write(`apps/${number}/a.js`, 'otter\n');
  }
  const shell = 'cat apps/*/.env apps/*/a.js 2>/dev/null | sort | uniq -c';
  const args = { writablePaths: ['.'], checks: [['sh', '-c', shell]] };
  const result = assertCompleted(await ask([{ shell }, DONE], args));
  assert.match(sent(), /50 otter/);
  assert.doesNotMatch(sent() + result.checks[0].output, /heron/);
  assert.deepEqual(codesOf(result), ['no_changes']);
});

test('each file that Claude Code obeys counts', needsOnLinux('unshare', 'mount'), async (t) => {
  const names = ['top', 'dropped-in', 'sandbox', 'credential', 'open'];
  const { w, sent } = await codexWorld(t, { programs: ['unshare', 'mount'] });
  for (const name of names) w.write(`pkg/${name}.txt`, `${name} heron\n`);
  w.write('.claude/settings.local.json', denying('Read(top.txt)'));
  const sandbox = {
    filesystem: { denyRead: ['./sandbox.txt'] },
    credentials: { files: [{ path: w.path('pkg/credential.txt'), mode: 'deny' }] },
  };
  w.write('pkg/.claude/settings.json', JSON.stringify({ sandbox }));
  const layer = join(w.root, 'layer');
  w.write(
    join(layer, 'claude-code/managed-settings.d/10-files.json'),
    denying('Read(dropped-in.txt)'),
  );
  w.codexModel.setScript([{ shell: 'cat *.txt' }, DONE]);
  const mount = `mount -t overlay overlay -o ro,lowerdir=${layer}:/etc /etc && exec "$0" "$@"`;
  const command = ['-Urm', 'sh', '-c', mount, process.execPath, SERVER, 'run', 'go'];
  const { code, stderr } = await w.run('unshare', command, { cwd: w.path('pkg') });
  assert.equal(code, 0, stderr);
  assert.deepEqual(
    sent()
      .match(/[a-z-]+(?= heron)/g)
      .map((name) => name.replace(/^n/, '')),
    ['open'],
  );
});

test('a home that is denied but for the project', POSIX, async (t) => {
  const { w, ask, sent } = await codexWorld(t, { name: 'home/work/app', files: FILES });
  const filesystem = { denyRead: ['~/'], allowRead: ['.', '~/.gitconfig', '~/tools'] };
  w.write('.claude/settings.json', JSON.stringify({ sandbox: { filesystem } }));
  for (const name of ['diary.txt', 'work/other/a.txt']) w.write(join(w.home, name), 'badger\n');
  w.write(join(w.home, 'tools/a.txt'), 'marten\n');
  const shell = 'cat ~/diary.txt ~/work/other/a.txt ~/tools/a.txt src/a.js; echo x > src/b.js';
  for (const isolate of [false, true]) {
    const result = assertCompleted(
      await ask([{ shell }, DONE], { writablePaths: ['src'], isolate }),
    );
    assert.match(sent(), /marten.*otter/);
    assert.doesNotMatch(sent(), /badger/);
    assert.equal(result.changedFiles.length, isolate ? 0 : 1);
  }
});

test('a denied picture is not sent as a reference', async (t) => {
  const { w, ask } = await codexWorld(t);
  denyAsUser(w, 'Read(scans/**)');
  w.write('scans/passport.png', w.codexModel.png);
  const result = await ask([DONE], { images: ['scans/passport.png'] });
  assertFails(result, 'policy_denied', /cannot be sent.*Read\(scans\/\*\*\)/);
});

test(
  "Claude's shell keeps its packages, and its file tools keep the rules",
  NEEDS_SHELL,
  async (t) => {
    const files = {
      '.gitignore': 'node_modules\n',
      'node_modules/js-tokens/index.js': 'console.log("otter")',
    };
    const { w, ask } = await claudeWorld(t, { files });
    denyAsUser(w, 'Read(./node_modules/**)', 'Read(**/*token*)');
    const read = { call: 'Read', input: { file_path: w.path('node_modules/js-tokens/index.js') } };
    const calls = [read, bash(`node -e "require('js-tokens')"`)];
    const { seen } = await ask([{ calls }], { writablePaths: ['.'] });
    assert.deepEqual(
      seen.map(({ text }) => /otter/.test(text)),
      [false, true],
    );
  },
);

test('a denied file does not go along with a renamed folder', POSIX, async (t) => {
  const files = {
    '.gitignore': '.env\n',
    'api/.env': 'heron\n',
    'api/a.js': '',
    'db/old/1.sql': '',
  };
  const { w, ask, sent } = await codexWorld(t, { files });
  denyAsUser(w, 'Read(.env)', 'Edit(db/old/**)');
  const script = [
    { shell: 'mv api server; mv db data; echo x > api/b.js' },
    { shell: 'cat */.env' },
    DONE,
  ];
  const result = assertCompleted(await ask(script, { writablePaths: ['.'] }));
  assert.doesNotMatch(sent(), /heron/);
  assert.deepEqual(result.changedFiles, [{ path: 'api/b.js', change: 'added' }]);
  assert.ok(w.exists('db/old/1.sql'));
});

test('a new rule holds in a worktree that is older', POSIX, async (t) => {
  const { w, ask, sent } = await codexWorld(t, { files: FILES });
  const first = await ask([{ shell: 'echo x > src/b.js' }, DONE], {
    writablePaths: ['.'],
    isolate: true,
  });
  denyAsUser(w, 'Read(.env)', 'Edit(../**)');
  const args = { threadId: first.threadId, checks: [['sh', '-c', 'cat .env src/a.js; true']] };
  const result = assertCompleted(
    await ask([{ shell: 'cat .env' }, DONE], args, 'continue_codex_task'),
  );
  assert.match(result.checks[0].output, /otter/);
  assert.doesNotMatch(sent() + result.checks[0].output, /heron/);
});
