// What is measured, resized, named and shown of a picture. images.test.ts has where it is saved.

import assert from 'node:assert/strict';
import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { makePng } from '../support/codex-model.ts';
import { POSIX } from '../support/machine.ts';
import { logo, photo, readPicture } from '../support/pictures.ts';
import { assertCompleted, assertFails, codesOf } from '../support/results.ts';
import { createWorld } from '../support/world.ts';
import { addSkill, returning, runner, studio } from './support.ts';

const DONE = { say: 'Done.' };
const drawing = (...prompts) => [...prompts.map((image) => ({ image })), DONE];
const messageOf = ({ warnings }, code) => warnings.find((warning) => warning.code === code).message;
const namesOf = ({ artifacts }) => artifacts.map(({ path }) => basename(path));
const previewsIn = ({ raw }) =>
  raw.content.slice(1).map(({ data }) => readPicture(Buffer.from(data, 'base64')));

for (const codex of CODEX_VERSIONS) {
  test(`pictures from the ${codex} Codex`, async (t) => {
    const { w, draw } = await studio(t, codex);

    await t.test('imageSize gives exactly that size, and the original is kept', async () => {
      const made = logo(300, 200);
      const args = { outputPath: 'logo.png', imageSize: '64x64' };
      const reply = returning(made, { background: 'transparent' });
      const result = assertCompleted(await draw(drawing('a logo'), args, reply));
      const [{ originalSavedAt, ...artifact }] = result.artifacts;
      assert.deepEqual(artifact, {
        path: w.path('logo.png'),
        mimeType: 'image/png',
        bytes: w.read('logo.png', null).length,
        width: 64,
        height: 64,
        transparent: true,
        prompt: 'a logo',
      });
      assert.equal(readPicture(w.read('logo.png', null)).size, '64x64');
      assert.deepEqual(previewsIn(result)[0].at(32, 32), [220, 30, 30, 255]);
      assert.deepEqual(w.read(originalSavedAt, null), made);
      assert.deepEqual(codesOf(result), ['image_resized']);
      assert.match(
        messageOf(result, 'image_resized'),
        /300x200 was cropped to the 200x200 at its centre and scaled to 64x64/,
      );
      assert.match(w.codexModel.requests[0].userTexts.join(), /shape of each picture is square/);
    });

    await t.test('transparency that was asked for and is not there is a warning', async () => {
      const script = drawing(
        'a',
        'A logo on a transparent background',
        'No transparent background',
      );
      const claim = returning(makePng(), { background: 'transparent' });
      const result = assertCompleted(await draw(script, { outputPath: 'flat/' }, claim));
      assert.deepEqual(
        result.warnings.map(({ code, message }) => `${code} ${/[\w-]+\.png/.exec(message)}`),
        ['not_transparent a.png', 'not_transparent a-logo-on-a-transparent-background.png'],
      );
    });

    await t.test(
      'a set is named after its prompts, is counted, and overwrites nothing',
      async () => {
        w.write('icons/a-cat.png', 'mine');
        const script = drawing('A cat!', 'a cat', 'Use case: icon\nPrimary request: ../一只 狗');
        const steps = [];
        const onProgress = ({ message }) => steps.push(message);
        const run = runner(w, await w.bridge(), { capability: 'imagegen', task: 'Icons.' });
        const result = assertCompleted(await run(script, { outputPath: 'icons/' }, { onProgress }));
        assert.deepEqual(namesOf(result), ['a-cat-2.png', 'a-cat-3.png', '一只-狗.png']);
        assert.deepEqual(
          result.changedFiles.map(({ path }) => path),
          namesOf(result).map((name) => `icons/${name}`),
        );
        assert.equal(w.read('icons/a-cat.png'), 'mine');
        assert.ok(steps.includes('Codex is generating image 3'), String(steps));
        assert.ok(steps.includes('Codex has made 3 images'), String(steps));
      },
    );
  });

  test(`a plotting skill needs no image tool in the ${codex} Codex`, POSIX, async (t) => {
    const w = await createWorld(t, { codex, files: { 'source.png': makePng(40, 20) } });
    addSkill(w, join(w.codexHome, 'skills/chart'));
    const run = runner(w, await w.bridge(), { capability: 'chart', task: 'Plot it.' });
    const plot = (shell, args) => run([{ shell }, DONE], args);
    const chart = assertCompleted(
      await plot('cp source.png chart.png', { outputPath: 'chart.png' }),
    );
    assert.equal(previewsIn(chart)[0].size, '40x20');
    assert.doesNotMatch(w.codexModel.requests[0].userTexts.join(), /never with a script/);
    assertFails(
      await plot('echo text > bad.png', { outputPath: 'bad.png' }),
      'artifact_invalid',
      /no valid image/,
    );
    const args = { outputPath: 'plots/', imageSize: '20x10' };
    const set = await plot('mkdir plots; cp source.png plots/a.png; cp source.png draft.png', args);
    assert.deepEqual(namesOf(assertCompleted(set)), ['a.png']);
    assert.equal(readPicture(w.read('plots/a.png', null)).size, '20x10');
    const stray = assertCompleted(await plot('cp source.png stray.png', args));
    assert.equal(stray.artifacts[0].path, w.path('plots/stray.png'));
    assert.equal(readPicture(w.read('stray.png', null)).size, '40x20');
  });
}

test('sizes, sets and previews', async (t) => {
  const { w, bridge, draw } = await studio(t, 'new');
  const CAT = drawing('a cat');

  await t.test(
    'four of five photos are shown in under 1 MB, beside a long answer, and again later',
    async () => {
      const script = [
        ...drawing('a', 'b', 'c', 'd', 'e').slice(0, -1),
        { say: '猫'.repeat(30_000) },
      ];
      const replies = Array(5).fill(returning(photo(1536, 1024)));
      const result = assertCompleted(await draw(script, { outputPath: 'photos/' }, ...replies));
      for (const shown of [
        result,
        await bridge.call('get_bridge_task', { taskId: result.taskId }),
      ]) {
        assert.ok(Buffer.byteLength(JSON.stringify(shown.raw)) < 1_000_000);
        assert.equal(shown.raw.content[0].type, 'text');
        const widths = previewsIn(shown).map(({ width }) => width);
        assert.equal(
          widths.filter((width) => width > 250 && width <= 768).length,
          4,
          String(widths),
        );
        assert.match(messageOf(shown, 'not_previewed'), /^No preview of e\.png/);
      }
    },
  );

  await t.test("a file that has changed is not shown as the task's picture", POSIX, async () => {
    const { taskId } = await draw(CAT, { outputPath: 'cat.png' });
    const sameBytes = w.write(join(w.home, 'private.png'), makePng());
    for (const change of [
      () => w.write('cat.png', makePng(9, 30)),
      () => rmSync(w.path('cat.png')),
      () => symlinkSync(sameBytes, w.path('cat.png')),
    ]) {
      change();
      const later = await bridge.call('get_bridge_task', { taskId });
      assert.deepEqual(previewsIn(later), []);
      assert.match(messageOf(later, 'not_previewed'), /cat\.png: changed or removed/);
    }
  });

  await t.test('a follow-up takes a size too, and enlarging is a warning', async () => {
    const { threadId } = await draw(CAT, { outputPath: 'small.png' });
    w.codexModel.setScript(CAT);
    const args = { threadId, task: 'Wider.', imageSize: '32x16' };
    const result = assertCompleted(await bridge.call('continue_codex_task', args));
    assert.equal(readPicture(w.read(result.artifacts[0].path, null)).size, '32x16');
    assert.deepEqual(codesOf(result), ['image_resized', 'image_enlarged']);
    assert.match(w.codexModel.requests.at(-1).userTexts.join(), /landscape, 2:1/);
  });

  await t.test('what cannot be read is left as it is, with a warning', async () => {
    const cut = makePng().subarray(0, 50);
    const result = await draw(CAT, { outputPath: 'cut.png', imageSize: '4x4' }, returning(cut));
    assert.deepEqual(w.read('cut.png', null), cut);
    assert.deepEqual(codesOf(assertCompleted(result)), ['not_resized', 'not_previewed']);
    assert.match(messageOf(result, 'not_resized'), /not made 4x4: it is cut short/);
    assert.equal(result.artifacts[0].width, 8);
    assert.equal(result.artifacts[0].transparent, undefined);
  });

  await t.test(
    'of several images, the result says which is at outputPath, and git sees only that',
    async () => {
      const result = assertCompleted(
        await draw(drawing('first', 'second'), { outputPath: 'one.png' }, returning(makePng(3, 3))),
      );
      assert.deepEqual(
        result.artifacts.map(({ prompt }) => prompt),
        ['second', 'first'],
      );
      assert.deepEqual(codesOf(result), ['several_images']);
      assert.match(
        messageOf(result, 'several_images'),
        /2 images were made\. Number 2 is at .*one\.png.*end outputPath with "\/"/,
      );
      assert.match(w.git('status', '--short'), /one\.png/);
      assert.doesNotMatch(w.git('status', '--short'), /codex-bridge-output/);
      const undone = await bridge.call('settle_bridge_task', {
        taskId: result.taskId,
        action: 'undo',
      });
      assert.deepEqual(codesOf(assertCompleted(undone)), []);
      assert.equal(w.exists(result.artifacts[1].path), false);
    },
  );

  await t.test('an isolated set arrives with apply, and no name holds a secret', async () => {
    const script = drawing(`key sk-ant-api03-${'a1B2'.repeat(12)}`, 'nul', '!', 'word '.repeat(99));
    const { taskId } = assertCompleted(await draw(script, { outputPath: 'set/', isolate: true }));
    assert.equal(w.exists('set'), false);
    assertCompleted(await bridge.call('settle_bridge_task', { taskId, action: 'apply' }));
    const [blank, secret, device, long] = readdirSync(w.path('set')).sort();
    assert.deepEqual(
      [blank, device, long],
      ['image.png', 'nul-image.png', `${'word-'.repeat(8)}word.png`],
    );
    assert.match(secret, /^key-(?!.*a1b2)/);
  });

  await t.test('a size or a folder that cannot work is refused before any usage', async () => {
    for (const [args, kind, message] of [
      [{ imageSize: 'large' }, 'invalid_request', /"imageSize" must be a width and a height/],
      [{ imageSize: '0x5' }, 'invalid_request', /from 1 up to 4096/],
      [{ imageSize: '4097x5' }, 'invalid_request', /from 1 up to 4096/],
      [
        { imageSize: '5x5', capability: 'chart', outputPath: 'a.csv' },
        'invalid_request',
        /not named like an image/,
      ],
      [{ outputPath: 'notes.txt/' }, 'invalid_request', /is a file/],
      [{ outputPath: '../' }, 'policy_denied', /out of the working folder/],
      [{ outputPath: '.git/' }, 'policy_denied', /\.git/],
    ]) {
      assertFails(await draw(CAT, args), kind, message);
      assert.deepEqual(w.codexModel.requests, []);
    }
  });

  await t.test('a reference image from outside the project needs the user', async () => {
    const path = w.write(join(w.home, 'Downloads/photo.png'), makePng());
    const args = { capability: 'imagegen', task: 'Like this.', images: ['~/Downloads/photo.png'] };
    assertFails(
      await draw(CAT, args),
      'policy_denied',
      /outside the allowed roots/,
      /copy it into/,
    );
    const questions = [];
    const answers = ['cancel', 'decline', 'accept'];
    const onRequest = (_method, { message }) => {
      questions.push(message);
      return { action: answers.shift() };
    };
    const run = runner(w, await w.bridge({ capabilities: { elicitation: {} }, onRequest }), args);
    assertFails(await run(CAT), 'policy_denied', /nobody could be asked/, /copy it into/);
    assertFails(await run(CAT), 'policy_denied', /did not allow/);
    assert.deepEqual(w.codexModel.requests, []);
    assertCompleted(await run(CAT));
    assert.match(JSON.stringify(w.codexModel.requests[0].body.input), /"input_image"/);
    assert.equal(questions.filter((question) => question.includes(path)).length, 3);
  });

  await t.test('the terminal takes that image and --size, and prints the size', async () => {
    w.write(join(w.home, 'photo.png'), makePng());
    w.codexModel.setScript(CAT);
    const flags = ['--image', '~/photo.png', '--size', '4x2', '--output', 'tiny.png'];
    const { code, stdout, stderr } = await w.cli([
      'run',
      'A cat.',
      '--capability',
      'imagegen',
      ...flags,
    ]);
    assert.equal(code, 0, stderr);
    assert.ok(stdout.includes(`${w.path('tiny.png')} (4x2)\n    The original is saved at`), stdout);
    const refused = await w.cli(['run', 'A cat.', '--size', '4x2']);
    assert.equal(refused.code, 2);
    assert.match(refused.stderr, /--size needs --capability/);
  });
});

test('undoing the first picture leaves the later ones out of git', async (t) => {
  const { w, bridge, draw } = await studio(t, CODEX_VERSIONS[0]);
  const undo = async ({ taskId }) =>
    assertCompleted(await bridge.call('settle_bridge_task', { taskId, action: 'undo' }));
  await undo(await draw(drawing('alone'), {}));
  assert.equal(w.exists('.codex-bridge-output'), false);

  const first = await draw(drawing('first'), {});
  const second = await draw(drawing('second'), {});
  await undo(first);
  assert.deepEqual(readdirSync(w.path('.codex-bridge-output')).sort(), [
    '.gitignore',
    ...namesOf(second),
  ]);
  assert.equal(w.git('status', '--short'), '');
});
