// Installing a package works in place and in a worktree, and leaves the user's caches alone.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect, open } from '../support/calls.ts';
import { assertCompleted, pathsOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { linkPrograms, needsToolchain } from './programs.ts';
import { mustRun, openProject } from './project.ts';
import { cargo } from './samples/cargo.ts';
import { pnpm } from './samples/pnpm.ts';
import { pytest } from './samples/pytest.ts';
import { uv } from './samples/uv.ts';
import { vitest } from './samples/vitest.ts';

const ONLINE = { staysOnline: true, config: { policy: { allowNetwork: true } } };
const running = (shell) => ({
  shell: `${shell} && echo "installed $((1+1))"`,
  args: { yield_time_ms: 30_000 },
});
const cachesOf = (w, project) => project.caches.map((cache) => treeOf(join(w.home, cache)));

async function assertInstalls(w, project, install, contract, places = [true, false]) {
  const { delegate, lastOutput } = await connect(w);
  const packages = treeOf(w.project);
  const caches = cachesOf(w, project);
  for (const isolate of places) {
    const task = await delegate(running(install), { writablePaths: ['.'], isolate, ...contract });
    assert.match(lastOutput(), /installed 2/, `isolate: ${isolate}\n${lastOutput()}`);
    assert.equal(task.status, 'completed', JSON.stringify(task));
    if (isolate) assert.deepEqual(treeOf(w.project), packages);
    assert.deepEqual(cachesOf(w, project), caches);
  }
}

async function packLeftPad(w) {
  const folder = join(w.root, 'left-pad');
  w.write(join(folder, 'package.json'), '{"name":"left-pad","version":"1.0.0"}');
  w.write(join(folder, 'index.js'), 'module.exports = 1;');
  await mustRun(w, ['npm', 'pack'], { cwd: folder });
  return join(folder, 'left-pad-1.0.0.tgz');
}

const USES_BOTH = [['node', '-e', "import('left-pad').then(() => import('cents'))"]];

for (const network of [true, false]) {
  test(
    `npm, ${network ? 'with' : 'without'} the network`,
    needsToolchain(...vitest.programs),
    async (t) => {
      const w = await openProject(t, vitest, ONLINE);
      const install = `npm install --no-audit --ignore-scripts ${await packLeftPad(w)} && npx vitest --version`;
      await assertInstalls(w, vitest, install, { network, checks: USES_BOTH });
    },
  );
}

test('pnpm, in a worktree', needsToolchain(...pnpm.programs), async (t) => {
  const w = await openProject(t, pnpm, ONLINE);
  await assertInstalls(
    w,
    pnpm,
    `pnpm add -w ${await packLeftPad(w)} cents`,
    { network: true, checks: USES_BOTH },
    [true],
  );
});

test(
  "pnpm, in place, where it needs the user's store",
  needsToolchain(...pnpm.programs),
  async (t) => {
    const w = await openProject(t, pnpm, ONLINE);
    const { delegate } = await connect(w);
    const install = running(`pnpm add -w ${await packLeftPad(w)}`);
    await delegate(install, { writablePaths: ['.'], network: true });
    await mustRun(w, ['node', '-e', 'require("left-pad")']);
    await mustRun(w, ['pnpm', 'remove', '-w', 'left-pad']);
  },
);

test(
  'npm, for a package of a workspace with no lockfile',
  needsToolchain('npm', 'tar'),
  async (t) => {
    const files = {
      '.gitignore': 'node_modules/\n',
      'package.json': '{"workspaces": ["packages/*"]}',
      'packages/a/package.json': '{"name": "a", "version": "1.0.0"}',
    };
    const { w, delegate } = await open(t, { files, config: ONLINE.config });
    linkPrograms(w, ['npm', 'tar']);
    const install = running(`npm install --no-audit --offline -w a ${await packLeftPad(w)}`);
    const { threadId } = await delegate(install, { writablePaths: ['packages/a'], network: true });
    const installed = w.read('node_modules/left-pad/package.json');
    await delegate('echo broken > node_modules/left-pad/package.json', {
      threadId,
      network: false,
    });
    assert.equal(w.read('node_modules/left-pad/package.json'), installed);
  },
);

test('pip', needsToolchain(...pytest.programs), async (t) => {
  const w = await openProject(t, pytest, ONLINE);
  const install = `PIP_CONFIG_FILE=/dev/null .venv/bin/pip install -q --force-reinstall -i ${w.mirror.url}/simple iniconfig`;
  await assertInstalls(w, pytest, install, {
    network: true,
    checks: [['.venv/bin/pytest', '--version']],
  });
});

test('uv', needsToolchain(...uv.programs), async (t) => {
  const w = await openProject(t, uv, ONLINE);
  await assertInstalls(w, uv, 'uv add setuptools', {
    network: true,
    checks: [['uv', 'run', 'python', '-c', 'import setuptools, shop']],
  });
});

test('cargo', needsToolchain(...cargo.programs), async (t) => {
  const w = await openProject(t, cargo, ONLINE);
  for (const part of ['cache', 'src'])
    rmSync(join(w.home, '.cargo/registry', part), { recursive: true });
  await assertInstalls(w, cargo, 'cargo build', { network: true });
});

test(
  'npm, with only the manifest granted and nothing installed yet',
  needsToolchain('npm', 'tar'),
  async (t) => {
    const files = { 'package.json': '{"name":"shop"}\n', '.gitignore': 'node_modules/\n' };
    const { w, delegate, settle, lastOutput } = await open(t, { files, config: ONLINE.config });
    linkPrograms(w, ['npm', 'tar']);
    const install = running(`npm install --no-audit --ignore-scripts ${await packLeftPad(w)}`);
    const checks = [['node', '-e', "require('left-pad')"]];
    for (const isolate of [true, false]) {
      for (const granted of ['package.json', '.']) {
        rmSync(w.path('node_modules'), { recursive: true, force: true });
        const task = await delegate(install, {
          writablePaths: [granted],
          network: true,
          checks,
          isolate,
        });
        assert.match(
          lastOutput(),
          /installed 2/,
          `${granted}, isolate: ${isolate}\n${lastOutput()}`,
        );
        assert.deepEqual(pathsOf(assertCompleted(task)), ['package-lock.json', 'package.json']);
        if (isolate) assert.match((await settle(task, 'apply')).next, /run "npm install" in /);
        await settle(task, 'undo');
      }
    }
  },
);
