// The operations on a patch, on random trees. Git is the judge of the diff.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Blobs } from '../../plugins/codex-capability-bridge/src/patch/blobs.ts';
import { diffOf, diffStatOf } from '../../plugins/codex-capability-bridge/src/patch/diff.ts';
import { editsBetween } from '../../plugins/codex-capability-bridge/src/patch/line-diff.ts';
import { withMoves } from '../../plugins/codex-capability-bridge/src/patch/moves.ts';
import {
  compose,
  invert,
  only,
  pathsOf,
  rebase,
  without,
} from '../../plugins/codex-capability-bridge/src/patch/patch.ts';
import {
  bytesOfMarked,
  withBytesMarked,
} from '../../plugins/codex-capability-bridge/src/patch/raw-bytes.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { createBareWorld } from '../support/world.ts';

const NAMES = ['a', 'b.txt', '中文', 'sp ace', '-x', 'q"\n', 'back\\slash'];
const LINES = [
  'one\n',
  'two\n',
  'three\r\n',
  '\n',
  '}\n',
  'function é() {\n',
  '-- sql\n',
  '\\ odd\n',
];

function randomLines(random, most) {
  return Array.from({ length: random.int(0, most) }, () => random.pick(LINES));
}

/** A tree is a map from paths to states. Each is like `earlier`, so that diffs have context. */
function randomTree(random, blobs, earlier = new Map()) {
  const tree = new Map(earlier);
  for (const path of random.shuffle(NAMES).slice(0, 4)) {
    const lines =
      tree.get(path)?.kind === 'file'
        ? blobs
            .read(tree.get(path).hash)
            .toString()
            .split(/(?<=\n)/)
        : randomLines(random, 30);
    for (const _ of 'abc')
      lines.splice(random.int(0, lines.length), random.int(0, 2), ...randomLines(random, 2));
    const text = lines.join('') + random.pick(['', '', 'no end']);
    const file = {
      kind: 'file',
      mode: random.pick([0o644, 0o755]),
      hash: blobs.put(Buffer.from(text)),
    };
    const link = {
      kind: 'link',
      mode: 0o777,
      hash: blobs.put(Buffer.from(random.pick(['a', 'x']))),
    };
    const state = random.pick([file, file, file, link, undefined]);
    if (state) tree.set(path, state);
    else tree.delete(path);
  }
  return tree;
}

function between(from, to) {
  return NAMES.map((path) => ({
    path,
    before: from.get(path) ?? null,
    after: to.get(path) ?? null,
  })).filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
}

const sorted = (patch) => patch.toSorted((one, other) => (one.path < other.path ? -1 : 1));

test('patches compose, invert and split as the trees between them do', async (t) => {
  const w = await createBareWorld(t, { git: false });
  const blobs = new Blobs(w.path('blobs'));
  for (let seed = 1; seed <= 40; seed++) {
    const random = createRandom(seed);
    const a = randomTree(random, blobs);
    const b = randomTree(random, blobs, a);
    const c = randomTree(random, blobs, b);
    const first = between(a, b);
    const second = between(b, c);
    const same = (one, other) => assert.deepEqual(sorted(one), sorted(other), `seed ${seed}`);
    same(compose([first, second]), between(a, c));
    same(compose([first, invert(first)]), []);
    same(invert(compose([first, second])), compose([invert(second), invert(first)]));
    const some = random.shuffle(NAMES).slice(0, 3);
    same(compose([only(first, some), without(first, some)]), first);
    same(only(compose([first, second]), some), compose([only(first, some), only(second, some)]));
    if (!POSIX.skip) same(rebase(rebase(first, '/p/q', '/p'), '/p', '/p/q'), first);
  }
});

test('git applies each diff, and counts the same lines in it', POSIX, async (t) => {
  const w = await createBareWorld(t);
  const blobs = new Blobs(join(w.root, 'blobs'));
  for (let seed = 1; seed <= 40; seed++) {
    const random = createRandom(seed);
    const from = randomTree(random, blobs);
    const to = randomTree(random, blobs, from);
    const patch = between(from, to);
    for (const path of NAMES) rmSync(w.path(path), { force: true });
    for (const [path, { kind, mode, hash }] of from) {
      if (kind === 'link') symlinkSync(blobs.read(hash), w.path(path));
      else w.write(path, blobs.read(hash), { mode });
    }
    const file = w.write(join(w.root, 'diff'), await diffOf(patch, blobs, () => false));
    const counts = w.git('apply', '--allow-empty', '--numstat', file).matchAll(/^(\d+)\t(\d+)/gm);
    const stat = { files: patch.length, added: 0, removed: 0 };
    for (const [, added, removed] of counts) {
      stat.added += Number(added);
      stat.removed += Number(removed);
    }
    assert.deepEqual(await diffStatOf(patch, blobs), stat, `seed ${seed}`);
    w.git('apply', '--allow-empty', '--whitespace=nowarn', file);
    for (const [path, { kind, hash }] of to) {
      const bytes =
        kind === 'link' ? readlinkSync(w.path(path), 'buffer') : readFileSync(w.path(path));
      assert.deepEqual(bytes, blobs.read(hash), `seed ${seed}: ${path}`);
    }
  }
});

/** The length of the longest common subsequence, the slow and certain way. */
function commonLength(one, other) {
  let row = Array(other.length + 1).fill(0);
  for (const line of one) {
    const next = [0];
    for (const [index, each] of other.entries())
      next.push(line === each ? row[index] + 1 : Math.max(row[index + 1], next[index]));
    row = next;
  }
  return row.at(-1);
}

function edited(before, after, edits) {
  return edits.reduceRight(
    (lines, edit) =>
      lines.toSpliced(
        edit.before.start,
        edit.before.end - edit.before.start,
        ...after.slice(edit.after.start, edit.after.end),
      ),
    before,
  );
}

test('a diff has the fewest edits, and a long one is still right', () => {
  const random = createRandom(1);
  for (let round = 0; round < 500; round++) {
    const before = randomLines(random, 25);
    const after = randomLines(random, 25);
    const edits = editsBetween(before, after);
    const removed = edits.reduce((sum, edit) => sum + edit.before.end - edit.before.start, 0);
    assert.deepEqual(edited(before, after, edits), after, `round ${round}`);
    assert.equal(before.length - removed, commonLength(before, after), `round ${round}`);
  }
  const long = Array.from({ length: 6000 }, (_, index) => `${index % 700}\n`);
  for (const other of [random.shuffle(long), long.slice(4000), long.toReversed().slice(5900)])
    assert.deepEqual(edited(long, other, editsBetween(long, other)), other);
});

test('a move is found, also with an edit', async (t) => {
  const w = await createBareWorld(t, { git: false });
  mkdirSync(w.path('blobs'));
  const blobs = new Blobs(w.path('blobs'));
  const file = (text) => ({ kind: 'file', mode: 0o644, hash: blobs.put(Buffer.from(text)) });
  const gone = (path, text) => ({ path, before: file(text), after: null });
  const added = (path, text) => ({ path, before: null, after: file(text) });
  const patch = [
    gone('a', 'a\nb\nc\n'),
    gone('bin', '\0'),
    gone('x', 'x\n'),
    added('b', 'a\nb\nd\n'),
    added('bin2', '\0'),
    added('y', 'y\n'),
  ];
  const moves = await withMoves(patch, blobs);
  assert.deepEqual(pathsOf(moves), ['x', 'b', 'bin2', 'y']);
  assert.deepEqual(
    moves.map(({ movedFrom }) => movedFrom),
    [undefined, 'a', 'bin', undefined],
  );
});

test(
  "a diff names each mode that git's lines do not tell, and git applies it",
  POSIX,
  async (t) => {
    const w = await createBareWorld(t, { files: { 'c.js': 'x', 'run.sh': 'x' } });
    const umask = process.umask(0o022);
    t.after(() => process.umask(umask));
    const blobs = new Blobs(join(w.root, 'blobs'));
    const file = (mode) => mode && { kind: 'file', mode, hash: blobs.put(Buffer.from('x')) };
    const chmod = (path, before, after) => ({ path, before: file(before), after: file(after) });
    const patch = [
      chmod('c.js', 0o644, 0o4755),
      chmod('key', 0o600, 0o644),
      chmod('new', null, 0o666),
      chmod('plain', null, 0o644),
      chmod('run.sh', 0o644, 0o755),
    ];
    const folders = [
      { path: 'open', before: 0o755, after: 0o777 },
      { path: 'made', before: null, after: 0o755 },
    ];
    const diff = await diffOf(patch, blobs, () => false, folders);
    assert.deepEqual(diff.match(/^#.*/gm), [
      '# Mode 4755 (was 644): c.js',
      '# Mode 644 (was 600): key',
      '# Mode 666: new',
      '# Mode 777 (was 755): open/',
    ]);
    w.git('apply', w.write(join(w.root, 'diff'), diff));
    assert.equal(w.read('new'), 'x');
  },
);

test('bytes that are not UTF-8 are marked, and come back as they were', () => {
  const latin1 = Buffer.from('caf\xe9 ', 'latin1');
  assert.equal(withBytesMarked(Buffer.concat([latin1, Buffer.from('中')])), 'caf‹0xE9› 中');
  const random = createRandom(1);
  const texts = ['a', '\n', 'é', '中', '😀', '‹0xE9›', '‹', '0x', '\ufffd', '\ufeff'];
  const piece = () => Buffer.from(random.chance() ? random.pick(texts) : [random.int(0x80, 0xff)]);
  for (let round = 0; round < 2000; round++) {
    const bytes = Buffer.concat(Array.from({ length: random.int(0, 8) }, piece));
    assert.deepEqual(bytesOfMarked(withBytesMarked(bytes)), bytes, `round ${round}`);
  }
});
