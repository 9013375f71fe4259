import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  digest,
  OutputBuffer,
} from '../../../plugins/codex-capability-bridge/src/judges/checks/output.ts';
import { refusalsIn } from '../../../plugins/codex-capability-bridge/src/judges/checks/refusals.ts';
import { POSIX } from '../../support/machine.ts';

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

const access = { cwd: '/p', writable: [{ path: '/p/src' }], readOnly: [] };

test("each toolchain's complaint names the refused path", POSIX, () => {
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
    ["EBUSY: resource busy or locked, rmdir '/p/src'", '/p/src'],
    ["npm warn cache EROFS: read-only file system, open '/home/u/.npm/x'", undefined],
    ["touch: cannot touch '/etc/x': Read-only file system\nAssertionError: 1 != 2", undefined],
    ["Error: EPERM: operation not permitted, chown '/p/src/a.js'", undefined],
  ]) {
    assert.equal(refusalsIn(output, { access })[0]?.path, path, output);
  }
});

test("an error in a test's title or source is not blamed on the sandbox", POSIX, () => {
  for (const [output, cause] of [
    ['not ok 1 maps EAI_AGAIN to a retry', undefined],
    ['  ● client › retries on getaddrinfo EAI_AGAIN', undefined],
    ['  1) says that the network is unreachable', undefined],
    ['      maps ENETUNREACH to a retry:', undefined],
    ["> 12 |   throw new Error('connect ENETUNREACH');", undefined],
    ["not ok 2 - reports read-only file system for 'out/a'", undefined],
    ['✖ explains listen EPERM on /run/a.sock', undefined],
    ['not ok 1 fetches\n  error: getaddrinfo EAI_AGAIN example.com', 'network'],
    ['npm error code EAI_AGAIN', 'network'],
    ['curl: (6) Could not resolve host: example.com', 'network'],
  ]) {
    assert.equal(refusalsIn(output, { access })[0]?.what, cause, output);
  }
});
