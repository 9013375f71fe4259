// Both real agents on a real toolchain: they run the tests themselves, and review each other.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertCompleted, pathsOf } from '../support/results.ts';
import { needsToolchain } from './programs.ts';
import { mustRun, openProject, PRINTED } from './project.ts';
import { vitest } from './samples/vitest.ts';

const RUN_TESTS = vitest.check.join(' ');
const FINDING = {
  severity: 'high',
  title: 'No note',
  file: vitest.file,
  line: 1,
  detail: 'Say why.',
};
const AGENTS = {
  codex: {
    modelOf: (w) => w.codexModel,
    run: (line) => ({ shell: line, args: { yield_time_ms: 30_000 } }),
    answer: (value) => ({ say: JSON.stringify(value) }),
  },
  claude: {
    modelOf: (w) => w.claudeModel,
    run: (command) => ({ call: 'Bash', input: { command } }),
    answer: (input) => ({ call: 'StructuredOutput', input }),
  },
};

test(
  'each agent fixes a vitest project, and the other reviews it',
  needsToolchain(...vitest.programs),
  async (t) => {
    const w = await openProject(t, vitest);
    const bridge = await w.bridge({ args: ['--agents', 'codex,claude'] });
    for (const [name, other, isolate] of [
      ['claude', 'codex', false],
      ['codex', 'claude', true],
    ]) {
      const author = AGENTS[name];
      const reviewer = AGENTS[other];
      for (const model of [w.codexModel, w.claudeModel]) model.requests.length = 0;
      author
        .modelOf(w)
        .setScript([
          author.run(RUN_TESTS),
          author.run(`cat > ${vitest.file} <<'END'\n${vitest.right}END`),
          { say: 'Fixed.' },
          author.run(`echo '// A note.' >> ${vitest.file}`),
          { say: 'Noted.' },
        ]);
      reviewer
        .modelOf(w)
        .setScript([
          reviewer.run(`${RUN_TESTS} && git log -1 && echo "all $((1 + 1)) ran"`),
          reviewer.answer({ summary: 'One.', findings: [FINDING] }),
          reviewer.answer({ summary: 'Fine.', findings: [] }),
        ]);
      const contract = {
        writablePaths: [vitest.source],
        checks: [vitest.check],
        review: {},
        isolate,
      };
      const task = await bridge.call(`delegate_to_${name}`, {
        task: 'Fix the total.',
        ...contract,
      });
      assertCompleted(task);
      assert.deepEqual(
        { review: task.review, by: task.findings[0].by, paths: pathsOf(task) },
        { review: { verdict: 'clean', rounds: 1 }, by: [other], paths: [vitest.file] },
      );
      assert.match(JSON.stringify(author.modelOf(w).requests[1].body), PRINTED.bug);
      assert.match(JSON.stringify(reviewer.modelOf(w).requests[1].body), /all 2 ran/);
      await bridge.call('settle_bridge_task', {
        taskId: task.taskId,
        action: isolate ? 'discard' : 'undo',
      });
      assert.equal(w.git('status', '--short'), '');
    }
  },
);

test(
  'a feature of three tasks takes five calls, and ends as a branch that passes',
  needsToolchain(...vitest.programs),
  async (t) => {
    const w = await openProject(t, vitest);
    w.write('CHANGES.md', 'Changes\n');
    w.git('add', '.');
    w.git('commit', '-m', 'Add a changelog');
    const lines = {
      FIRST: `cat > ${vitest.file} <<'END'\n${vitest.right}END\necho Fixed >> CHANGES.md`,
      SECOND: 'echo "export const tax = 1;" > src/tax.js; echo Tax >> CHANGES.md',
      THIRD: `cp src/tax.js src/both.js; kept=$(grep -v '^[<=>]' CHANGES.md); echo "$kept" > CHANGES.md`,
    };
    w.codexModel.setScript(({ afterTool, userTexts }) =>
      afterTool ? { say: 'Done.' } : { shell: lines[userTexts.at(-1).match(/[A-Z]+$/)[0]] },
    );
    w.claudeModel.setScript([AGENTS.claude.answer({ summary: 'Fine.', findings: [] })]);
    const bridge = await w.bridge();
    const send = async (task, args) =>
      (
        await bridge.call('delegate_to_codex', {
          task,
          writablePaths: ['.'],
          isolate: true,
          background: true,
          ...args,
        })
      ).taskId;
    const from = [await send('FIRST'), await send('SECOND')];
    const taskId = await send('THIRD', {
      from,
      writablePaths: ['src'],
      checks: [vitest.check],
      review: {},
    });
    assertCompleted(await bridge.call('get_bridge_task', { taskId, waitSeconds: 120 }));
    assertCompleted(
      await bridge.call('settle_bridge_task', {
        taskId,
        action: 'branch',
        branch: 'feature',
        message: 'Add tax',
      }),
    );

    const cwd = join(w.root, 'clone');
    w.git('clone', '--quiet', '--branch', 'feature', '.', cwd);
    symlinkSync(w.path('node_modules'), join(cwd, 'node_modules'));
    await mustRun(w, vitest.check, { cwd });
    assert.equal(w.read(join(cwd, 'CHANGES.md')), 'Changes\nFixed\nTax\n');
    assert.equal(w.git('status', '--short'), '');
  },
);
