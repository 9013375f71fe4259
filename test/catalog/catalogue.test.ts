import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { CAT_REQUESTS } from '../kinds/cat-request.ts';
import { addSkill, addToml, runner, watchedCodex } from '../kinds/support.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { assertCompleted, assertFails } from '../support/results.ts';
import { createWorld } from '../support/world.ts';
import { codexSkills } from './codex-skills.ts';

const switchOff = (w, name) => addToml(w, `[[skills.config]]\nname = "${name}"\nenabled = false`);

function addPlugin(w, name, version, skill, description) {
  const root = join(w.codexHome, 'plugins/cache/market', name, version);
  w.write(join(root, '.codex-plugin/plugin.json'), JSON.stringify({ name, version }));
  return addSkill(w, join(root, 'skills', skill), description, `Body of ${name} ${version}.`);
}

function needServer(w, skillPath, server) {
  const yaml = `dependencies:\n  tools:\n    - type: mcp\n      value: ${server}\n`;
  w.write(join(dirname(skillPath), 'agents/openai.yaml'), yaml);
}

function plant(w) {
  const user = (name) => join(w.codexHome, 'skills', name);
  addSkill(w, user('twin'), 'A twin.', 'Body of the user twin.');
  addSkill(w, '.agents/skills/twin', 'A twin.', 'Body of the repo twin.');
  addSkill(w, join(w.home, '.agents/skills/skill-creator'));
  addSkill(w, user('sleeper'), 'Convert spreadsheets to charts.');
  addSkill(w, user('awake'), 'Hang charts on the wall.');
  needServer(w, addSkill(w, user('tickets')), 'tracker');
  w.write(join(user('broken'), 'SKILL.md'), '# No front matter\n');
  for (const version of ['1.9.0', '1.10.0']) addPlugin(w, 'office', version, 'report');
  for (const name of ['off', 'cached']) addPlugin(w, name, '1.0.0', 'report');
  addToml(w, '[plugins."office@market"]\nenabled = true\n[plugins."off@market"]\nenabled = false');
  switchOff(w, 'sleeper');
}

function lookups(bridge) {
  return {
    search: (args) => bridge.call('search_codex_capabilities', args),
    describe: (capability) => bridge.call('describe_codex_capability', { capability }),
  };
}

for (const codex of CODEX_VERSIONS) {
  test(`the catalogue of the ${codex} Codex`, async (t) => {
    const w = await createWorld(t, {
      codex,
      codexHome: { images: true, features: { plugins: true } },
    });
    plant(w);
    const watched = watchedCodex(w);
    const bridge = await w.bridge({ env: watched.env });
    const { search, describe } = lookups(bridge);
    const run = runner(w, bridge, { task: 'go' });

    await t.test(
      'both cat requests find imagegen, with keywords and without, and only one search starts Codex',
      async () => {
        await search({});
        const starts = watched.starts().length;
        for (const query of CAT_REQUESTS) {
          for (const keywords of [undefined, ['image generation', 'picture']]) {
            const [{ id, source, executable }] = (await search({ query, keywords })).matches;
            assert.deepEqual([id, source, executable], ['imagegen', 'system', true]);
          }
        }
        assert.equal(watched.starts().length, starts);
      },
    );

    await t.test("it is Codex's own list, and what is only cached", async () => {
      const { matches, total } = await search({});
      const described = await Promise.all(matches.map(({ id }) => describe(id)));
      const listed = described.filter(({ id }) => !['off:report', 'cached:report'].includes(id));
      const rows = (skills) =>
        skills.map(({ name, path, enabled }) => `${name} ${path} ${enabled}`).sort();
      assert.deepEqual(rows(listed), rows((await codexSkills(w)).skills));
      assert.equal(total, listed.length + 2);
      const sourceOf = Object.fromEntries(matches.map(({ id, source }) => [id, source]));
      assert.deepEqual(
        ['skill-creator', 'skill-creator@user', 'twin', 'twin@repo', 'office:report'].map(
          (id) => sourceOf[id],
        ),
        ['system', 'user', 'user', 'repo', 'plugin'],
      );
      const { plugin, mode } = await describe('office:report');
      assert.deepEqual([plugin, mode], ['office@market', 'skill']);
    });

    await t.test('each cause has its own reason, and running says what to enable', async () => {
      for (const [capability, reason] of Object.entries({
        'off:report': /Plugin disabled: .*off@market/,
        'cached:report': /Plugin not installed.*codex plugin add cached@market/,
        sleeper: /Skill disabled: .*skills\.config/,
        tickets: /Backend missing: .*codex mcp add tracker/,
      })) {
        assert.match((await describe(capability)).reason, reason);
        assertFails(await run([], { capability }), 'agent_unavailable', reason, /enable/);
      }
      assert.deepEqual((await describe('tickets')).tools, ['mcp:tracker']);
    });

    await t.test('executable matches come first', async () => {
      const { matches } = await search({ query: 'convert spreadsheets to charts' });
      const at = (wanted) => matches.findIndex(({ id }) => id === wanted);
      assert.ok(
        at('awake') === 0 && at('sleeper') > 0 && matches[at('sleeper')].score > matches[0].score,
      );
      assert.equal((await search({ limit: 2 })).matches.length, 2);
      assert.match((await search({ query: 'zzzqqq' })).next, /no query/);
    });

    await t.test('a wrong name leads to the right one', async () => {
      assertFails(await describe('imagegne'), 'not_found', /Did you mean: imagegen/);
      assertFails(
        await run([], { capability: 'report' }),
        'invalid_request',
        /ambiguous/,
        /office:report.*off:report/,
      );
      assertFails(await describe('broken'), 'not_found', /broken.SKILL\.md.*front matter/i);
      assert.equal((await describe('$ImageGen')).id, 'imagegen');
      assert.deepEqual(
        (await search({})).warnings.map(({ code }) => code),
        ['broken_skill'],
      );
    });

    await t.test("only the chosen file's text reaches the model", async () => {
      for (const [capability, body] of [
        ['twin@repo', 'Body of the repo twin.'],
        ['office:report', 'Body of office 1.10.0.'],
      ]) {
        assertCompleted(await run([{ say: 'Done.' }], { capability }));
        assert.deepEqual(w.codexModel.requests[0].userTexts.join('\n').match(/Body of .*/g), [
          body,
        ]);
      }
    });

    await t.test('a new, disabled or removed skill shows in the next call', async () => {
      const path = addSkill(w, '.agents/skills/fresh');
      assert.equal((await describe('fresh')).executable, true);
      switchOff(w, 'fresh');
      assert.equal((await describe('fresh')).executable, false);
      rmSync(dirname(path), { recursive: true });
      assertFails(await describe('fresh'), 'not_found', /no capability "fresh"/);
    });

    await t.test('so does a backend that is then installed', async () => {
      const program = join(w.root, 'tracker');
      addToml(w, `[mcp_servers.tracker]\ncommand = ${JSON.stringify(program)}`);
      assert.match((await describe('tickets')).reason, /is not installed/);
      w.write(program, '', { mode: 0o755 });
      assert.equal((await describe('tickets')).executable, true);
    });
  });

  test(`a home that the ${codex} Codex has never used has imagegen`, async (t) => {
    const w = await createWorld(t, {
      codex,
      codexHome: false,
      git: false,
      env: { CODEX_HOME: undefined },
    });
    const { matches, warnings } = await lookups(await w.bridge()).search({
      query: CAT_REQUESTS[0],
    });
    assert.equal(warnings, undefined);
    assert.match(matches.find(({ id }) => id === 'imagegen').reason, /not logged in.*codex login/);
  });
}

test('the disk serves alone when Codex is missing or cannot read its config', async (t) => {
  for (const [codex, cause] of [
    [false, /CODEX_CLI_PATH/],
    ['new', /config\.toml/],
  ]) {
    const w = await createWorld(t, { codex, git: false });
    addSkill(w, join(w.codexHome, 'skills/notes'));
    if (codex) addToml(w, 'not toml');
    const { matches, warnings } = await lookups(await w.bridge()).search({ query: 'notes' });
    assert.deepEqual(
      [matches[0].id, matches[0].executable, warnings[0].code],
      ['notes', false, 'codex_unavailable'],
    );
    assert.match(matches[0].reason, /doctor/);
    assert.match(warnings[0].message, cause);
  }
});

test('among 400 skills the cat still wins, and a listing fits a result and counts what it left out', async (t) => {
  const w = await createWorld(t, { codexHome: { images: true }, git: false });
  for (let count = 0; count < 400; count++)
    addSkill(
      w,
      join(w.codexHome, `skills/tool-${count}`),
      `Use a plugin to generate report ${count}. `.repeat(20),
    );
  const { search } = lookups(await w.bridge());
  for (const query of CAT_REQUESTS)
    assert.equal((await search({ query })).matches[0].id, 'imagegen');
  const { matches, total, omitted, raw } = await search({});
  assert.ok(total > 400 && raw.content[0].text.length < 50_000);
  assert.deepEqual([matches.length, omitted.matches], [200, total - 200]);
});

test('bridges that start together on a new Codex home leave its built-in skills whole', async (t) => {
  const w = await createWorld(t);
  const bridges = await Promise.all([1, 2, 3].map(() => w.bridge()));
  const builtIn = join(w.codexHome, 'skills', '.system');
  const describe = (bridge) => bridge.call('describe_codex_capability', { capability: 'imagegen' });
  const files = () => readdirSync(builtIn, { recursive: true }).sort();
  await describe(bridges[0]);
  const whole = files();

  rmSync(join(builtIn, 'imagegen'), { recursive: true });
  assertFails(await describe(bridges[0]), 'not_found', /built-in/, /remove .*skills\/\.system/);
  for (let round = 0; round < 4; round++) {
    rmSync(builtIn, { recursive: true });
    const found = await Promise.all(bridges.map(describe));
    assert.deepEqual(
      found.map(({ failure }) => failure),
      [undefined, undefined, undefined],
    );
    assert.deepEqual(files(), whole);
  }
});
