// The check runs in packages/app. The bug is in its sibling, packages/prices.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { BODIES, mustRun, type Project } from '../project.ts';
import { copyPackages, publishCents } from './npm.ts';

const total = (body) => `import { round } from 'cents';

export const total = (price, count) => round(${body});
`;

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '@shop/prices';

test('total', () => assert.equal(total(617, 2), 1234));
`;

const manifest = (fields) =>
  `${JSON.stringify({ version: '1.0.0', private: true, type: 'module', ...fields }, null, 2)}\n`;

export const pnpm: Project = {
  name: 'pnpm',
  programs: ['npm', 'tar'],
  files: {
    '.gitignore': 'node_modules/\ndist/\n.env\n',
    'package.json': manifest({ name: 'shop' }),
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/app/package.json': manifest({
      name: '@shop/app',
      scripts: { test: 'node --test' },
      dependencies: { '@shop/prices': 'workspace:*' },
    }),
    'packages/app/test/total.test.js': TEST,
    'packages/prices/package.json': manifest({
      name: '@shop/prices',
      exports: './src/total.js',
      dependencies: { cents: '1.0.0' },
    }),
    'packages/prices/src/total.js': total(BODIES.bug),
  },
  async build(w, mirror) {
    const tools = join(w.root, 'tools');
    copyPackages('pnpm', tools);
    symlinkSync(join(tools, 'node_modules', '.bin', 'pnpm'), join(w.bin, 'pnpm'));
    await publishCents(w, mirror);
    await mustRun(w, ['pnpm', 'install']);
  },
  caches: ['.local/share/pnpm/store', '.cache/pnpm'],
  source: 'packages/prices/src',
  file: 'packages/prices/src/total.js',
  right: total(BODIES.right),
  wrong: total(BODIES.wrong),
  invalid: 'this is not JavaScript\n',
  syntaxError: /SyntaxError/,
  check: ['pnpm', '--filter', '@shop/app', 'test'],
};
