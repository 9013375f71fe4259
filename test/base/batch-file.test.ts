// The line that cmd.exe gets. test/windows runs such lines.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { batchCommand } from '../../plugins/codex-capability-bridge/src/base/batch-file.ts';
import { commandOnWindows } from '../../plugins/codex-capability-bridge/src/plan/check-program.ts';
import { fakeMachine } from '../support/fake-machine.ts';

const lineOf = (command) => command?.env?.CODEX_BRIDGE_BATCH_LINE;
const withWord = (word, script = 'tool %*') => batchCommand('C:\\a.bat', script, [word], {});

test('each argument is quoted so that cmd.exe acts on none, and stays off its command line', () => {
  for (const [word, quoted] of [
    ['test', 'test'],
    [':app:test', ':app:test'],
    ['out\\', 'out\\'],
    ['', '""'],
    ['a&b', '"a&b"'],
    ['a^b', '"a^b"'],
    ['!PATH!', '"!PATH!"'],
    ['a=b,c', '"a=b,c"'],
    ['" & calc & "', '""" & calc & """'],
    ['a\\"b', '"a\\\\""b"'],
    ['C:\\my folder\\', '"C:\\my folder\\\\"'],
    ['猫', '"猫"'],
  ]) {
    const command = withWord(word);
    assert.equal(lineOf(command), `"C:\\a.bat" ${quoted}`);
    assert.equal(command.file, 'C:\\Windows\\System32\\cmd.exe');
    assert.equal(command.args.join(' '), '/d /e:on /v:off /s /c %CODEX_BRIDGE_BATCH_LINE%');
  }
});

test('an argument that cannot stay text is refused', () => {
  assert.throws(() => withWord('a\nb'), /line break/);
  assert.throws(() => withWord('%PATH%'), /start of a variable/);
  assert.throws(() => withWord('a\rb'), /line break/);
  assert.throws(() => withWord('a'.repeat(8000)), /limit is 8000/);
  assert.throws(() => withWord('hi!', 'setlocal EnableDelayedExpansion'), /delayed expansion/);
  assert.throws(() => withWord('^', '@echo off\r\nCALL other.bat %*'), /"call"/);
  assert.throws(() => withWord('a^b', 'call :step "%~1"'), /"call"/);
  assert.ok(withWord('^', '@rem call it with %*\r\ncall :check\r\ntool %*'));
});

test("a check finds a batch file as a shell does, and runs all of the project's own", () => {
  const shim = '"%dp0%\\node.exe" "%dp0%\\cli.js" %*';
  const machine = fakeMachine('win32', {
    'C:\\p\\gradlew': '#!/bin/sh',
    'C:\\p\\gradlew.bat': '',
    'C:\\p\\test.cmd': `set CI=1\r\n${shim}`,
    'C:\\p\\cli.js': '',
    'C:\\maven\\mvn.cmd': '',
    'C:\\npm\\mvn.exe': '',
    'C:\\npm\\jest.cmd': shim,
    'C:\\npm\\cli.js': '',
  });
  const find = (...argv) =>
    commandOnWindows(argv, { Path: '.;C:\\maven;C:\\npm' }, 'C:\\p', machine);
  assert.equal(lineOf(find('./gradlew.bat', 'test')), '"C:\\p\\gradlew.bat" test');
  assert.equal(lineOf(find('./gradlew')), '"C:\\p\\gradlew.bat"');
  assert.equal(lineOf(find('.\\test.cmd')), '"C:\\p\\test.cmd"');
  assert.equal(lineOf(find('mvn', 'verify')), '"C:\\maven\\mvn.cmd" verify');
  assert.deepEqual(find('jest', 'a\nb').args, ['C:\\npm\\cli.js', 'a\nb']);
  assert.equal(find('gradlew'), undefined);
});
