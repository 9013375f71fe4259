import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { TYPESCRIPT } from '../../scripts/lib/packages.mjs';
import { EXE } from './binaries.ts';
import { needs } from './needs.ts';
import { createBareWorld } from './world.ts';

const urlOf = (name) => new URL(name, import.meta.url).href;
const SAMPLE = `
import { test } from 'node:test';
import { needs } from ${JSON.stringify(urlOf('needs.ts'))};
test('has all', needs('make'), () => console.log('ran with make'));
test('lacks one', needs('make', 'mvn'), () => console.log('ran with mvn'));
test('is for another platform', { skip: true }, () => {});
`;

/** Runs the sample on a PATH that has `make` and nothing else. */
async function runSample(t, env) {
  const files = { 'sample.test.mjs': SAMPLE, [join('programs', `make${EXE}`)]: '' };
  const w = await createBareWorld(t, { git: false, files });
  const args = [...TYPESCRIPT, '--test', `--test-reporter=${urlOf('reporter.mjs')}`];
  return w.run(process.execPath, [...args, 'sample.test.mjs'], {
    env: { PATH: w.path('programs'), ...env },
  });
}

test('a test that lacks a program is skipped, and the summary says what to install', async (t) => {
  const { code, stdout } = await runSample(t);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /ran with make/);
  assert.doesNotMatch(stdout, /ran with mvn/);
  assert.match(
    stdout,
    /lack of a program: 1\. To run them:\n {2}mvn: bash scripts\/install-toolchains\.sh\n$/,
  );
});

test('under CI=true it fails instead', async (t) => {
  const { code, stdout } = await runSample(t, { CI: 'true' });
  assert.equal(code, 1, stdout);
  assert.match(stdout, /ran with make/);
  assert.doesNotMatch(stdout, /ran with mvn/);
  assert.match(stdout, /must have mvn \(bash scripts\/install-toolchains\.sh\)/);
});

test('a program with no install hint is refused', () => {
  assert.throws(() => needs('mkae'), /Add "mkae" to/);
});
