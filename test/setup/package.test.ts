import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { IS_WINDOWS } from '../support/machine.ts';
import {
  addDesktop,
  assertClaudeDrawsCat,
  CAN_DRAW,
  commitAll,
  freshClone,
  npm,
  pluginInstalls,
  readJson,
  registrations,
  succeeds,
  userWorld,
} from './support.ts';

async function pack(w) {
  const clone = freshClone(w);
  const [packed] = JSON.parse(
    await succeeds(npm(w, ['pack', '--json', '--pack-destination', w.root], { cwd: clone })),
  );
  rmSync(clone, { recursive: true });
  return { ...packed, path: join(w.root, packed.filename) };
}

async function assertInstalledCommandWorks(w, ...source) {
  const prefix = join(w.home, 'npm 全局');
  await succeeds(npm(w, ['install', '--global', '--prefix', prefix, ...source]));
  const command = join(prefix, 'bin', 'codex-bridge');
  await succeeds(w.run(command, ['setup']));
  assert.match(await succeeds(w.run(command, ['doctor'])), /Setup in Claude Code/);
  await assertClaudeDrawsCat(w);
}

/** Serves the repositories in the world's root over git's HTTP protocol. Claude Code takes no file: URL. */
async function serveGit(t, w) {
  const server = createServer(async (request, response) => {
    const [PATH_INFO, QUERY_STRING] = request.url.split('?');
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const git = spawn('git', ['http-backend'], {
      env: { ...w.env, ...cgi, GIT_PROJECT_ROOT: w.root, GIT_HTTP_EXPORT_ALL: '1' },
    });
    request.pipe(git.stdin.on('error', () => {}));
    const output = await buffer(git.stdout);
    const split = output.indexOf('\r\n\r\n');
    response.setHeader(
      'content-type',
      /content-type: (.*)/i.exec(output.subarray(0, split))?.[1] ?? 'text/plain',
    );
    response.end(output.subarray(split + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('the tarball is small, has no dependencies, and its command runs setup, doctor and the cat request', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const { path, size, files } = await pack(w);
  assert.ok(size < 500_000, `${size} bytes`);
  assert.deepEqual(
    files.filter((file) => /\.ts$|node_modules/.test(file.path)),
    [],
  );
  assert.ok(files.some((file) => file.path.endsWith('skills/use-codex/SKILL.md')));
  assert.ok(files.some((file) => file.path.endsWith('hooks/hooks.json')));
  // npm is offline here, so a dependency would fail the install.
  await assertInstalledCommandWorks(w, path);
});

test('so does an install from a git URL', { skip: IS_WINDOWS }, async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const repository = freshClone(w, join(w.root, 'repository'));
  commitAll(w, repository);
  await assertInstalledCommandWorks(w, '--install-links', `git+${pathToFileURL(repository)}`);
});

test('run through npx, setup registers a copy that outlives the cache', async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const desktop = addDesktop(w);
  const cache = join(w.root, 'cache');
  const npx = ['exec', '--yes', '--cache', cache, '--package', (await pack(w)).path, '--'];
  assert.match(
    await succeeds(npm(w, [...npx, 'codex-bridge', 'install', '--allowed-roots', '.'])),
    /was copied to/,
  );
  for (const file of [
    desktop,
    join(w.codexHome, 'config.toml'),
    join(w.home, '.claude/settings.json'),
  ]) {
    assert.match(w.read(file), /\.codex-bridge[\\/]+app/);
    assert.doesNotMatch(w.read(file), /_npx/);
  }
  rmSync(cache, { recursive: true });
  assert.ok(w.exists(join(w.bridgeHome, 'app/plugins/codex-capability-bridge/hooks/hooks.json')));
  assert.deepEqual(
    Object.values(await registrations(w)).map(({ status }) => status),
    ['ok', 'ok', 'ok'],
  );
  await assertClaudeDrawsCat(w);
});

test('a git marketplace works with no build, and setup upgrades it', async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const repository = freshClone(w, join(w.root, 'bridge.git'));
  commitAll(w, repository);
  const url = `${await serveGit(t, w)}/bridge.git`;
  const setup = ['setup', '--scope', 'project', '--marketplace', url];
  assert.doesNotMatch(await succeeds(w.cli(setup)), /absolute path/);
  assert.equal(
    readJson(w.path('.claude/settings.json')).extraKnownMarketplaces['codex-bridge'].source.url,
    url,
  );

  const plugin = join(repository, 'plugins/codex-capability-bridge');
  const { version } = readJson(join(plugin, '.claude-plugin/plugin.json'));
  for (const path of [join(plugin, '.claude-plugin/plugin.json'), join(plugin, 'server.mjs')]) {
    w.write(path, w.read(path).replaceAll(`"${version}"`, '"99.0.0"'));
  }
  commitAll(w, repository);
  assert.match(await succeeds(w.cli(setup)), /Handshake: version 99\.0\.0/);
  assert.deepEqual(
    (await pluginInstalls(w)).map((install) => install.version),
    ['99.0.0'],
  );
  rmSync(repository, { recursive: true });
  await assertClaudeDrawsCat(w);
});
