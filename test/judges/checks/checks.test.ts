import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../../support/binaries.ts';
import { open } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { changesOf, codesOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';

const files = {
  'package.json': '{"scripts":{"test":"node --test test/"}}',
  '.npmrc': 'update-notifier=false\n',
  'src/value': '1',
  'test/value.test.js': `require('node:test')('serves the value', async (t) => {
    const value = require('node:child_process').execSync('cat src/value');
    const server = require('node:http').createServer((_, response) => response.end(value));
    await new Promise((done) => server.listen(0, '127.0.0.1', done));
    t.after(() => server.close().closeAllConnections());
    const served = await (await fetch('http://127.0.0.1:' + server.address().port)).text();
    require('node:assert').equal(served, '3', 'served ' + served + ', not 3');
  });`,
};

/** A server outside the sandbox, and a check that passes if it reaches that directly or through the sandbox's proxy. */
async function outsideServer(t) {
  const server = createServer((_, response) => response.end(String(++server.hits)));
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  t.after(() => server.close().closeAllConnections());
  const script = `const url = 'http://127.0.0.1:${server.address().port}/';
    const viaProxy = () => { const { hostname, port } = new URL(process.env.HTTP_PROXY);
      require('node:http').get({ hostname, port, path: url, headers: { host: new URL(url).host } }, (r) => process.exit(r.statusCode === 200 ? 0 : 1)); };
    fetch(url).then(() => process.exit(0), (error) => { console.log(error.cause.code); viaProxy(); });`;
  return Object.assign(server, { hits: 0, check: ['node', '-e', script] });
}

for (const codex of CODEX_VERSIONS) {
  test(
    `npm test really runs in the sandbox of the ${codex} Codex, and its failure goes back for repair`,
    POSIX,
    async (t) => {
      const { w, delegate } = await open(t, { codex, files });
      const expected = { ...treeOf(w.project), 'src/value': '644 3' };
      const steps = ['printf 2 > src/value', { say: 'All tests pass.' }, 'printf 3 > src/value'];
      const contract = {
        writablePaths: ['.'],
        checks: [['npm', 'test']],
        repairRounds: 2,
        acceptanceCriteria: ['It reads well.'],
      };
      const result = await delegate(steps, contract);
      assert.deepEqual(
        [result.status, result.checks.map(({ passed }) => passed), codesOf(result)],
        ['completed', [true], []],
        JSON.stringify(result),
      );
      const sent = w.codexModel.requests.at(-1).userTexts.join('\n');
      assert.match(sent, /It reads well\.[\s\S]*served 2, not 3/);
      assert.doesNotMatch(JSON.stringify(result), /reads well/);
      assert.deepEqual([w.codexModel.requests.length, treeOf(w.project)], [4, expected]);
    },
  );

  test(`on the ${codex} Codex, only "network" lets a task or a check out`, POSIX, async (t) => {
    const { w, delegate } = await open(t, {
      codex,
      files,
      config: { policy: { allowNetwork: true } },
    });
    const server = await outsideServer(t);
    w.write('reach.js', server.check[2]);
    const contract = { writablePaths: ['src'], checks: [server.check] };
    assert.deepEqual(
      [(await delegate('node reach.js', contract)).failure.kind, server.hits],
      ['check_failed', 0],
    );
    assert.deepEqual(
      [(await delegate('node reach.js', { ...contract, network: true })).status, server.hits],
      ['completed', 2],
    );
  });
}

test('a failed check fails the task, and says why', POSIX, async (t) => {
  const config = { checks: { named: ['printf', '%s', '$HOME; *'] }, checkTimeoutMs: 3000 };
  const { w, delegate } = await openInProcess(t, { files, config });
  const checks = [
    ['mkdir', 'coverage'],
    ['sh', '-c', 'echo x > test/log'],
    ['./src/not-made'],
    ['sleep', '600'],
  ];
  const result = await delegate(
    { say: 'All checks pass.' },
    { writablePaths: ['src'], checks, checkIds: ['named'] },
  );
  assert.deepEqual(
    [result.failure.kind, result.checks.map(({ exitCode }) => exitCode === 0)],
    ['check_failed', [false, false, false, false, true]],
  );
  assert.match(result.next, /Add "coverage\/", "test\/" to writablePaths/);
  assert.match(result.checks[2].output, /was not found/);
  assert.match(result.checks[3].output, /stopped after 3 s/);
  assert.deepEqual([result.checks[4].output, changesOf(result)], ['$HOME; *', []]);
  assert.deepEqual(
    w.processes().filter(({ command }) => command.includes('sleep 600')),
    [],
  );

  assert.match(
    (await delegate([], { checkIds: ['other'] })).failure.message,
    /The named checks are: named/,
  );
});

test(
  "where a loopback would open the user's allowed hosts, checks get none, and the code is not blamed",
  POSIX,
  async (t) => {
    const codexHome = {
      features: { network_proxy: '{ enabled = false, domains = { "127.0.0.1" = "allow" } }' },
    };
    const { w, delegate } = await open(t, { files, codexHome });
    const server = await outsideServer(t);
    const result = await delegate('printf 3 > src/value', {
      writablePaths: ['src'],
      checks: [['node', '--test', 'test/'], server.check],
    });
    assert.match(result.failure.message, /may be the sandbox and not the code/);
    assert.deepEqual(
      [server.hits, w.codexModel.requests.length, codesOf(result)],
      [0, 2, ['checks_no_loopback']],
    );
  },
);

test(
  "with no sandbox, inline checks are refused and the user's own run with a warning",
  POSIX,
  async (t) => {
    const { w, delegate } = await open(t, {
      files,
      config: { unsandboxed: true, checks: { unit: ['cat', 'src/value'] } },
    });
    assert.deepEqual(
      [(await delegate([], { checks: [['true']] })).failure.kind, w.codexModel.requests],
      ['policy_denied', []],
    );
    const result = await delegate([], { checkIds: ['unit'] });
    assert.deepEqual(
      [result.checks[0].output, codesOf(result)],
      ['1', ['unsandboxed', 'checks_unsandboxed']],
    );
  },
);

test('with no Codex, a task for Claude can have named checks only', POSIX, async (t) => {
  const config = { agents: ['claude'], checks: { unit: ['cat', 'src/value'] } };
  const { w, b } = await open(t, { codex: false, files, config });
  const inline = await b.call('delegate_to_claude', { task: 'Look.', checks: [['true']] });
  assert.deepEqual([inline.failure.kind, w.claudeModel.requests], ['policy_denied', []]);
  const named = await b.call('delegate_to_claude', { task: 'Look.', checkIds: ['unit'] });
  assert.deepEqual(
    [named.checks[0].output, codesOf(named)],
    ['1', ['no_shell', 'checks_unsandboxed']],
  );
});

test('with no Codex, a named check is not let near a denied file unasked', POSIX, async (t) => {
  const config = { agents: ['claude'], checks: { unit: ['cat', 'notes.txt'] } };
  const settings = JSON.stringify({ permissions: { deny: ['Read(notes.txt)'] } });
  const denying = { ...files, '.claude/settings.json': settings };
  const { w, b } = await open(t, { codex: false, files: denying, config });
  w.write('notes.txt', 'private words\n');
  const result = await b.call('delegate_to_claude', { task: 'Look.', checkIds: ['unit'] });
  assert.equal(result.failure?.kind, 'policy_denied');
  assert.match(result.failure.message, /checks could read what Read\(notes\.txt\) denies/);
  assert.deepEqual(w.claudeModel.requests, []);
});
