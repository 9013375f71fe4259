// Of the bridge's home, an agent or a check sees only its own scratch and worktree.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { bash, claudeBridge, NEEDS_SHELL } from '../../agents/claude/helpers.ts';
import { codexWorld } from '../../agents/codex/helpers.ts';
import { assertCompleted } from '../../support/results.ts';
import { DONE, denyAsUser, filesHolding } from './helpers.ts';

const FILES = { '.gitignore': '.env\n', '.env': 'STRIPE_KEY=heron\n', 'src/a.js': 'otter\n' };
/** Spelled so that the command does not find itself in a log. */
const SEARCH = `grep -srhoE 'her[o]n|sto[a]t' "$HOME/.codex-bridge"; cat src/a.js; echo marten > "$TMPDIR/t"; cat "$TMPDIR/t"`;
const PLACES = [
  {},
  { writablePaths: ['.'] },
  { writablePaths: ['.'], isolate: true },
  { writablePaths: ['src'], isolate: true },
];

for (const codex of ['new', 'old', 'oldest']) {
  test(`the ${codex} Codex, its checks and Claude`, NEEDS_SHELL, async (t) => {
    const { w, ask } = await codexWorld(t, { codex, files: FILES, config: {} });
    denyAsUser(w, 'Read(.env)');
    const earlier = [{ shell: 'echo stoat > src/b.js' }, { say: 'stoat' }];
    assertCompleted(await ask(earlier, { writablePaths: ['src'], isolate: true }));
    w.write(join(w.bridgeHome, 'saved/0123456789ab/undo/a.txt'), 'stoat\n');

    for (const place of codex === 'new' ? PLACES : PLACES.slice(-1)) {
      const copies = [];
      const script = (_request, index) => {
        if (index === 0) return { shell: SEARCH };
        copies.push(...filesHolding(w.bridgeHome, /heron/));
        return DONE;
      };
      const args = { ...place, checks: [['sh', '-c', SEARCH]] };
      const result = assertCompleted(await ask(script, args));
      for (const seen of [w.codexModel.requests[1].toolOutputs[0], result.checks[0].output]) {
        assert.match(seen, /otter\s+marten/, JSON.stringify(place));
        assert.doesNotMatch(seen, /heron|stoat/, JSON.stringify(place));
      }
      assert.deepEqual(copies, []);
    }

    if (codex !== 'new') return;
    const claude = await claudeBridge(w);
    for (const isolate of [false, true]) {
      const { seen } = await claude.ask([bash(SEARCH)], { writablePaths: ['.'], isolate });
      assert.match(seen[0].text, /otter\s+marten/);
      assert.doesNotMatch(seen[0].text, /heron|stoat/);
    }
  });
}
