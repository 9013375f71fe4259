// The main job, under the settings of a user with sixty deny rules.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bash, claudeBridge, NEEDS_SHELL } from '../../agents/claude/helpers.ts';
import { codexWorld, ROUTES } from '../../agents/codex/helpers.ts';
import { addCarefulUser, SIXTY_RULES } from '../../support/careful-user.ts';
import { assertCompleted, codesOf } from '../../support/results.ts';
import { DONE } from './helpers.ts';

const FILES = { '.gitignore': '.env*\n', '.env': 'A=1\n', '.env.local': 'A=2\n', 'src/a.js': '' };

for (const [codex] of ROUTES) {
  test(`the cat request on the ${codex} Codex`, NEEDS_SHELL, async (t) => {
    assert.equal(SIXTY_RULES.length, 60);
    const { w, ask } = await codexWorld(t, { codex, files: FILES, codexHome: { images: true } });
    addCarefulUser(w);
    const request = { capability: 'imagegen', task: 'A cat', outputPath: 'cat.png' };
    const cat = assertCompleted(
      await ask([{ image: 'a cat' }, DONE], request, 'run_codex_capability'),
    );
    assert.deepEqual(w.read('cat.png', null), w.codexModel.png);
    if (codex === 'old') return;
    assert.deepEqual(codesOf(cat), []);

    const args = {
      writablePaths: ['.'],
      checks: [['grep', '-r', 'x', '--include=a.js']],
      isolate: true,
    };
    const shell = 'git log --oneline && echo x > src/a.js';
    const byCodex = assertCompleted(await ask([{ shell }, DONE], args));
    const byClaude = assertCompleted(await (await claudeBridge(w)).ask([bash(shell)], args));
    assert.deepEqual([codesOf(byCodex), codesOf(byClaude)], [[], []]);
  });
}
