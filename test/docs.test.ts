import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { configSchema } from '../plugins/codex-capability-bridge/src/base/config-schema.ts';
import { TOOLCHAINS } from '../plugins/codex-capability-bridge/src/base/tool-folders.ts';
import { ALL_TOOLS } from '../plugins/codex-capability-bridge/src/tools/registry.ts';
import { REPO_ROOT } from './support/binaries.ts';

const read = (page) => readFileSync(join(REPO_ROOT, page), 'utf8');
const inDocs = readdirSync(join(REPO_ROOT, 'docs'), { recursive: true }).map((name) =>
  join('docs', name),
);
const pages = [...readdirSync(REPO_ROOT), ...inDocs].filter((name) => name.endsWith('.md'));
const found = (pattern, where = pages) =>
  where.flatMap((page) =>
    Array.from(read(page).matchAll(pattern), ([, ...groups]) => [page, ...groups]),
  );

test('every link in the manual leads to a file and a heading', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = found(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g).filter(([page, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(REPO_ROOT, target))) return true;
    return (
      anchor && !found(/^#+ (.+)$/gm, [target]).some(([, heading]) => anchorOf(heading) === anchor)
    );
  });
  assert.deepEqual(broken, []);
});

test('every npm script that the manual names exists', () => {
  const { scripts } = JSON.parse(read('package.json'));
  assert.deepEqual(
    found(/npm run (?:-s )?([a-z][\w:]*)/g).filter(([, name]) => !scripts[name]),
    [],
  );
});

test("the cookbook's calls and the example settings are valid", () => {
  const blocks = found(/```json ?(\w*)\n(.*?)```/gs, ['docs/cookbook.md', 'docs/settings.md']);
  assert.ok(blocks.length > 10);
  for (const [, tool, json] of blocks) {
    const schema = tool ? ALL_TOOLS.find(({ name }) => name === tool).input : configSchema;
    assert.doesNotThrow(() => schema.parse(JSON.parse(json), ''), json);
  }
});

test("the manual's table of toolchains has every known scratch folder", () => {
  const page = read('docs/contracts.md');
  const folders = Object.values(TOOLCHAINS).flatMap(({ needed, optional = [] }) => [
    ...needed,
    ...optional,
  ]);
  assert.deepEqual(
    folders.filter((folder) => !page.includes(`\`${basename(folder)}\``)),
    [],
  );
});

test('the READMEs repeat the install prompts word for word', () => {
  const [english, chinese] = found(/```text\n(.*?)```/gs, ['docs/AI_INSTALL_PROMPT.md']).map(
    ([, prompt]) => prompt,
  );
  assert.ok(read('README.md').includes(english) && read('README.md').includes(chinese));
  assert.ok(read('README.zh-CN.md').includes(chinese));
});
