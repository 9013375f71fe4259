import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { catalogFingerprint } from '../../plugins/codex-capability-bridge/src/catalog/disk/fingerprint.ts';
import { scanSkills } from '../../plugins/codex-capability-bridge/src/catalog/disk/scan.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { codexSkills } from './codex-skills.ts';

const optionsOf = (w, cwd = w.project) => ({ codexHome: w.codexHome, userHome: w.home, cwd });
const inHome = (w, path) => join(w.codexHome, path);
const addSkill = (w, folder, text = '---\ndescription: Does things.\n---\n') =>
  w.write(join(folder, 'SKILL.md'), text);
const rule = (key, value, enabled) =>
  `[[skills.config]]\n${key} = ${JSON.stringify(value)}\nenabled = ${enabled}\n`;

function addPlugin(w, name, version, manifest = {}, manifestFolder = '.codex-plugin') {
  const root = inHome(w, `plugins/cache/market/${name}/${version}`);
  if (manifest)
    w.write(join(root, manifestFolder, 'plugin.json'), JSON.stringify({ name, ...manifest }));
  for (const folder of ['skills/main', 'other/extra']) addSkill(w, join(root, folder));
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

function fillWorld(w) {
  const user = (folder) => inHome(w, `skills/${folder}`);
  const plain = [
    'same',
    'by-name',
    'by-path',
    'by-folder',
    'by-both',
    'relative',
    'tilde',
    'on-again',
    'same/inner',
  ];
  const deep = ['node_modules/packaged', '1/2/3/4/5/six', '1/2/3/4/5/six/seven', '.hidden/unseen'];
  for (const folder of [...plain, ...deep]) addSkill(w, user(folder));
  addSkill(w, user('broken'), '# No front matter\n');
  w.write(user('lower/skill.md'), '---\ndescription: d\n---\n');
  addSkill(w, join(w.home, '.agents/skills/same'));
  for (const folder of ['.agents/skills/same', '.codex/skills/top', 'a/.agents/skills/near'])
    addSkill(w, folder);
  for (const folder of [
    '.claude/skills/claude',
    'b/.agents/skills/aside',
    '../.agents/skills/above',
  ])
    addSkill(w, folder);

  link(dirname(addSkill(w, '../elsewhere/target')), user('linked'));
  link(user(''), user('same/loop'));
  link(user('nowhere'), user('dangling'));
  link(addSkill(w, '../elsewhere/file'), user('linked-file/SKILL.md'));
  w.write(user('pack/.claude-plugin/plugin.json'), '{"name":"packed"}');
  addSkill(w, user('pack/skills/inside'));
  w.write('../checkout/.codex-plugin/plugin.json', '{"name":"checkout"}');
  link(dirname(addSkill(w, '../checkout/skills/borrowed')), user('borrowed'));

  for (const version of ['1.9.0', '1.10.0', '1.10.0-beta']) addPlugin(w, 'versions', version);
  for (const version of ['local', '2.0.0', 'zzz']) addPlugin(w, 'local', version);
  addPlugin(w, 'renamed', '1.0.0', { name: 'other-name' }, '.claude-plugin');
  addPlugin(w, 'moved', '1.0.0', { skills: './other' });
  addPlugin(w, 'both', '1.0.0', { skills: ['./other', './skills/'] });
  addPlugin(w, 'outside', '1.0.0', { skills: './../../moved' });
  addPlugin(w, 'bare', '1.0.0', null);
  for (const name of ['off', 'cached']) addPlugin(w, name, '1.0.0');
  const installed = ['versions', 'local', 'renamed', 'moved', 'both', 'outside', 'bare'];
  appendFileSync(
    inHome(w, 'config.toml'),
    [
      ...installed.map((name) => `[plugins."${name}@market"]\nenabled = true\n`),
      '[plugins."off@market"]\nenabled = false\n',
      rule('name', 'by-name', false),
      rule('name', 'both:extra', false),
      rule('name', 'main', false),
      rule('path', user('by-path/SKILL.md'), false),
      rule('path', user('by-folder'), false),
      rule('path', user('linked/SKILL.md'), false),
      rule('path', 'skills/relative/SKILL.md', false),
      rule('path', '~/.codex/skills/tilde/SKILL.md', false),
      `${rule('path', user('by-both/SKILL.md'), false)}name = "by-both"\n`,
      rule('name', 'on-again', false),
      rule('path', user('on-again/SKILL.md'), true),
    ].join(''),
  );
}

for (const codex of CODEX_VERSIONS) {
  test(`the scan agrees with the ${codex} Codex, and adds the plugins that are off`, {
    skip: IS_WINDOWS,
  }, async (t) => {
    const w = await createWorld(t, { codex, codexHome: { features: { plugins: true } } });
    fillWorld(w);
    const listed = await codexSkills(w, w.path('a'));
    const { skills, problems } = scanSkills(optionsOf(w, w.path('a')));
    const isLoaded = ({ pluginState = 'enabled' }) => pluginState === 'enabled';
    // Codex keeps one built-in skill on disk that it does not list.
    const isCompared = ({ name }) => name !== 'match-settings-to-the-task';
    const rows = (list) =>
      list
        .filter(isCompared)
        .map(
          ({
            name,
            description,
            shortDescription,
            path,
            enabled,
            scope,
            pluginId,
            source,
            plugin,
          }) =>
            [
              name,
              path,
              enabled,
              source ?? (pluginId ? 'plugin' : scope),
              plugin ?? pluginId,
              description,
              shortDescription,
            ].join('|'),
        )
        .sort();
    assert.deepEqual(rows(skills.filter(isLoaded)), rows(listed.skills));
    assert.deepEqual(
      ['imagegen', 'versions:main', 'six'].map(
        (name) => skills.find((skill) => skill.name === name).source,
      ),
      ['system', 'plugin', 'user'],
    );
    assert.deepEqual(
      problems.map(({ path }) => path),
      listed.errors.map(({ path }) => path),
    );
    assert.deepEqual(
      skills
        .filter((skill) => !isLoaded(skill))
        .map(({ name, plugin, pluginState }) => [name, plugin, pluginState]),
      [
        ['cached:main', 'cached@market', 'not-installed'],
        ['off:main', 'off@market', 'disabled'],
      ],
    );

    const before = catalogFingerprint(optionsOf(w));
    await codexSkills(w);
    assert.equal(
      catalogFingerprint(optionsOf(w)),
      before,
      'a mere start of Codex keeps the fingerprint',
    );
  });
}

test('outside a repository only the working folder counts, and a missing home is empty', async (t) => {
  const w = await createWorld(t, { git: false, codexHome: false });
  assert.deepEqual(scanSkills(optionsOf(w)), { skills: [], problems: [] });
  addSkill(w, '.agents/skills/above');
  const path = addSkill(w, 'a/.agents/skills/here');
  assert.deepEqual(scanSkills(optionsOf(w, w.path('a'))).skills, [
    { name: 'here', description: 'Does things.', path, source: 'repo', enabled: true },
  ]);
});

test('every way to write the switches in config.toml reads the same', async (t) => {
  const w = await createWorld(t, { git: false, codexHome: false });
  addPlugin(w, 'p', '1.0.0');
  for (const name of ['off', 'on']) addSkill(w, inHome(w, `skills/${name}`));
  const clean = `[plugins."p@market"]\nenabled = false\n${rule('name', 'off', false)}`;
  const decoy = rule('name', 'on', false);
  for (const config of [
    clean,
    `\ufeff# A title\n\n${clean}`.replaceAll('\n', '\r\n'),
    `[ plugins . 'p@market' ] # [x]\n\t"enabled"=false#no\n[[ skills.config ]]\nenabled=false\nname="\\u006fff"`,
    'plugins."p@market".enabled = false\nskills.config = [\n  # none\n  { name = "off", enabled = false },\n]',
    `plugins = { "p@market" = { enabled = false } }\n[skills]\nconfig = [{ name = '''off''', enabled = false }]`,
    `a = """\n${decoy}\\""" \\\n ""b""""\nb = '''\n${decoy}'''\nc = 'C:\\'\nd = "#"\n${clean}`,
    `at = 1979-05-27 07:32:00Z\nn = [[1_0, -2.5e3], [inf]]\n__proto__.x = 1\n${clean}[plugins."p@market".x]\nenabled = true`,
  ]) {
    w.write(inHome(w, 'config.toml'), config);
    const { skills, problems } = scanSkills(optionsOf(w));
    assert.deepEqual(
      [
        problems,
        ...skills.map(({ name, enabled, pluginState }) => `${name} ${pluginState ?? enabled}`),
      ],
      [[], 'off false', 'on true', 'p:main disabled'],
      config,
    );
  }
  w.write(
    inHome(w, 'config.toml'),
    '[features]\nplugins = false\n[plugins."p@market"]\nenabled = true',
  );
  assert.equal(scanSkills(optionsOf(w)).skills.at(-1).pluginState, 'disabled');
});

test('a damaged file is a problem that names its place, and the rest is still listed', async (t) => {
  const w = await createWorld(t, { git: false, codexHome: false });
  addSkill(w, inHome(w, 'skills/good'));
  const config = w.write(inHome(w, 'config.toml'), 'model = "m"\nkey = "hunter2\n');
  const manifest = w.write(
    inHome(w, 'plugins/cache/market/p/1.0.0/.codex-plugin/plugin.json'),
    '{"name":',
  );
  const skill = addSkill(w, inHome(w, 'skills/bom'), '\ufeff---\ndescription: d\n---\n');
  const { skills, problems } = scanSkills(optionsOf(w));
  assert.deepEqual(
    skills.map(({ name }) => name),
    ['good'],
  );
  assert.deepEqual(
    problems.map(({ path }) => path),
    [config, manifest, skill],
  );
  assert.match(
    problems.map(({ message }) => message).join('\n'),
    /Line 2 .*quote.*\n.*not valid JSON.*\n.*BOM/,
  );
  assert.doesNotMatch(problems[0].message, /hunter2/);
  w.write(config, `# A comment\n${rule('name', 'good', false)}`.replaceAll('\n', '\r'));
  assert.match(scanSkills(optionsOf(w)).problems[0].message, /bare CR/);
});

for (const [age, laterMs] of [
  ['fresh', 0],
  ['long unchanged', 60_000],
]) {
  test(`the fingerprint follows each change to files that are ${age}`, async (t) => {
    const w = await createWorld(t);
    const now = Date.now;
    t.mock.method(Date, 'now', () => now() + laterMs);
    const skill = addSkill(w, inHome(w, 'skills/one'));
    w.write(inHome(w, 'skills/one/references/notes.md'), '');
    const changes = [
      () => appendFileSync(skill, 'More.'),
      () => addSkill(w, inHome(w, 'skills/one/references/nested')),
      () => addSkill(w, join(w.home, '.agents/skills/two')),
      () => addSkill(w, '.agents/skills/three'),
      () => renameSync(w.path('.agents/skills/three'), w.path('.agents/skills/four')),
      () => addPlugin(w, 'p', '1.0.0'),
      () => addPlugin(w, 'p', '1.1.0'),
      () => addPlugin(w, 'p', '1.1.0', { skills: './other' }),
      () => appendFileSync(inHome(w, 'config.toml'), '# changed\n'),
      () => w.write(inHome(w, 'auth.json'), '{}'),
      () => rmSync(skill),
    ];
    for (const change of changes) {
      const before = catalogFingerprint(optionsOf(w));
      w.write(inHome(w, 'skills/one/unrelated.txt'), String(change));
      assert.equal(catalogFingerprint(optionsOf(w)), before);
      // File times move in ticks, and the faked clock hides that these files are new.
      if (laterMs) await nextFileTime(w);
      change();
      assert.notEqual(catalogFingerprint(optionsOf(w)), before, String(change));
    }
  });
}

function nextFileTime(w) {
  const touch = () => statSync(w.write(join(w.tmp, 'clock'), 'tick')).ctimeMs;
  const start = touch();
  return until(() => touch() > start);
}
