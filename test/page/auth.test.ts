// Who gets in, and for how long the port is open.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { PLUGIN } from '../kinds/cat-request.ts';
import { PLUGIN_DIR, SERVER } from '../support/binaries.ts';
import { needsOnLinux } from '../support/needs.ts';
import { until } from '../support/wait.ts';
import { createBareWorld, createWorld } from '../support/world.ts';
import { linkOf, openBrowser, openPage } from './browser.ts';

const serversIn = (w) => w.processes().filter(({ command }) => command.includes('internal-page'));
const waiting = (waits) => ({ CODEX_BRIDGE_WAITS: JSON.stringify(waits) });

/** Speaks to the server of `link` as its page does, but for `headers`. */
function clientOf(link) {
  const { origin, hash } = new URL(link);
  async function send(path, token, body = {}, headers = {}, method = 'POST') {
    const all = { origin, authorization: token && `Bearer ${token}`, ...headers };
    const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value));
    const sent = request(origin + path, { method, headers: given, agent: false });
    sent.end(method === 'POST' ? JSON.stringify(body) : undefined);
    const [response] = await once(sent, 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const ticket = hash.split('=')[1];
  const redeem = async () => JSON.parse((await send('/api/open', ticket)).body);
  return { send, ticket, redeem };
}

/** The files of the world, and its processes' arguments and variables, that hold `token`. */
function placesOf(w, token) {
  const files = readdirSync(w.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const ofProcesses = w
    .processes()
    .flatMap(({ pid }) => [`/proc/${pid}/cmdline`, `/proc/${pid}/environ`]);
  const forms = [Buffer.from(token), Buffer.from(token, 'utf16le')];
  return [...files, ...ofProcesses].filter((file) => {
    const bytes = statSync(file, { throwIfNoEntry: false }) ? readFileSync(file) : Buffer.of();
    return forms.some((form) => bytes.includes(form));
  });
}

/** Stands in for the desktop's opener, and notes its argument. */
function addOpener(w, exitCode = 0) {
  const noted = join(w.root, 'opened');
  const script = `#!/bin/sh\nprintf %s "$1" > '${noted}'\nexit ${exitCode}\n`;
  w.write(join(w.bin, 'xdg-open'), script, { mode: 0o755 });
  return () => w.read(noted);
}

test('no secret, another Origin or another Host gets nothing', needsOnLinux(), async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: 'Of another project.' }] });
  w.write(join(w.root, 'other', 'a.txt'), 'a');
  const other = await w.cli(['run', 'Go', '--json'], { cwd: join(w.root, 'other') });
  const env = { CODEX_BRIDGE_AUDIT_LOG: join(w.root, 'audit.jsonl') };
  const link = await linkOf(w, { env });
  const { send, ticket, redeem } = clientOf(link);
  const { port } = new URL(link);
  assert.deepEqual(placesOf(w, ticket), []);
  const listening = readFileSync('/proc/net/tcp', 'utf8') + readFileSync('/proc/net/tcp6', 'utf8');
  const hexPort = Number(port).toString(16).toUpperCase().padStart(4, '0');
  const addresses = listening.match(new RegExp(`\\w+(?=:${hexPort} 0+:0000 0A)`, 'g'));
  assert.deepEqual(addresses, ['0100007F']);

  const strangers = [
    { origin: 'http://example.invalid' },
    { origin: `http://127.0.0.1:${Number(port) + 1}` },
    { origin: 'null' },
    { origin: undefined },
    { host: `example.invalid:${port}` },
    { host: `localhost:${port}`, origin: `http://localhost:${port}` },
  ];
  const assertRefused = ({ status, body }, expected) =>
    assert.deepEqual({ status, body }, { status: expected, body: '' });
  for (const headers of strangers) assertRefused(await send('/api/open', ticket, {}, headers), 403);
  const { secret } = await redeem();
  assert.deepEqual(await redeem(), { refusal: 'used' });
  for (const name of ['call', 'forecast', 'list', 'news', 'picture']) {
    const path = `/api/${name}`;
    for (const token of [undefined, ticket, '0'.repeat(64)])
      assertRefused(await send(path, token), 401);
    for (const headers of strangers) assertRefused(await send(path, secret, {}, headers), 403);
    assertRefused(await send(path, secret, {}, {}, 'GET'), 404);
    assertRefused(await send(path, secret, 'no object'), 400);
  }
  for (const name of ['open', 'close']) assertRefused(await send(`/api/${name}`), 401);
  assertRefused(await send('/', undefined, {}, { host: 'example.invalid' }, 'GET'), 403);
  const shell = await send('/', undefined, {}, {}, 'GET');
  assert.match(shell.headers['content-security-policy'], /^default-src 'none'; script-src 'self';/);

  const call = (tool, args) => send('/api/call', secret, { tool, args });
  assertRefused(await call('delegate_to_codex', { task: 'Go' }), 400);
  const { taskId } = JSON.parse(other.stdout);
  const { outcome } = JSON.parse((await call('get_bridge_task', { taskId })).body);
  assert.equal(outcome.failure.kind, 'policy_denied');
  const diff = JSON.parse((await call('get_bridge_task', { taskId, detail: 'diff' })).body);
  assert.deepEqual(Object.keys(diff), ['outcome']);
  assert.equal((await send('/api/forecast', secret, { taskId, action: 'undo' })).body, '{}');
  assertRefused(await send('/api/picture', secret, { taskId, index: 0 }), 404);
  const listing = JSON.parse((await send('/api/list', secret, { isFresh: true })).body);
  assert.deepEqual(listing.outcome.tasks, []);
  w.write(join(w.bridgeHome, 'config.json'), '{"unknown":1}');
  const afterwards = JSON.parse((await send('/api/list', secret, { isFresh: false })).body);
  assert.match(afterwards.outcome.failure.message, /Unknown key/);
  assert.deepEqual(placesOf(w, secret), []);
});

test('the secret lasts through a reload, on no disk', needsOnLinux('chromium'), async (t) => {
  const w = await createBareWorld(t);
  const { context, page, url, origin, visit, sees } = await openPage(w);
  const sent = page.waitForRequest('**/api/news');
  await page.evaluate(() => navigator.serviceWorker.ready);
  await visit('pictures');
  await page.reload();
  await sees('No pictures in this project yet');
  const secret = (await sent).headers().authorization.split(' ')[1];
  assert.match(secret, /^\w{64}$/);
  const second = await context.newPage();
  await second.goto(`${origin}/#/`);
  await second.getByText('No tasks in this project yet').waitFor();
  await second.evaluate(() => localStorage.setItem('control', 'a-stored-control'));
  assert.deepEqual(await context.cookies(), []);
  await context.close();
  assert.notDeepEqual(placesOf(w, 'a-stored-control'), []);
  assert.deepEqual(placesOf(w, secret), []);

  const stranger = await openBrowser(w, { folder: 'second-browser' });
  await stranger.page.goto(`${origin}/#/`);
  await stranger.page.getByText('This tab needs a new link').waitFor();
  const late = await stranger.context.newPage();
  await late.goto(url);
  await late.getByText('This link has been used').waitFor();
  await late.getByText(/server\.mjs'? ui/).waitFor();
  await late.getByRole('button', { name: 'Close that page' }).click();
  await until(() => serversIn(w).length === 0);

  await late.goto(await linkOf(w, { env: waiting({ pageLinkMs: 1 }) }));
  await late.getByText('This link has expired').waitFor();
  await stranger.context.close();
});

test('the server ends by itself, but not under a page', needsOnLinux('chromium'), async (t) => {
  // On a busy machine, a browser takes seconds to make its first request.
  const IDLE_MS = 10_000;
  const w = await createBareWorld(t, { env: waiting({ pageIdleMs: IDLE_MS }) });
  const { context, sees } = await openPage(w);
  await sees('No tasks');
  const [opened] = serversIn(w);
  const { send } = clientOf(await linkOf(w));
  // Knocking does not keep the one that was never opened.
  const knock = () => send('/api/list').catch(() => {});
  await until(async () => !(await knock()) && serversIn(w).length === 1);
  await sleep(IDLE_MS / 2);
  assert.deepEqual(serversIn(w), [opened]);
  await context.close();
  await until(() => serversIn(w).length === 0);
});

test('a delegated task cannot open the page', needsOnLinux(), async (t) => {
  const shell = `node '${SERVER}' ui --no-open; echo "exit $?"`;
  const w = await createWorld(t, {
    codexScript: [{ shell, args: { yield_time_ms: 20_000 } }, { say: 'Done.' }],
    config: { policy: { allowNetwork: true } },
  });
  await w.cli(['run', 'Go', '--write', '.', '--network']);
  const [output] = w.codexModel.requests.at(-1).toolOutputs;
  assert.match(output, /cannot be opened from inside a delegated task.*exit 3/s);
  assert.deepEqual(serversIn(w), []);
});

test(
  'the slash command opens the page, and no transcript has the link',
  needsOnLinux(),
  async (t) => {
    const w = await createWorld(t, { claudeScript: ['It is open.'] });
    const opened = addOpener(w);
    const { result } = await w.claude(['--plugin-dir', PLUGIN_DIR], `/${PLUGIN}:ui`);
    assert.equal(result.result, 'It is open.');
    assert.match(w.claudeModel.requests[0].text, /The page is opening in your browser/);
    const { ticket, redeem } = clientOf(opened());
    assert.deepEqual(placesOf(w, ticket), [join(w.root, 'opened')]);
    assert.ok((await redeem()).secret);
  },
);

test('with no browser, a link goes only to whoever asks for it', needsOnLinux(), async (t) => {
  const w = await createBareWorld(t);
  addOpener(w, 3);
  const { code, stdout, stderr } = await w.cli(['ui']);
  assert.deepEqual({ code, stdout }, { code: 2, stdout: '' });
  assert.match(stderr, /No browser could be started.*ui --no-open/s);
  await until(() => serversIn(w).length === 0);
  const asked = await w.cli(['ui', '--no-open']);
  assert.ok((await clientOf(asked.stdout.trim()).redeem()).secret);
});
