import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { posix, resolve, win32 } from 'node:path';
import { test } from 'node:test';
import {
  ancestors,
  isInside,
  overlaps,
  realPath,
  relativePath,
} from '../../plugins/codex-capability-bridge/src/base/paths.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { createBareWorld } from '../support/world.ts';

for (const [platform, parent, inside, outside] of [
  [posix, '/a/b', ['/a/b', '/a/b/', '/a/b/c', '/a/b/..c'], ['/a', '/a/bc', '/a/B', '/a/b/../c']],
  [
    win32,
    'C:\\Ä\\b',
    ['c:\\ä\\B', 'C:/Ä/b/c', 'C:\\Ä\\b\\..c'],
    ['C:\\Ä', 'C:\\Ä\\bc', 'D:\\Ä\\b', 'C:\\Ä\\b\\..\\c'],
  ],
  [win32, '\\\\host\\share\\a', ['\\\\HOST\\Share\\a\\b'], ['\\\\host\\other\\a', 'C:\\a']],
]) {
  test(`what lies inside ${parent}`, () => {
    assert.deepEqual(
      [...inside, ...outside].filter((path) => isInside(parent, path, platform)),
      inside,
    );
  });
}

test('overlaps, relativePath and ancestors', () => {
  assert.deepEqual(
    [overlaps('/a', '/a/b'), overlaps('/a/b', '/a'), overlaps('/a/b', '/a/c')],
    [true, true, false],
  );
  assert.deepEqual([relativePath('/a', '/a'), relativePath('/a', '/a/b/c')], ['.', 'b/c']);
  assert.deepEqual(ancestors(resolve('/a/b')), [resolve('/a/b'), resolve('/a'), resolve('/')]);
});

test('realPath follows links, also to what does not exist yet', { skip: IS_WINDOWS }, async (t) => {
  const w = await createBareWorld(t, { git: false });
  symlinkSync(w.home, w.path('link'));
  symlinkSync('../home/missing', w.path('dangling'));
  symlinkSync('loop', w.path('loop'));
  assert.equal(realPath(w.path('link/new/file')), `${w.home}/new/file`);
  assert.equal(realPath(w.path('dangling/file')), `${w.home}/missing/file`);
  assert.throws(() => realPath(w.path('loop')), { code: 'ELOOP' });
});

test('realPath reads ".." in a dangling link as the system does', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createBareWorld(t, { git: false });
  symlinkSync(w.codexHome, w.path('link'));
  symlinkSync('link/../new', w.path('dangling'));
  const predicted = realPath(w.path('dangling'));
  w.write('dangling', 'written');
  assert.equal(predicted, `${w.home}/new`);
  assert.equal(w.read(predicted), 'written');
  symlinkSync('missing/../link', w.path('unreachable'));
  assert.throws(() => realPath(w.path('unreachable')), { code: 'ENOENT' });
});
