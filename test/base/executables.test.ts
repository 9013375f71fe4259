import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { describe, test } from 'node:test';
import { findCommand } from '../../plugins/codex-capability-bridge/src/base/executables.ts';
import { fakeMachine } from '../support/fake-machine.ts';
import { IS_WINDOWS, machineProgram } from '../support/machine.ts';
import { createBareWorld } from '../support/world.ts';

const NPM_FOLDER = IS_WINDOWS
  ? join(dirname(process.execPath), 'node_modules', 'npm')
  : join(realpathSync(machineProgram('npm')), '..', '..');
const cmdShim = createRequire(join(NPM_FOLDER, 'package.json'))('cmd-shim');

const BIN = 'C:\\Users\\小 明 & co\\AppData\\Roaming\\npm';
const node = (...args) => ({ file: process.execPath, args });
const direct = (file) => ({ file, args: [] });
const onWindows = (name, files, Path = BIN) =>
  findCommand(name, { Path }, undefined, fakeMachine('win32', files));

/** The files that `npm install -g` leaves in BIN for a program `tool`, with shims from npm's own generator. */
async function installed(t, target, content) {
  const w = await createBareWorld(t, { git: false, files: { [target]: content } });
  await cmdShim(w.path(target), w.path('tool'));
  const names = [target, 'tool', 'tool.cmd', 'tool.ps1'];
  return Object.fromEntries(
    names.map((name) => [`${BIN}\\${name.replaceAll('/', '\\')}`, w.read(name)]),
  );
}

describe('Windows', () => {
  for (const [kind, target, content, expected] of [
    ['a script', 'node_modules/@openai/codex/bin/codex.js', '#!/usr/bin/env node\n', node],
    ['a script with no ending', 'node_modules/typescript/bin/tsc', '#!/usr/bin/env node\n', node],
    [
      'a script with flags',
      'node_modules/a/a.js',
      '#!/usr/bin/env node --no-warnings\n',
      (path) => node('--no-warnings', path),
    ],
    ['a binary', 'node_modules/@anthropic-ai/claude-code/bin/claude.exe', 'MZ', direct],
    [
      'a shell script, which needs a shell',
      'node_modules/a/a.sh',
      '#!/usr/bin/env bash\n',
      () => undefined,
    ],
  ]) {
    test(`npm's shim for ${kind}`, async (t) => {
      const files = await installed(t, target, content);
      const [targetPath] = Object.keys(files);
      for (const name of ['tool', 'TOOL.CMD', `${BIN}\\tool`, `${BIN}\\tool.cmd`]) {
        assert.deepEqual(onWindows(name, files), expected(targetPath), name);
      }
      delete files[targetPath];
      assert.equal(onWindows('tool', files), undefined);
    });
  }

  test("Node's own npm.cmd and npx.cmd", () => {
    for (const name of ['npm', 'npx']) {
      const script = `${BIN}\\node_modules\\npm\\bin\\${name}-cli.js`;
      const shim = readFileSync(join(NPM_FOLDER, 'bin', `${name}.cmd`), 'utf8');
      assert.deepEqual(
        onWindows(name, { [`${BIN}\\${name}.cmd`]: shim, [script]: '' }),
        node(script),
      );
    }
  });

  test('a shim that calls a shim is followed, and a loop ends', () => {
    const files = {
      'C:\\a\\tool.cmd': '@"%~dp0\\..\\b\\tool.cmd"   %*\r\n',
      'C:\\b\\tool.exe': '',
    };
    const withSecond = (text) => onWindows('tool', { ...files, 'C:\\b\\tool.cmd': text }, 'C:\\a');
    assert.deepEqual(withSecond('@"%~dp0tool.exe" %*'), direct('C:\\b\\tool.exe'));
    assert.equal(withSecond('@"%~dp0tool.cmd" %*'), undefined);
  });

  test('Store aliases, relative entries and other batch files are passed over; quotes are allowed', () => {
    const skipped = [
      'C:\\Local\\Microsoft\\WindowsApps',
      'C:\\Program Files\\windowsapps\\OpenAI.Codex_1\\app',
      '.',
      'bin',
    ];
    const files = Object.fromEntries(
      [...skipped, 'C:\\My Tools'].map((folder) => [`${folder}\\codex.exe`, '']),
    );
    files['C:\\batch\\codex.cmd'] = '@echo off\r\nwsl codex %*\r\n';
    const path = [...skipped, '', 'C:\\batch', '"C:\\My Tools"'].join(';');
    assert.deepEqual(onWindows('codex', files, path), direct('C:\\My Tools\\codex.exe'));
  });
});

describe('POSIX', { skip: IS_WINDOWS }, () => {
  const program = (w, path) => w.write(path, '#!/bin/sh\n', { mode: 0o755 });

  test('the first program on PATH wins over relative entries, folders, plain files and broken links', async (t) => {
    const w = await createBareWorld(t, {
      git: false,
      files: { 'folder/tool/x': '', 'plain/tool': '', file: '' },
    });
    mkdirSync(w.path('loop'));
    symlinkSync('tool', w.path('loop/tool'));
    const viaCwd = relative(process.cwd(), dirname(program(w, 'relative/tool')));
    for (const folder of ['first 猫', 'second']) program(w, `${folder}/tool`);
    const folders = ['folder', 'plain', 'file', 'loop', 'first 猫', 'second'].map((name) =>
      w.path(name),
    );
    assert.deepEqual(
      findCommand('tool', { PATH: ['', viaCwd, ...folders].join(':') }),
      direct(w.path('first 猫/tool')),
    );
    assert.equal(findCommand('tool', {}), undefined);
  });

  test('only a path with a slash is looked for in the given folder', async (t) => {
    const w = await createBareWorld(t, { git: false });
    const path = program(w, 'check');
    assert.deepEqual(findCommand('./check', {}, w.project), direct(path));
    assert.equal(findCommand('check', { PATH: '.' }, w.project), undefined);
    assert.equal(findCommand('./check', { PATH: w.project }), undefined);
  });

  test('a link to a script starts with this Node; a link to a program keeps its name', async (t) => {
    const w = await createBareWorld(t, { git: false });
    symlinkSync(w.write('cli.mjs', ''), join(w.bin, 'script'));
    symlinkSync(program(w, 'manager'), join(w.bin, 'managed'));
    assert.deepEqual(findCommand('script', w.env), node(w.path('cli.mjs')));
    assert.deepEqual(findCommand('managed', w.env), direct(join(w.bin, 'managed')));
  });
});
