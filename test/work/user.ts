// What a person does in a repository, chosen by a seed. Each text that is written is one of a kind.
import { existsSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';

export const NAMES = ['a', 'b', 'lib/c', 'lib/d', 'e'];
const STATE = /(changes|applied|work|journal|worktree)\.json$|blobs\/|baseline\/(pack|index)/;

export class User {
  /** The last text of each file that was written in the worktree, by the agent or by hand. */
  work = new Map();
  /** Those that were made in the worktree. */
  commits = [];
  hasDamaged = false;
  #count = 0;

  constructor(w, random, cwd) {
    Object.assign(this, { w, random, cwd });
    this.write(cwd, 'a');
    this.git('init', '--quiet');
    this.commit('b', 'lib/c');
    this.git('switch', '--create', 'other');
    this.commit('a', 'lib/d');
    this.git('switch', 'main');
    this.commit('a');
    this.write(cwd, random.pick(NAMES));
  }

  /** A command that git refuses is no fault of the test. */
  git(...args) {
    try {
      return this.w.git('-C', this.cwd, ...args);
    } catch {
      return undefined;
    }
  }

  write(root, name) {
    const text = `text ${this.random.seed}.${++this.#count}\n`;
    this.w.write(join(root, name), text);
    if (root !== this.cwd) this.work.set(name, text);
  }

  commit(...names) {
    for (const name of names) this.write(this.cwd, name);
    this.git('add', '--all');
    this.git('commit', '--message', 'Mine');
  }

  #inProject = {
    edit: () => this.write(this.cwd, this.random.pick(NAMES)),
    stage: () => this.git('add', '--all'),
    commit: () => this.commit(),
    stash: () => this.git('stash', '--include-untracked'),
    pop: () => this.git('stash', 'pop'),
    switch: () =>
      this.git('switch', this.git('branch', '--show-current') === 'main' ? 'other' : 'main'),
    rebase: () => this.git('rebase', '--abort') ?? this.git('rebase', '--autostash', 'other'),
    gc: () => this.git('gc', '--prune=now'),
  };

  #inWorktree = {
    'edit the worktree': (tree) => this.write(tree, this.random.pick(NAMES)),
    "move the worktree's HEAD": (tree) => {
      if (this.random.chance()) this.git('-C', tree, 'switch', '--detach');
      this.git('-C', tree, 'commit', '--allow-empty', '--message', `Mine ${++this.#count}`);
      this.commits.push(this.git('-C', tree, 'rev-parse', 'HEAD'));
    },
  };

  #damage(taskId) {
    const files = ['tasks', 'worktrees']
      .map((folder) => join(this.w.bridgeHome, folder, taskId))
      .filter(existsSync)
      .flatMap((folder) =>
        readdirSync(folder, { recursive: true })
          .sort()
          .map((name) => join(folder, name)),
      )
      .filter((path) => STATE.test(path));
    const file = this.random.pick(files);
    truncateSync(file, statSync(file).size >> 1);
    this.hasDamaged = true;
  }

  /** Does one thing, and says which. With a task, that may be to its worktree or its state. */
  act(taskId) {
    const tree = taskId && join(this.w.bridgeHome, 'worktrees', taskId, 'tree');
    const acts = {
      ...this.#inProject,
      ...(tree && existsSync(tree) && this.#inWorktree),
      ...(taskId && { damage: () => this.#damage(taskId) }),
    };
    const name = this.random.pick(Object.keys(acts));
    acts[name](tree);
    return name;
  }
}
