// The terminal's diff hides no change.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { inProcess, shell } from '../support/in-process.ts';
import { needsOnLinux } from '../support/needs.ts';
import { openTerminal } from '../support/tmux.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');

test(
  'a diff shows line ends, unseen characters, bytes and modes',
  needsOnLinux('tmux'),
  async (t) => {
    const { w, delegate } = await inProcess(t, {
      files: {
        'ends.txt': 'a\n',
        'dos.txt': 'one\r\n',
        'code.js': 'let a\n',
        'l.properties': latin1('x=caf\xe9\n'),
        'src/key.txt': 'k\n',
        '.env': latin1('DB_PASSWORD=tr\xe8s-secret-42\n'),
      },
    });
    const run = (line) => delegate([shell(line)], { writablePaths: ['.'], isolate: true });
    const { taskId } = await run(String.raw`
    printf 'a\r\n' > ends.txt
    printf 'two\r\n' > dos.txt
    printf 'let\342\200\256 a\342\200\213\033\n' > code.js
    printf 'x=caf\350\n' > l.properties
    chmod 666 src/key.txt; chmod 777 src`);

    const terminal = openTerminal(w, [process.execPath, SERVER, 'diff', taskId]);
    assert.equal(await terminal.exitCode(), 0);
    const screen = terminal.screen().replace(/ +$/gm, '');
    assert.deepEqual(screen.match(/^[-+]\w.*/gm), [
      '-let a',
      '+let‹U+202E› a‹U+200B›‹U+001B›',
      '-one',
      '+two',
      '-a',
      '+a␍',
      '-x=caf‹0xE9›',
      '+x=caf‹0xE8›',
    ]);
    assert.match(screen, /^# Mode 666 \(was \d+\): src\/key\.txt\n# Mode 777 \(was \d+\): src\/$/m);

    await w.run('sh', ['-c', '"$0" "$1" diff | git apply', process.execPath, SERVER]);
    assert.deepEqual(readFileSync(w.path('l.properties')), latin1('x=caf\xe8\n'));
    assert.equal(w.read('ends.txt'), 'a\r\n');

    await run(String.raw`printf 'use tr\350s-secret-42\n' > notes.txt`);
    assert.match((await w.cli(['diff'])).stdout, /^\+use \S*REDACTED\]$/m);
  },
);
