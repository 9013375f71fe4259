import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { REPO_ROOT } from '../support/binaries.ts';
import { POSIX } from '../support/machine.ts';

test('the example contract fails its check, is repaired and is applied', POSIX, () => {
  const output = execFileSync('npm', ['run', '--silent', 'example:contract'], {
    cwd: REPO_ROOT,
    encoding: 'utf8',
  });
  assert.match(output, /test\/slug\.test\.js: (Read-only file system|Operation not permitted)/i);
  assert.match(
    output,
    /for repair: .*'hello world' == 'hello-world'\nCheck passed after the repair: true/,
  );
  assert.match(
    output,
    /before apply: .* => title;\nsettle_bridge_task: applied\nYour file now: .*replaceAll/,
  );
});
