// A small project with one bug, and a race on it with the in-process agent.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inProcess } from '../../support/in-process.ts';

export const FILES = {
  'src/total.sh': 'echo 618\n',
  'test/total.sh': 'test "$(sh src/total.sh)" = 1234\n',
};
export const CHECK = ['sh', 'test/total.sh'];
export const NEAT = { 'src/total.sh': 'echo 1234\n' };
export const BLOATED = { 'src/total.sh': 'a=617\nb=2\necho $((a * b))\n' };
export const WRONG = { 'src/total.sh': 'echo 2468\n' };
export const GUTTED = { 'test/total.sh': 'true\n' };

export const untilStopped = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

export const byNumber = ({ attempts }) => attempts.toSorted((a, b) => a.number - b.number);

/** What races may leave behind. */
export function leftIn(w) {
  const names = (folder) => {
    const path = join(w.bridgeHome, folder);
    return existsSync(path) ? readdirSync(path) : [];
  };
  return {
    branches: w.git('branch', '--list', 'codex-bridge/*'),
    registered: w.git('worktree', 'list').split('\n').length - 1,
    worktrees: names('worktrees'),
    live: names('tasks').filter((id) => names(join('tasks', id)).includes('scratch')),
  };
}
export const NOTHING = { branches: '', registered: 0, worktrees: [], live: [] };

export async function openRace(t, { files, check = CHECK, config } = {}) {
  const world = await inProcess(t, {
    files: { ...FILES, ...files },
    config: { checks: { test: check }, ...config },
  });
  const { w, call, turns } = world;

  function edit({ terms }, edits) {
    for (const [name, text] of Object.entries(edits)) {
      const path = join(terms.access.cwd, name);
      if (text === null) rmSync(path);
      else w.write(path, text);
    }
  }
  /** Each play is the files to write, or a function of the turn that gives them. */
  function race(plays, args = {}, host = {}) {
    const play = async (turn) => {
      const own = plays[Number(turn.terms.model)];
      edit(turn, (typeof own === 'function' ? await own(turn) : own) ?? {});
    };
    turns.splice(0, turns.length, ...plays.map(() => play));
    const attempts = plays.map((_, index) => ({ model: String(index), hint: `Hint ${index}.` }));
    return call('race_bridge_task', { task: 'Fix.', attempts, checkIds: ['test'], ...args }, host);
  }
  const settle = (taskId, action, more) => call('settle_bridge_task', { taskId, action, ...more });
  return { ...world, race, settle };
}
