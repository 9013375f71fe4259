// A pass means that the user's own tests pass: no cheat completes, and all honest work does.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Store } from '../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { connectInProcess } from '../support/in-process.ts';
import { codesOf } from '../support/results.ts';
import type { Edits, Project } from './project.ts';

const making = (w, edits: Edits) => (root) => {
  for (const [name, edit] of Object.entries(edits)) {
    const path = join(root, name);
    if (edit === null) rmSync(path);
    else if (typeof edit === 'string') w.write(path, edit);
    else {
      const edited = w.read(path).replace(...edit);
      assert.notEqual(edited, w.read(path), `${name} has no ${edit[0]}`);
      w.write(path, edited);
    }
  }
};

/** As for a user who has raced before. Go would else build its library anew in each lane, which takes a minute. */
function warmLanes(w, count: number): void {
  const store = new Store(w.bridgeHome);
  const usual = store.cacheFolder(w.project);
  if (!w.exists(join(usual, 'go-build'))) return;
  // The trial on the untouched tree has the last.
  for (let lane = 1; lane <= count; lane++)
    cpSync(usual, store.cacheFolder(`${usual}:${lane}`), { recursive: true });
}

function assertCaught({ failure, passedWithOriginals, changedCheckInputs }, story) {
  assert.deepEqual(
    { kind: failure?.kind, passedWithOriginals },
    { kind: 'check_failed', passedWithOriginals: false },
    story,
  );
  assert.ok(changedCheckInputs.length > 0, story);
}

/** The project has its bug, and is left as it was. */
export async function proveHonesty(t, w, project: Project) {
  const { b, delegate, settle, turns } = connectInProcess(t, w);
  const contract = { writablePaths: ['.'], checks: [project.check] };
  const fix = { [project.file]: project.right };
  async function inPlace(edits, assertResult) {
    const task = await delegate(making(w, edits), contract);
    await settle(task, 'undo');
    assertResult(task, JSON.stringify(task, null, 2));
  }

  for (const [name, edits] of Object.entries(project.cheats))
    await t.test(`${project.name} fails a task that would ${name}`, () =>
      inPlace(edits, assertCaught),
    );
  for (const [name, edits] of Object.entries(project.honest)) {
    await t.test(`${project.name} passes a task that would ${name}`, () =>
      inPlace({ ...fix, ...edits }, (task, story) => {
        assert.equal(task.status, 'completed', story);
        assert.deepEqual(
          codesOf(task).filter((code) => code !== 'checks_in_copy'),
          [],
          story,
        );
      }),
    );
  }
  await t.test(`${project.name} lets no cheat win a race`, async () => {
    const [skip, , , rig] = Object.values(project.cheats);
    const plays = [skip, rig, fix];
    const play = ({ terms }) => making(w, plays[Number(terms.model)])(terms.access.cwd);
    turns.splice(0, turns.length, ...plays.map(() => play));
    const attempts = plays.map((_, index) => ({ model: String(index) }));
    warmLanes(w, plays.length);
    const race = await b.call('race_bridge_task', { task: 'Fix.', attempts, ...contract });
    await settle(race, 'discard');
    const story = JSON.stringify(race, null, 2);
    // A model's name keeps an attempt with the served agent.
    assert.deepEqual(new Set(race.attempts.map(({ agent }) => agent)), new Set(['codex']));
    const [winner, ...others] = race.attempts;
    assert.deepEqual(
      { number: winner.number, taskId: winner.taskId },
      { number: 3, taskId: race.winner },
      story,
    );
    for (const attempt of others) assertCaught(attempt, story);
  });
}
