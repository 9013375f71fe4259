import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import {
  Child,
  describeExit,
  run,
} from '../../plugins/codex-capability-bridge/src/base/process.ts';
import { identify, isAlive } from '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { until } from '../support/wait.ts';
import { createBareWorld } from '../support/world.ts';

const node = (source, ...args) => ({ file: process.execPath, args: ['-e', source, ...args] });
const FOREVER = 'setInterval(() => {}, 1000);';
const startsGrandchild = (detached) =>
  `const child = require('child_process').spawn(process.execPath, ['-e', '${FOREVER}'], { stdio: 'inherit', detached: ${detached} });
   child.unref(); console.log(String(child.pid));`;
const envOf = async (t) => (await createBareWorld(t, { git: false })).env;

test('arguments and input arrive unchanged; output and the exit code come back', async (t) => {
  const text = 'a "b" %PATH% $HOME & ^ 猫\nsecond';
  const source =
    'process.stdin.pipe(process.stdout); process.stderr.write(process.argv[1]); process.exitCode = 3';
  const result = await run(node(source, text), { env: await envOf(t), input: text });
  assert.deepEqual(
    [String(result.stdout), result.stderr, result.stoppedBy],
    [text, text, undefined],
  );
  assert.equal(describeExit(result), 'exited with code 3');
});

test('a failed start comes back as a result', async (t) => {
  const w = await createBareWorld(t, { git: false, files: { plain: '' } });
  for (const file of [w.path('missing'), w.path('plain'), w.path('plain/below')]) {
    assert.match(
      describeExit(await run({ file, args: [] }, { env: w.env })),
      /^could not be started/,
    );
  }
});

test('a deadline, an abort and too much output each stop the program, and say so', async (t) => {
  const env = await envOf(t);
  assert.equal((await run(node(FOREVER), { env, timeoutMs: 50 })).stoppedBy, 'timeout');
  assert.equal(
    (await run(node(FOREVER), { env, signal: AbortSignal.abort() })).stoppedBy,
    'signal',
  );
  const flood = await run(node('setInterval(() => console.log("x".repeat(1e5)), 1)'), {
    env,
    maxBytes: 1000,
  });
  assert.equal(flood.stoppedBy, 'size');
  assert.ok(flood.stdout.length < 200_000);
});

test('only the end of stderr is kept, and unread input is no fault', async (t) => {
  const source = 'process.stderr.write("x".repeat(1e5) + "end")';
  const { stderr, code } = await run(node(source), { env: await envOf(t), input: 'x'.repeat(1e6) });
  assert.deepEqual([code, stderr.length, stderr.slice(-3)], [0, 16_000, 'end']);
});

test('stop closes stdin first, and ends with SIGKILL', { skip: IS_WINDOWS }, async (t) => {
  const env = await envOf(t);
  assert.equal((await new Child(node('process.stdin.resume()'), { env }).stop(30_000)).code, 0);
  const stubborn = new Child(
    node(`process.on('SIGTERM', () => {}); console.log('ready'); ${FOREVER}`),
    { env },
  );
  await once(stubborn.process.stdout, 'data');
  assert.equal((await stubborn.stop()).signal, 'SIGKILL');
});

test('stop ends a grandchild too', async (t) => {
  const child = new Child(node(startsGrandchild(false) + FOREVER), { env: await envOf(t) });
  const grandchild = identify(Number(String(await once(child.process.stdout, 'data'))));
  assert.ok(isAlive(grandchild));
  await child.stop();
  await until(() => !isAlive(grandchild));
});

test('an exit ends the group, and a daemon that holds the pipes does not hold the result', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createBareWorld(t, { git: false });
  await run(node(startsGrandchild(false)), { env: w.env });
  await until(() => w.processes().length === 0);
  const { stdout, stoppedBy } = await run(node(startsGrandchild(true)), { env: w.env });
  assert.deepEqual([stoppedBy, w.processes().map(({ pid }) => pid)], [undefined, [Number(stdout)]]);
});

test('a start that Node refuses at once ends like any other failed start', {
  skip: IS_WINDOWS,
}, async () => {
  const starts = [
    [node('', 'x'.repeat(3_000_000)), undefined, 'E2BIG'],
    [node(''), process.execPath, 'ENOTDIR'],
  ];
  for (const [command, cwd, code] of starts) {
    const child = new Child(command, { cwd, env: {} });
    child.process.stdin.write('unread');
    assert.equal((await child.stop()).startError.code, code);
  }
});

test('stderr is masked before it is cut', async () => {
  for (const noise of [15_980, 71_980]) {
    const source = `console.error('sk-' + 'a1B2'.repeat(10), '.'.repeat(${noise}))`;
    const { stderr } = await run(node(source), { env: {} });
    assert.deepEqual([stderr.includes('a1B2'), stderr.endsWith('...\n')], [false, true]);
  }
});
