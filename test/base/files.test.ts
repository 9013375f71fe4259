import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { test } from 'node:test';
import {
  linkStats,
  namesIn,
  readText,
  readUserJson,
  renameOver,
  writeAtomic,
} from '../../plugins/codex-capability-bridge/src/base/files.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { createBareWorld } from '../support/world.ts';

test('a missing path, also one below a file, is no error; another fault is', async (t) => {
  const w = await createBareWorld(t, { git: false, files: { file: '' } });
  for (const path of [w.path('missing'), w.path('file/below')]) {
    assert.deepEqual(
      [readText(path), linkStats(path), readUserJson(path), namesIn(path)],
      [undefined, undefined, undefined, []],
    );
  }
  assert.throws(() => readText(w.project), { code: 'EISDIR' });
});

test('JSON reads the same with a BOM, CRLF and blank lines', async (t) => {
  const w = await createBareWorld(t, { git: false });
  assert.deepEqual(readUserJson(w.write('a.json', '\uFEFF\r\n{\r\n"a": "猫"\r\n}\r\n\r\n')), {
    a: '猫',
  });
  assert.equal(readUserJson(w.write('a.json', '\uFEFF \r\n')), undefined);
});

test('broken JSON is reported by line and column, without its content', async (t) => {
  const w = await createBareWorld(t, { git: false });
  for (const [text, place] of [
    ['{\n  "a": 1,\n}', 'line 3, column 1'],
    ['{\r\n  // note\r\n}', 'line 2, column 3'],
    ['{\n  "key": hunter2\n}', 'line 2, column 10'],
    ['{"a": "C:\\Users"}', 'line 1, column 11'],
    ['{"a": [1', 'line 1, column 9'],
  ]) {
    const path = w.write('a.json', text);
    assert.throws(
      () => readUserJson(path),
      (error) => {
        assert.ok(
          error.message.startsWith(`${path} is not valid JSON at ${place}:`),
          error.message,
        );
        assert.doesNotMatch(error.message, /hunter/);
        assert.match(error.next, /UTF-8/);
        return true;
      },
    );
  }
  assert.throws(
    () => readUserJson(w.write('a.json', Buffer.from('\uFEFF{}', 'utf16le'))),
    /a\.json is not UTF-8 text/,
  );
});

test('a rename is tried again only on Windows, only while the file is held, and not for ever', () => {
  const attempt = (platform, code, failures) => {
    let calls = 0;
    try {
      renameOver('a', 'b', platform, () => {
        if (++calls <= failures) throw Object.assign(new Error(code), { code });
      });
      return ['renamed', calls];
    } catch (error) {
      return [error.code, calls];
    }
  };
  for (const code of ['EPERM', 'EACCES', 'EBUSY'])
    assert.deepEqual(attempt('win32', code, 2), ['renamed', 3]);
  assert.deepEqual(attempt('win32', 'EPERM', 99), ['EPERM', 20]);
  assert.deepEqual(attempt('win32', 'ENOENT', 1), ['ENOENT', 1]);
  assert.deepEqual(attempt('linux', 'EPERM', 1), ['EPERM', 1]);
});

test('writeAtomic replaces a file for its owner only, and a failure leaves nothing behind', async (t) => {
  const w = await createBareWorld(t, { git: false, files: { file: 'old', 'folder/kept': '' } });
  writeAtomic(w.path('file'), 'new');
  assert.equal(w.read('file'), 'new');
  if (!IS_WINDOWS) assert.equal(statSync(w.path('file')).mode & 0o777, 0o600);
  assert.throws(() => writeAtomic(w.path('folder'), 'new'));
  assert.deepEqual(namesIn(w.project).sort(), ['file', 'folder']);
});
