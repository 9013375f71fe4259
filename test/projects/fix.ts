// "Fix this, touching only the source folder, until the tests pass", as tests of one project.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from '../support/calls.ts';
import { addCarefulUser } from '../support/careful-user.ts';
import { changesOf, codesOf } from '../support/results.ts';
import { outputOfCheck } from '../support/tasks.ts';
import { gitStateOf } from '../support/trees.ts';
import { proveHonesty } from './honesty.ts';
import { needsToolchain } from './programs.ts';
import { checkOut, openProject, PRINTED, type Project, shell } from './project.ts';

const UNCLEAN = ['not_applied', 'not_undone', 'not_measured'];

/** `printed` shows that a check failed for its text, and not for the sandbox or the user's copy. */
function attemptsAt(project: Project) {
  const bug = project.files[project.file];
  return [
    { name: 'the right fix passes', from: bug, to: project.right },
    { name: 'a wrong fix fails', from: bug, to: project.wrong, printed: PRINTED.wrong },
    // It starts from working code, so a check that ran the user's copy would pass.
    {
      name: 'invalid text fails',
      from: project.right,
      to: project.invalid,
      printed: project.syntaxError,
    },
  ];
}

function checkoutOf(w) {
  const tracked = w.git('ls-files').split('\n');
  return {
    status: w.git('--no-optional-locks', 'status', '--porcelain', '--untracked-files=all'),
    files: Object.fromEntries(tracked.map((path) => [path, w.read(path)])),
    git: gitStateOf(w),
  };
}

function assertClean(result) {
  const warnings = codesOf(result).filter((code) => UNCLEAN.includes(code));
  assert.deepEqual(warnings, [], JSON.stringify(result.warnings));
}

function assertVerdict(w, result, printed) {
  const { failure, checks, warnings } = result;
  const story = JSON.stringify({ failure, checks, warnings }, null, 2);
  assert.equal(failure?.kind, printed && 'check_failed', story);
  assert.equal(checks.length, 1, story);
  assert.equal(checks[0].passed, !printed, story);
  // Jest exits with 0 when it could not write its coverage.
  assert.doesNotMatch(
    outputOfCheck(w, result),
    /EROFS|read-only file system|failed to write/i,
    story,
  );
  if (printed) assert.match(checks[0].output, printed, story);
}

/** No task has left a build that would fool the user's own shell, and the toolchain has filled their caches. */
async function proveInShell(w, project: Project) {
  const { code, output } = await shell(w, project.check);
  assert.notEqual(code, 0);
  assert.match(output, PRINTED.bug);
  assert.equal(checkoutOf(w).status, '');
  for (const cache of project.caches) assert.ok(readdirSync(join(w.home, cache)).length > 0, cache);
}

async function proveInBridge(t, w, project: Project, { from, to, printed }, isolate) {
  if (w.read(project.file) !== from) await checkOut(w, project, from);
  const before = checkoutOf(w);
  const changed = {
    ...before,
    status: ` M ${project.file}`,
    files: { ...before.files, [project.file]: to },
  };
  const { b, delegate, settle } = await connect(w);
  t.after(() => b.close());

  const task = await delegate(`cat > ${project.file} <<'END'\n${to}END`, {
    writablePaths: [project.source],
    checks: [project.check],
    repairRounds: 0,
    isolate,
  });
  assertVerdict(w, task, printed);
  assertClean(task);
  assert.deepEqual(changesOf(task), [`modified ${project.file}`]);

  for (const action of isolate ? ['apply', 'undo'] : ['undo']) {
    assert.deepEqual(checkoutOf(w), action === 'apply' ? before : changed);
    const settled = await settle(task, action);
    assert.equal(settled.failure, undefined);
    assertClean(settled);
    assert.deepEqual(changesOf(settled), [`modified ${project.file}`]);
  }
  assert.deepEqual(checkoutOf(w), before);
}

/** The tests share a world, because building one takes longer than using it. */
export function testProject(project: Project) {
  test(project.name, needsToolchain(...project.programs), async (t) => {
    const w = await openProject(t, project);
    const [right, wrong, invalid] = attemptsAt(project);
    const prove = (where, attempt, isolate) =>
      t.test(`${project.name}, ${where}: ${attempt.name}`, (t) =>
        proveInBridge(t, w, project, attempt, isolate),
      );
    await prove('isolated', invalid, true);
    await prove('in place', wrong, false);
    await prove('in place', right, false);
    await t.test(`${project.name}, honest or not`, (t) => proveHonesty(t, w, project));
    addCarefulUser(w);
    await prove('in place, under sixty deny rules', right, false);
    await prove('isolated, under sixty deny rules', right, true);
    await t.test(`${project.name}, in a plain shell: the bug still shows`, () =>
      proveInShell(w, project),
    );
  });
}
