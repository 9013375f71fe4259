// What the commits below a tree's HEAD have held of some files.

import { Repository } from '../git/repository.ts';
import { readStatus } from '../git/status.ts';
import type { Blobs } from '../patch/blobs.ts';
import { type Change, pathsOf, sameBytes } from '../patch/patch.ts';
import { mergeStates } from './merge.ts';
import { stateInGit } from './to-commit.ts';

const MAX_COMMITS = 500;
const MAX_VERSIONS = 20;

type Entry = [mode: string, id: string];

export class History {
  private constructor(
    private readonly repository: Repository,
    private readonly blobs: Blobs,
    private readonly entries: Map<string, Entry[]>,
    private readonly uncommitted: Set<string>,
  ) {}

  /** Of the commits since `time`. Undefined outside git. */
  static async since(root: string, time: number, blobs: Blobs): Promise<History | undefined> {
    const repository = await Repository.open(root).catch(() => undefined);
    if (repository?.root !== root || !(await repository.commit('HEAD'))) return undefined;
    const range = [`--max-age=${Math.floor(time / 1000)}`, `--max-count=${MAX_COMMITS}`, 'HEAD'];
    const commits = await repository.text(['rev-list', ...range, '--']);
    const changes = [
      'diff-tree',
      '--stdin',
      '-r',
      '-z',
      '--raw',
      '--no-abbrev',
      '--no-renames',
      '--ignore-submodules',
    ];
    const listing = commits && (await repository.text(changes, { input: `${commits}\n` }));
    const entries = new Map<string, Entry[]>();
    for (const [, mode = '', id = '', path = ''] of listing.matchAll(
      /:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g,
    ))
      entries.set(path, [...(entries.get(path) ?? []), [mode, id]]);
    return new History(
      repository,
      blobs,
      entries,
      new Set(pathsOf(await readStatus(repository, '.'))),
    );
  }

  isAsCommitted(path: string): boolean {
    return !this.uncommitted.has(path);
  }

  /** Whether one of those commits has had the change, whatever became of it later. */
  async hasHeld({ path, before, after }: Change): Promise<boolean> {
    const { repository, blobs } = this;
    for (const [mode, id] of this.entries.get(path)?.slice(-MAX_VERSIONS) ?? []) {
      const version = await stateInGit(repository, blobs, { path, mode, id });
      const undone = await mergeStates(repository.root, blobs, version, after, before);
      if (undone?.isClean && !sameBytes(undone.state, version)) return true;
    }
    return false;
  }
}
