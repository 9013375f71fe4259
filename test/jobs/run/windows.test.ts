// Faults of Windows that can be played on any system. test/windows has the real programs.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  ambiguityOnWindows,
  isClosedName,
} from '../../../plugins/codex-capability-bridge/src/access/closed-names.ts';
import { typedWord } from '../../../plugins/codex-capability-bridge/src/base/shell-line.ts';
import { runGit } from '../../../plugins/codex-capability-bridge/src/git/repository.ts';
import { refusalsIn } from '../../../plugins/codex-capability-bridge/src/judges/checks/refusals.ts';
import { inProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { changesOf } from '../../support/results.ts';

function replaceInFs(t, name, replacement) {
  const { mock } = t.mock.method(fs, name, replacement);
  syncBuiltinESMExports();
  return () => {
    mock.restore();
    syncBuiltinESMExports();
  };
}

const writing = (w, path) => (turn) => w.write(join(turn.terms.access.cwd, path), 'new\n');

test('each spelling of a closed name is refused, and its neighbours are not', async (t) => {
  const { delegate } = await inProcess(t, { git: false });
  for (const name of [
    '.mcp.json.',
    '.MCP.json . ',
    '.mcp.json::$DATA',
    '.mcp.json:stream',
    '.mcp.jſon',
    'MCP~1.JSO',
    'mc1a2b~1.jso',
    '.claude./',
    'CLAUDE~1/settings.json',
    'sub/codex~2./',
    'AGENTS~1/',
    'GIT~1/hooks/',
    '.git::$INDEX_ALLOCATION/hooks/',
    '.g\u200cit/config',
  ]) {
    const { failure } = await delegate([], { writablePaths: [name] });
    assert.match(failure?.message ?? '', /may never write/, name);
  }
  const neighbours = ['.github', '.gitignore', '.mcp.json.bak', 'CLAUDE.md', 'CLAUDE~1.MD', 'git'];
  assert.deepEqual(neighbours.filter(isClosedName), []);
});

test('names that Windows reads as something else are known', () => {
  const odd = ['a.', 'a ', 'a:b', 'NUL', 'con.txt', 'COM1', 'a" --isolate', 'a|b', 'a?'];
  const plain = ['.', '..', '.env', 'a b', 'console.ts', 'null', '猫.png'];
  assert.deepEqual([...odd, ...plain].filter(ambiguityOnWindows), odd);
});

test('a path in advice is quoted for both shells of Windows, or else for PowerShell', () => {
  const expected = {
    'src/笔记.txt': 'src/笔记.txt',
    "Ann's R&D (2).txt": `"Ann's R&D (2).txt"`,
    "routes/$user's.tsx": "'routes/$user''s.tsx'",
  };
  for (const [path, typed] of Object.entries(expected))
    assert.equal(typedWord(path, 'win32'), typed);
});

test('undo needs no rmSync, and never reports a deletion that did not happen', async (t) => {
  const { w, call, delegate } = await inProcess(t, { name: '项目' });
  const undo = ({ taskId }) => call('settle_bridge_task', { taskId, action: 'undo' });
  const restoreRm = replaceInFs(t, 'rmSync', () => {});
  const task = await delegate([writing(w, '猫.txt')], { writablePaths: ['.'] });
  const { unlinkSync } = fs;
  const restoreUnlink = replaceInFs(t, 'unlinkSync', (path) => {
    if (path !== w.path('猫.txt')) unlinkSync(path);
  });
  const refused = await undo(task);
  restoreUnlink();
  const undone = await undo(task);
  restoreRm();

  assert.match(refused.failure.message, /猫\.txt is still there/);
  assert.deepEqual(changesOf(undone), ['deleted 猫.txt']);
  assert.equal(w.exists('猫.txt'), false);
  assert.deepEqual(fs.readdirSync(join(w.bridgeHome, 'claims')), []);
});

test('isolate needs no symlink: folders get junctions, and files copies', POSIX, async (t) => {
  const files = { '.gitignore': 'node_modules/\n', 'packages/own/index.js': '', 'a.txt': 'a\n' };
  const { w, delegate } = await inProcess(t, { files });
  w.write('node_modules/dep/index.js', 'dep\n');
  w.write('node_modules/.bin/dep.cmd', 'shim\n');
  fs.symlinkSync(w.path('packages/own'), w.path('node_modules/own'));
  fs.symlinkSync('a.txt', w.path('link.txt'));
  const { symlinkSync } = fs;
  const restore = replaceInFs(t, 'symlinkSync', (target, path, type) => {
    if (type !== 'junction') throw Object.assign(new Error('no privilege'), { code: 'EPERM' });
    symlinkSync(target, path);
  });
  let copy = '';
  const work = (turn) => {
    copy = turn.terms.access.cwd;
    writing(w, 'b.txt')(turn);
  };
  const task = await delegate([work], { writablePaths: ['b.txt'], isolate: true });
  restore();

  assert.deepEqual(changesOf(task), ['added b.txt'], JSON.stringify(task));
  assert.equal(w.read(join(copy, 'link.txt')), 'a\n');
  assert.equal(w.read(join(copy, 'node_modules/.bin/dep.cmd')), 'shim\n');
  assert.equal(fs.statSync(w.path('node_modules/.bin/dep.cmd')).nlink, 1);
  assert.equal(fs.readlinkSync(join(copy, 'node_modules/dep')), w.path('node_modules/dep'));
  assert.equal(fs.readlinkSync(join(copy, 'node_modules/own')), join(copy, 'packages/own'));
});

test('a refused child process is blamed only on a sandbox that refuses them', () => {
  const site = { access: { cwd: process.cwd(), writable: [], readOnly: [] } };
  const blame = (output, blocksPipes) => refusalsIn(output, site, { blocksPipes })[0]?.what;
  assert.equal(blame("  error: 'spawn EPERM'", true), 'pipes');
  assert.equal(blame('Error: spawnSync C:\\Program Files\\node.exe EPERM', true), 'pipes');
  assert.equal(blame('Error: spawn EPERM', false), undefined);
  assert.equal(blame('not ok 1 - reports spawn EPERM', true), undefined);
  assert.equal(blame("  error: 'test failed'", true), undefined);
});

test('git may use long paths', async (t) => {
  const { w } = await inProcess(t);
  const { stdout } = await runGit(w.project, ['config', 'core.longpaths']);
  assert.equal(stdout.toString().trim(), 'true');
});
