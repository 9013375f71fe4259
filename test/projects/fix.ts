// "Fix this, touching only the source folder, until the tests pass", as tests of one project.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from '../support/calls.ts';
import { addCarefulUser } from '../support/careful-user.ts';
import { changesOf, codesOf } from '../support/results.ts';
import { gitStateOf } from '../support/trees.ts';
import { proveHonesty } from './honesty.ts';
import { needsToolchain } from './programs.ts';
import { checkOut, openProject, PRINTED, type Project } from './project.ts';

const UNCLEAN = ['not_applied', 'not_undone', 'not_measured'];
const PLACES = { 'in place': false, isolated: true };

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

function assertVerdict(result, printed) {
  const { failure, checks, warnings } = result;
  const story = JSON.stringify({ failure, checks, warnings }, null, 2);
  assert.equal(failure?.kind, printed && 'check_failed', story);
  assert.equal(checks.length, 1, story);
  assert.equal(checks[0].passed, !printed, story);
  // Jest exits with 0 when it could not write its coverage.
  assert.doesNotMatch(checks[0].output, /EROFS|read-only file system|failed to write/i, story);
  if (printed) assert.match(checks[0].output, printed, story);
}

async function proveInShell(w, project: Project) {
  for (const { to, printed } of attemptsAt(project)) {
    const { code, output } = await checkOut(w, project, to);
    assert.equal(code === 0, !printed, output);
    if (printed) assert.match(output, printed);
  }
  const { code, output } = await checkOut(w, project, project.files[project.file]);
  assert.notEqual(code, 0);
  assert.match(output, PRINTED.bug);
  assert.equal(checkoutOf(w).status, '');
  for (const cache of project.caches) assert.ok(readdirSync(join(w.home, cache)).length > 0, cache);
}

async function proveInBridge(t, w, project: Project, { from, to, printed }, isolate) {
  await checkOut(w, project, from);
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
  assertVerdict(task, printed);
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
    for (const [place, isolate] of Object.entries(PLACES)) {
      for (const attempt of attemptsAt(project)) {
        await t.test(`${project.name}, ${place}: ${attempt.name}`, (t) =>
          proveInBridge(t, w, project, attempt, isolate),
        );
      }
    }
    await checkOut(w, project, project.files[project.file]);
    await t.test(`${project.name}, honest or not`, (t) => proveHonesty(t, w, project));
    addCarefulUser(w);
    const [right, wrong] = attemptsAt(project);
    for (const [place, isolate] of Object.entries(PLACES)) {
      for (const attempt of isolate ? [right] : [right, wrong]) {
        await t.test(`${project.name}, ${place}, under sixty deny rules: ${attempt.name}`, (t) =>
          proveInBridge(t, w, project, attempt, isolate),
        );
      }
    }
    // Last, because it leaves every fix in the user's build cache.
    await t.test(`${project.name}, in a plain shell: only the right fix passes`, () =>
      proveInShell(w, project),
    );
  });
}
