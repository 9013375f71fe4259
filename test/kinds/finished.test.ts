// Formats, several files from one picture, exports and variants, with the real Codex.
import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { PLUGIN_DIR } from '../support/binaries.ts';
import { POSIX } from '../support/machine.ts';
import { logo, photo, readPicture } from '../support/pictures.ts';
import { assertCompleted, assertFails, codesOf, pathsOf, warningOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { CAN_DRAW, SERVER_RULE } from './cat-request.ts';
import { returning, studio } from './support.ts';

const DRAW = [{ image: 'a logo' }, { say: 'Done.' }];
const ICONS = [
  { path: 'public/favicon.ico' },
  { path: 'public/icon-192.png', size: '192x192' },
  { path: 'public/icon-512.png', size: '512x512' },
];
const filesOf = ({ artifacts }) =>
  artifacts.map(({ path, mimeType, width }) => `${basename(path)} ${mimeType} ${width}`);
const previewsOf = ({ raw }) => raw.content.filter(({ type }) => type === 'image');

test('finished files', POSIX, async (t) => {
  const { w, bridge, draw } = await studio(t, 'new');
  const settle = (task, action) =>
    bridge.call('settle_bridge_task', { taskId: task.taskId, action });
  const exported = (image, ...outputs) => bridge.call('export_bridge_image', { image, outputs });

  await t.test('one picture becomes each file, is shown once, and is undone', async () => {
    const before = treeOf(w.project);
    const outputs = [...ICONS, { path: 'og.jpg' }];
    const task = assertCompleted(await draw(DRAW, { outputs }, returning(logo(1024, 1024))));
    assert.deepEqual(filesOf(task), [
      'favicon.ico image/x-icon 48',
      'icon-192.png image/png 192',
      'icon-512.png image/png 512',
      'og.jpg image/jpeg 1024',
    ]);
    assert.deepEqual(
      { previews: previewsOf(task).length, codes: codesOf(task) },
      { previews: 1, codes: [] },
    );
    const naming = task.artifacts.filter(({ originalSavedAt }) => originalSavedAt);
    assert.deepEqual(naming, [task.artifacts[0]]);
    await settle(task, 'undo');
    assert.deepEqual(treeOf(w.project), before);
  });

  await t.test('a format that nobody can write keeps its file', async () => {
    w.write('logo.svg', '<svg/>');
    const renames = { shell: 'cp other.png logo.svg' };
    const task = assertCompleted(
      await draw([DRAW[0], renames, DRAW[1]], { outputPath: 'logo.svg' }),
    );
    assert.equal(task.artifacts[0].path, w.path('logo.png'));
    assert.match(warningOf(task, 'extension_mismatch'), /^The picture is at .*logo\.png/);
    assert.equal(w.read('logo.svg'), '<svg/>');
    assert.match(w.codexModel.requests[0].userTexts.join(), /convert the picture/);

    const converts = { shell: `echo '<?xml version="1.0"?> <svg width="1"/>' > logo.svg` };
    const converted = await draw([DRAW[0], converts, DRAW[1]], { outputPath: 'logo.svg' });
    assert.deepEqual(filesOf(assertCompleted(converted)), ['logo.svg image/svg+xml undefined']);
    assert.match(w.read('logo.svg'), /width/);
  });

  await t.test('a follow-up keeps the size, and an export starts from the original', async () => {
    const original = photo(200, 200);
    const { threadId } = await draw(
      DRAW,
      { outputPath: 'a.png', imageSize: '16x16' },
      returning(original),
    );
    w.codexModel.setScript(DRAW);
    const next = await bridge.call('continue_codex_task', {
      threadId,
      task: 'Again.',
      outputPath: 'b.jpg',
    });
    assert.deepEqual(filesOf(assertCompleted(next)), ['b.jpg image/jpeg 16']);

    renameSync(w.path('a.png'), w.path('moved.png'));
    const asked = w.codexModel.requests.length;
    const whole = { path: 'other.png', size: '200x200' };
    const task = assertCompleted(await exported('moved.png', whole));
    assert.deepEqual(w.read('other.png', null), original);
    assert.equal(w.codexModel.requests.length, asked);
    await settle(task, 'undo');
    assert.equal(readPicture(w.read('other.png', null)).size, '3x3');
  });

  await t.test('what cannot be done is refused first', async () => {
    const asked = w.codexModel.requests.length;
    w.write('cut.png', photo(50, 50).subarray(0, 500));
    const refusals = [
      [await exported('other.png', { path: 'a.webp' }), /cannot write the format/],
      [await exported('other.png', { path: 'a.ico', size: '512x512' }), /at most 256/],
      [await exported('other.png', { path: 'x.png' }, { path: './X.png' }), /twice/],
      [await exported('cut.png', { path: 'x.png' }), /cut short/],
      [await bridge.call('delegate_to_codex', { task: 'Look.', images: ['cut.png'] }), /cut short/],
    ];
    for (const [result, message] of refusals) assertFails(result, 'invalid_request', message);
    assertFails(await exported('other.png', { path: '../x.png' }), 'policy_denied', /./);
    assertFails(await exported('other.png', { path: '.git/x.png' }), 'policy_denied', /./);
    assert.equal(w.codexModel.requests.length, asked);
  });

  await t.test('the terminal exports', async () => {
    const { code, stdout } = await w.cli(['export', 'other.png', 'f.ico', 'a=b.png=2x2']);
    assert.equal(code, 0);
    assert.match(stdout, /f\.ico \(48x48\).*a=b\.png \(2x2\)/s);
  });
});

for (const codex of ['new', 'old']) {
  test(`variants run side by side on the ${codex} Codex, and one may fail`, POSIX, async (t) => {
    let drawing = 0;
    const w = await createWorld(t, {
      codex,
      files: { 'logo-1.png': 'mine' },
      codexHome: { images: true },
      codexScript: ({ afterTool, userTexts }) =>
        afterTool || userTexts.join().includes('variant 3 of') ? DRAW[1] : DRAW[0],
      codexModel: {
        png: logo(128, 128),
        async route({ path }) {
          if (!path.includes('/images/')) return;
          drawing++;
          await until(() => drawing >= 2, 'two pictures at once');
        },
      },
    });
    const bridge = await w.bridge();
    const request = {
      capability: 'imagegen',
      task: 'A fox.',
      outputPath: 'logo.png',
      imageSize: '96x96',
    };
    const task = assertCompleted(
      await bridge.call('run_codex_capability', { ...request, variants: 3 }),
    );
    assert.deepEqual(pathsOf(task), ['logo-1-2.png', 'logo-2.png']);
    assert.deepEqual(
      task.artifacts.map(({ variant }) => variant),
      [1, 2],
    );
    assert.match(warningOf(task, 'image_failed'), /^Variant 3 failed/);
    const [first, second] = previewsOf(task).map(({ data }) => data);
    assert.notEqual(first, second);
    assert.equal((await bridge.call('get_bridge_task')).tasks.length, 1);

    const { threadId } = task.variants[1];
    const goOn = (args) =>
      bridge.call('continue_codex_task', { threadId, task: 'Bluer.', ...args });
    assert.deepEqual(filesOf(assertCompleted(await goOn({ outputPath: 'blue.png' }))), [
      'blue.png image/png 96',
    ]);
    assert.equal(assertCompleted(await goOn({ variants: 2 })).artifacts.length, 2);
    assert.match(
      JSON.stringify(w.codexModel.requests.at(-1).body),
      /A fox.*input_image|input_image.*A fox/s,
    );

    await bridge.call('settle_bridge_task', { taskId: task.taskId, action: 'undo' });
    assert.deepEqual(
      { mine: w.read('logo-1.png'), made: w.exists('logo-2.png') },
      { mine: 'mine', made: false },
    );
  });
}

test('Claude Code makes a favicon and app icons with one image request', async (t) => {
  let requests = 0;
  function route({ path }) {
    if (path.includes('/images/')) requests++;
  }
  const w = await createWorld(t, { ...CAN_DRAW, codexModel: { png: logo(1024, 1024), route } });
  const task = 'make a favicon and app icons';
  w.claudeModel.setScript([
    { call: 'run_codex_capability', input: { capability: 'imagegen', task, outputs: ICONS } },
    'Done.',
  ]);
  await w.claude(['--plugin-dir', PLUGIN_DIR, '--allowedTools', SERVER_RULE], task);
  assert.deepEqual(
    { requests, missing: ICONS.filter(({ path }) => !w.exists(path)) },
    { requests: 1, missing: [] },
  );
});
