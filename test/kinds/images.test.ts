import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { makePng, writeCodexHome } from '../support/codex-model.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, assertFails, codesOf } from '../support/results.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { addStudio, returning, runner, studio } from './support.ts';

const PNG = makePng();
const OTHER = makePng(3, 3);
const DONE = { say: 'Done.' };
const DRAW = [{ image: 'a cat' }, DONE];

for (const codex of CODEX_VERSIONS) {
  test(`images from the ${codex} Codex`, async (t) => {
    const { w, bridge, run, draw } = await studio(t, codex);

    await t.test('the file lands at outputPath, and progress shows the generation', async () => {
      const steps = [];
      const onProgress = ({ message }) => steps.push(message);
      const result = assertCompleted(
        await run(DRAW, { outputPath: 'art/猫 1.png' }, { onProgress }),
      );
      assert.deepEqual(result.artifacts, [
        {
          path: w.path('art/猫 1.png'),
          mimeType: 'image/png',
          bytes: PNG.length,
          width: 8,
          height: 8,
          transparent: false,
          prompt: 'a cat',
        },
      ]);
      assert.deepEqual(w.read('art/猫 1.png', null), PNG);
      assert.deepEqual(result.changedFiles, [{ path: 'art/猫 1.png', change: 'added' }]);
      assert.deepEqual(
        [result.transport, result.billing, codesOf(result)],
        [codex === 'old' ? 'mcp-server' : 'app-server', 'subscription', []],
      );
      assert.ok(steps.includes('Codex is generating an image'), String(steps));
    });

    await t.test('with no outputPath, each image gets a name in .codex-bridge-output', async () => {
      const { artifacts } = assertCompleted(await draw([DRAW[0], ...DRAW], {}, returning(OTHER)));
      assert.deepEqual(
        artifacts.map(({ path }) => [dirname(path), w.read(path, null)]),
        [OTHER, PNG].map((bytes) => [w.path('.codex-bridge-output'), bytes]),
      );
    });

    await t.test('a code-mode model makes one of 3 MB', async () => {
      const large = Buffer.concat([PNG, Buffer.alloc(3_000_000, 7)]);
      assertCompleted(
        await draw(DRAW, { model: 'gpt-5.6-sol', outputPath: 'large.png' }, returning(large)),
      );
      assert.equal(w.codexModel.requests[0].codeMode, true);
      assert.ok(w.read('large.png', null).equals(large));
    });

    await t.test('bytes that are no image leave outputPath as it was', async () => {
      const result = await draw(
        DRAW,
        { outputPath: 'other.png' },
        returning(Buffer.from('<html>Sorry</html>')),
      );
      assertFails(result, 'artifact_invalid', /no PNG, JPEG, WebP or GIF/);
      assert.deepEqual(
        [w.read('other.png', null), result.changedFiles, result.artifacts],
        [OTHER, [], undefined],
      );
    });

    await t.test("the tool's failure comes with Codex's words", async () => {
      const refusal = { status: 400, body: { error: { message: 'Blocked by the safety system' } } };
      const repeatError = (request) =>
        request.afterTool ? { say: request.toolOutputs.at(-1) } : DRAW[0];
      const result = await draw(repeatError, { outputPath: 'none.png' }, refusal);
      assertFails(result, 'artifact_invalid', /image tool failed.*Blocked by the safety system/);
      assert.equal(w.exists('none.png'), false);
    });

    await t.test('the image limit comes with its reset time', async () => {
      const error = {
        type: 'usage_limit_reached',
        message: 'Limit reached',
        resets_at: 1_900_000_000,
      };
      const headers = { 'x-codex-active-limit': 'image_gen' };
      const result = await draw(DRAW, {}, { status: 429, body: { error }, headers });
      assertFails(result, 'artifact_invalid', /usage_?limit/i, /Do not retry before 2030-03-17/);
      assert.equal(result.failure.resetsAt, '2030-03-17T17:46:40.000Z');
    });

    await t.test(
      'a reference image reaches the model, and a follow-up makes another picture',
      async () => {
        const first = assertCompleted(await draw(DRAW, { images: ['other.png'] }));
        assert.equal(first.transport, 'app-server');
        assert.match(JSON.stringify(w.codexModel.requests[0].body.input), /"input_image"/);
        w.codexModel.setScript(DRAW);
        const next = await bridge.call('continue_codex_task', {
          threadId: first.threadId,
          task: 'Now with a hat',
        });
        assert.notEqual(assertCompleted(next).artifacts[0].path, first.artifacts[0].path);
      },
    );

    await t.test("an image from one of Codex's MCP servers is saved too", async () => {
      addStudio(w);
      const result = await draw([{ tool: 'look', namespace: 'mcp__studio' }, DONE], {
        capability: 'chart',
      });
      const [{ path }] = assertCompleted(result).artifacts;
      assert.deepEqual([dirname(path), w.read(path, null)], [w.path('.codex-bridge-output'), PNG]);
    });
  });

  test(`without the image tool, the ${codex} Codex says why, at no usage`, async (t) => {
    const w = await createWorld(t, { codex, git: false });
    const bridge = await w.bridge();
    const run = runner(w, bridge, { capability: 'imagegen', task: 'a cat' });
    for (const [home, auth, reason] of [
      [{}, undefined, /provider does not use a ChatGPT login/],
      [{ images: true, plan: 'free' }, undefined, /free ChatGPT plan/],
      [
        { images: true, features: { image_generation: false } },
        undefined,
        /image_generation is off/,
      ],
      [{ images: true }, { auth_mode: 'apikey', OPENAI_API_KEY: 'sk-made-up' }, /API key/],
    ]) {
      writeCodexHome(w.codexHome, { url: w.codexModel.url, ...home });
      if (auth) w.write(join(w.codexHome, 'auth.json'), JSON.stringify(auth));
      const described = await bridge.call('describe_codex_capability', { capability: 'imagegen' });
      assert.deepEqual([described.enabled, described.executable], [true, false]);
      assert.match(described.reason, new RegExp(`^Image tool unavailable: .*${reason.source}`));
      assertFails(
        await run(DRAW),
        'agent_unavailable',
        reason,
        /Do not make the image in another way/,
      );
      assert.deepEqual([w.codexModel.requests, w.codexModel.imageRequests], [[], []]);
    }
  });
}

test('what ends up at outputPath', async (t) => {
  const { w, draw } = await studio(t, 'new');

  await t.test('a file that was there is saved first', async () => {
    w.write('mine.png', 'my own bytes');
    const [artifact] = assertCompleted(await draw(DRAW, { outputPath: 'mine.png' })).artifacts;
    assert.deepEqual(
      [w.read('mine.png', null), w.read(artifact.previousSavedAt)],
      [PNG, 'my own bytes'],
    );
  });

  await t.test('an older image is no success, whatever the answer says', async () => {
    const result = await draw([{ say: 'Saved as other.png.' }], { outputPath: 'other.png' });
    assertFails(
      result,
      'artifact_invalid',
      /no valid image.*Saved as other\.png/,
      /do not describe a picture/,
    );
    assertFails(await draw([{ say: 'See other.png.' }]), 'artifact_invalid', /no valid image/);
  });

  await t.test('the type comes from the bytes', async () => {
    const formats = {
      jpeg: '\xff\xd8\xff\xe0..JFIF',
      webp: 'RIFF\n\0\0\0WEBPVP8 ',
      gif: 'GIF89a....',
    };
    const replies = Object.values(formats).map((text) => returning(Buffer.from(text, 'latin1')));
    const result = await draw([DRAW[0], DRAW[0], ...DRAW], { outputPath: 'named.png' }, ...replies);
    assert.deepEqual(
      assertCompleted(result).artifacts.map(
        ({ path, mimeType }) => `${path.split('.').at(-1)} ${mimeType}`,
      ),
      ['gif image/gif', 'jpg image/jpeg', 'webp image/webp'],
    );
    assert.deepEqual(codesOf(result), ['extension_mismatch', 'several_images', 'not_previewed']);
  });

  await t.test(
    'a second try after a failure counts, and an image survives a failed turn',
    async () => {
      const retried = assertCompleted(
        await draw([DRAW[0], ...DRAW], { outputPath: 'retry.png' }, { status: 400, body: {} }),
      );
      assert.deepEqual([w.read('retry.png', null), codesOf(retried)], [PNG, ['image_failed']]);
      const failed = await draw([DRAW[0], { status: 400 }], { outputPath: 'kept.png' });
      assertFails(failed, 'agent_error', /400/);
      assert.deepEqual(w.read(failed.artifacts[0].path, null), PNG);
    },
  );

  await t.test('text that the agent wrote over an image is taken back', POSIX, async () => {
    const result = await draw([{ shell: 'echo cat > other.png' }, DONE], {
      outputPath: 'other.png',
    });
    assertFails(result, 'artifact_invalid', /no valid image/);
    assert.deepEqual([w.read('other.png', null), result.changedFiles], [OTHER, []]);
  });

  await t.test(
    "the agent's own finishing is kept, but not its stand-in for a failed tool",
    POSIX,
    async () => {
      const copy = (name) => [DRAW[0], { shell: `cp other.png ${name}` }, DONE];
      const { artifacts } = assertCompleted(
        await draw(copy('cropped.png'), { outputPath: 'cropped.png' }),
      );
      assert.deepEqual(
        artifacts.map(({ path }) => w.read(path, null)),
        [OTHER, PNG],
      );
      const result = await draw(
        copy('faked.png'),
        { outputPath: 'faked.png' },
        { status: 400, body: {} },
      );
      assertFails(result, 'artifact_invalid', /image tool failed/);
      assert.equal(w.exists('faked.png'), false);
    },
  );

  await t.test(
    'another skill is told where its image goes, and the result says how it was made',
    POSIX,
    async () => {
      const result = await draw([{ shell: 'cp other.png plot.png' }, DONE], {
        capability: 'chart',
        outputPath: 'plot.png',
      });
      assert.deepEqual(codesOf(assertCompleted(result)), ['not_from_image_tool']);
      assert.ok(w.codexModel.requests[0].userTexts.join().includes(w.path('plot.png')));
    },
  );

  await t.test("what the user saves there during a read-only task is not the task's", async () => {
    const meanwhile = (steps) => (_request, index) => {
      if (index === 0) w.write('shared.png', makePng(steps.length, 5));
      return steps[index];
    };
    const args = { sandbox: 'read-only', outputPath: 'shared.png' };
    assertFails(await draw(meanwhile([DONE]), args), 'artifact_invalid', /no valid image/);
    assert.deepEqual(w.read('shared.png', null), makePng(1, 5));
    const [{ previousSavedAt }] = assertCompleted(await draw(meanwhile(DRAW), args)).artifacts;
    assert.deepEqual(
      [w.read('shared.png', null), w.read(previousSavedAt, null)],
      [PNG, makePng(2, 5)],
    );
  });

  await t.test('an image that cannot be put there is saved elsewhere', POSIX, async () => {
    mkdirSync(w.path('../outside'));
    for (const [shell, outputPath] of [
      ['ln -s ../outside linked', 'linked/cat.png'],
      ['touch blocked', 'blocked/cat.png'],
      ['mkdir folder.png && touch folder.png/x', 'folder.png'],
    ]) {
      const result = await draw([{ shell }, ...DRAW], { outputPath });
      assertFails(result, 'artifact_invalid', /could not be saved at/, /artifacts/);
      assert.deepEqual(
        [w.read(result.artifacts[0].path, null), w.exists('../outside/cat.png')],
        [PNG, false],
      );
    }
  });

  await t.test('any other file must exist and be non-empty', POSIX, async () => {
    const make = (shell, outputPath) =>
      draw([{ shell }, DONE], { capability: 'chart', outputPath });
    assertFails(await make('true', 'a.csv'), 'artifact_invalid', /a\.csv does not exist/);
    assertFails(await make('touch a.csv', 'a.csv'), 'artifact_invalid', /a\.csv is empty/);
    const [{ previousSavedAt, ...artifact }] = assertCompleted(
      await make('echo new > notes.txt', 'notes.txt'),
    ).artifacts;
    assert.deepEqual(artifact, { path: w.path('notes.txt'), mimeType: 'text/plain', bytes: 4 });
    assert.equal(w.read(previousSavedAt), 'notes');
  });

  await t.test('a path that cannot work is refused before any usage', POSIX, async () => {
    symlinkSync(w.home, w.path('home'));
    for (const [args, kind, message] of [
      [{ outputPath: '../cat.png' }, 'policy_denied', /out of the working folder/],
      [{ outputPath: 'home/cat.png' }, 'policy_denied', /out of the working folder/],
      [{ outputPath: '.git/cat.png' }, 'policy_denied', /\.git/],
      [{ outputPath: '.' }, 'invalid_request', /is a folder/],
      [{ outputPath: 'notes.txt/cat.png' }, 'invalid_request', /not a directory.*notes\.txt/],
      [
        { outputPath: 'a.csv', capability: 'chart', sandbox: 'read-only' },
        'invalid_request',
        /outside the grant/,
      ],
      [{ images: ['missing.png'] }, 'invalid_request', /does not exist/],
      [{ images: ['notes.txt'] }, 'invalid_request', /not a PNG/],
      [{ images: ['home/.gitconfig'] }, 'policy_denied', /outside/],
    ]) {
      assertFails(await draw(DRAW, args), kind, message);
      assert.deepEqual(w.codexModel.requests, []);
    }
  });
});

test(
  'a picture is made while another task holds the folder, and does not take its file',
  POSIX,
  async (t) => {
    const { w, bridge, draw } = await studio(t, 'new');
    w.codexModel.setScript([{ hang: true }]);
    const writer = bridge.start('delegate_to_codex', { task: 'Work.', writablePaths: ['.'] });
    await until(() => w.codexModel.requests[0]);
    const script = (_request, index) => {
      if (index === 0) w.write('cat.png', OTHER);
      return DRAW[index];
    };
    const result = assertCompleted(await draw(script, { outputPath: 'cat.png' }));
    assert.ok(codesOf(result).includes('ran_read_only'));
    assert.deepEqual(
      [w.read('cat.png', null), w.read(result.artifacts[0].previousSavedAt, null)],
      [PNG, OTHER],
    );
    writer.cancel();
  },
);
