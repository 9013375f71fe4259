// The command line, as someone with the usual settings of Windows types it.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { assertCompleted, changesOf } from '../support/results.ts';
import { createWindowsWorld, DONE, inCmd, NPM_PROJECT, setOperator } from './support.ts';

const NOTES = 'src/my 笔记.txt';
/** What the installer of Git for Windows and its `git init` set. */
const GIT_FOR_WINDOWS = '[core]\nautocrlf = true\nignorecase = true\nfilemode = false\n';

const crlf = (text) => text.replaceAll('\n', '\r\n');

/** Runs a batch file with `words` as they stand, so that cmd.exe and Node split them. */
function typeInCmd(w, words) {
  const file = w.write(join(w.tmp, 'typed.cmd'), `@node "${SERVER}" ${words}\r\n`);
  return w.run('cmd.exe', ['/d', '/c', file]);
}

test('CRLF files are isolated, merged, reviewed and undone, however a path is spelt', async (t) => {
  const w = await createWindowsWorld(t, { git: false, name: "Ann's R&D (项目)" });
  const gitConfig = join(w.home, '.gitconfig');
  w.write(gitConfig, w.read(gitConfig) + GIT_FOR_WINDOWS);
  const files = { ...NPM_PROJECT, [NOTES]: 'a\nb\nc\n' };
  for (const [path, text] of Object.entries(files)) w.write(path, crlf(text));
  w.git('init', '--quiet');
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Start');
  const config = JSON.stringify({ checks: { unit: { command: ['npm', 'test'] } } }, null, 2);
  w.write(join(w.bridgeHome, 'config.json'), `\ufeff${crlf(config)}`);
  const cwd = w.project.toLowerCase();
  const cli = async (...args) => JSON.parse((await w.cli([...args, '--json'], { cwd })).stdout);

  w.codexModel.setScript([setOperator('-', '+'), inCmd('echo d>> "src\\my 笔记.txt"'), DONE]);
  const contract = ['--write', '.\\SRC\\', '--check', 'node .\\check.js', '--check-id', 'unit'];
  const { taskId, grant, checks } = assertCompleted(
    await cli('run', 'Fix.', '--isolate', ...contract),
  );
  assert.deepEqual(grant.writablePaths, ['src']);
  assert.equal(checks.filter(({ passed }) => passed).length, 2);

  w.write(NOTES, crlf('A\nb\nc\n'));
  const applied = await cli('apply', taskId);
  assert.deepEqual(changesOf(applied), [`modified ${NOTES}`, 'modified src/sum.js']);
  assert.equal(w.read(NOTES), crlf('A\nb\nc\nd\n'));
  const fixed = 'module.exports = (a, b) => a + b;';
  assert.equal(w.read('src/sum.js'), `${fixed}\r\n`);

  const spellings = ['src\\sum.js', '.\\src\\sum.js', join(cwd, 'src', 'sum.js')];
  const finding = { severity: 'low', line: 1, detail: 'Say why.' };
  const findings = spellings.map((file) => ({ ...finding, title: file, file }));
  w.codexModel.setScript([{ say: JSON.stringify({ summary: 'Reviewed.', findings }) }]);
  const review = assertCompleted(await cli('review', '.\\SRC\\'));
  assert.match(w.codexModel.requests.at(-1).userTexts.at(-1), /whole file: src\/sum\.js/);
  assert.deepEqual(
    review.findings.map(({ file, code }) => ({ file, code })),
    spellings.map(() => ({ file: 'src/sum.js', code: fixed })),
  );

  assert.deepEqual(changesOf(await cli('undo', taskId, '.\\SRC\\sum.js')), ['modified src/sum.js']);
  assert.deepEqual(changesOf(await cli('undo', taskId)), [`modified ${NOTES}`]);
  assert.equal(w.read('src/sum.js'), crlf(files['src/sum.js']));
  assert.equal(w.read(NOTES), crlf('A\nb\nc\n'));
});

test('quotes that cmd.exe reads otherwise than they were meant start no task', async (t) => {
  const w = await createWindowsWorld(t, { git: false });
  const refusals = {
    '--write ".\\my src\\" --isolate': /--write holds a quote.*End the path with "\/"/s,
    '--cwd "my src\\"': /--cwd holds a quote/,
    "--check 'npm test'": /In cmd\.exe, only double quotes/,
  };
  for (const [words, advice] of Object.entries(refusals)) {
    const { code, stderr } = await typeInCmd(w, `run Fix ${words}`);
    assert.equal(code, 2, stderr);
    assert.match(stderr, advice);
  }
  assert.equal(w.codexModel.requests.length, 0);
});
