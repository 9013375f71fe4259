import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  digest,
  OutputBuffer,
} from '../../plugins/codex-capability-bridge/src/delegation/checks/output.ts';
import { refusalsIn } from '../../plugins/codex-capability-bridge/src/delegation/checks/refusals.ts';

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

test('a long output keeps its failure, wherever it lies', () => {
  const passes = lines(
    60_000,
    (index) => `ok ${index} - handles an Error as expected, case ${index}`,
  );
  const frames = lines(200, (index) => `\tat org.junit.Runner.step${index}(Runner.java:${index})`);
  const failure = 'java.lang.AssertionError: expected:<1234> but was:<618>';
  const whole = Buffer.from(
    [passes, `\x1b[31m${failure}\x1b[0m`, frames, passes, frames, 'BUILD FAILURE'].join('\n'),
  );
  const buffer = new OutputBuffer();
  for (let at = 0; at < whole.length; at += 8192) buffer.add(whole.subarray(at, at + 8192));
  const kept = digest(buffer.text());
  assert.ok(kept.length < 6200, String(kept.length));
  assert.ok(kept.includes(`\n${failure}\n\tat org.junit.Runner.step0`), kept);
  assert.ok(kept.endsWith('BUILD FAILURE'));
});

test("each toolchain's complaint names the refused path", {
  skip: process.platform === 'win32',
}, () => {
  const access = { cwd: '/p', writable: [{ path: '/p/src' }], readOnly: [] };
  for (const [output, path] of [
    ["Error: EROFS: read-only file system, open '/p/dist/a.js'", '/p/dist/a.js'],
    ["OSError: [Errno 30] Read-only file system: 'out/a b.txt'", '/p/out/a b.txt'],
    ['sh: 1: cannot create logs/a b: Read-only file system', '/p/logs/a b'],
    ['/usr/bin/ld: cannot open output file total_test: Read-only file system', '/p/total_test'],
    ['java.io.FileNotFoundException: /p/core/out.txt (Read-only file system)', '/p/core/out.txt'],
    ['go: open /home/u/go/pkg/x.lock: read-only file system', '/home/u/go/pkg/x.lock'],
    [
      'error: failed to open `/p/out/.cargo-lock`\n\nCaused by:\n  Read-only file system (os error 30)',
      '/p/out/.cargo-lock',
    ],
    ["npm warn cache EROFS: read-only file system, open '/home/u/.npm/x'", undefined],
    ["touch: cannot touch '/etc/x': Read-only file system\nAssertionError: 1 != 2", undefined],
    ["Error: EPERM: operation not permitted, chown '/p/src/a.js'", undefined],
  ]) {
    assert.equal(refusalsIn(output, access)[0]?.path, path, output);
  }
});
