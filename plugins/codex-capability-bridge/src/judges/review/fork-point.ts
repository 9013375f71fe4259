// Where a branch's own work begins.

import { type BridgeError, invalid } from '../../base/errors.ts';
import { advise, inTurn, type Next, option } from '../../base/next.ts';
import type { Repository } from '../../git/repository.ts';

/** Others, such as one to deploy to, may get the work under review as their "main". */
const SHARED_REMOTES = ['upstream', 'origin'];
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];
/** Such a name needs no quotes in a command. */
const PLAIN_NAME = /^\w[\w./-]*$/;

/** By their full names. */
type Branches = Map<string, { upstream: string; target: string }>;

async function readBranches(repository: Repository): Promise<Branches> {
  const format = '--format=%(refname) %(upstream) %(symref)';
  const lines = await repository.lines('for-each-ref', format, 'refs/heads', 'refs/remotes');
  return new Map(
    lines.map((line) => {
      const [name = '', upstream = '', target = ''] = line.split(' ');
      return [name, { upstream, target }];
    }),
  );
}

/** The shared ones, or else whichever there are. */
async function readRemotes(repository: Repository): Promise<string[]> {
  const all = await repository.lines('remote');
  const shared = SHARED_REMOTES.filter((remote) => all.includes(remote));
  return shared.length > 0 ? shared : all;
}

/** Each copy of the branch `name` that the clone has. Any of them may be the most recent. */
function copiesOf(name: string, branches: Branches, remotes: string[]): string[] {
  const local = `refs/heads/${name}`;
  const remote = remotes.map((each) => `refs/remotes/${each}/${name}`);
  const refs = [local, branches.get(local)?.upstream ?? '', ...remote];
  return refs.filter((ref) => branches.has(ref));
}

function defaultBranch(branches: Branches, remotes: string[]): string | undefined {
  const declared = remotes.map((remote) => {
    const folder = `refs/remotes/${remote}/`;
    return branches.get(`${folder}HEAD`)?.target.slice(folder.length) ?? '';
  });
  const names = [...declared, ...USUAL_DEFAULTS];
  return names.find((name) => copiesOf(name, branches, remotes).length > 0);
}

async function isShallow(repository: Repository): Promise<boolean> {
  return (await repository.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}

/** A clone of one branch stores no other, unless it is told where. */
async function howToFetch(repository: Repository, name: string, remotes: string[]): Promise<Next> {
  const named = remotes.find((remote) => name.startsWith(`${remote}/`));
  const remote = named ?? remotes[0];
  const branch = named ? name.slice(named.length + 1) : name;
  if (!remote || !PLAIN_NAME.test(`${remote}/${branch}`)) return 'Look at "git branch --all".';
  const flag = (await isShallow(repository)) ? '--unshallow ' : '';
  return `If ${remote} has that branch, run: git fetch ${flag}${remote} ${branch}:refs/remotes/${remote}/${branch}`;
}

export function unknownRevision(name: string, next: Next): BridgeError {
  return invalid(
    `git knows no commit or branch "${name}".`,
    name.includes('..') ? advise`A range is not taken: give its start as ${option('base')}.` : next,
  );
}

/** A branch stands for all of its copies. A tag, a commit or "origin/main" stands for itself. */
async function tipsOf(repository: Repository, base: string): Promise<string[]> {
  const [branches, remotes, id] = await Promise.all([
    readBranches(repository),
    readRemotes(repository),
    repository.commit(base),
  ]);
  if (id && !branches.has(`refs/heads/${base}`)) return [id];
  const copies = copiesOf(base, branches, remotes);
  if (copies.length > 0) return copies;
  const usual = defaultBranch(branches, remotes);
  throw unknownRevision(
    base,
    inTurn(
      usual && advise`The default branch is "${usual}": give that as ${option('base')}.`,
      await howToFetch(repository, base, remotes),
    ),
  );
}

/** The latest commits that HEAD shares with `base`. There are several only after crossed merges. */
export async function forkPoints(repository: Repository, base: string): Promise<string[]> {
  if (!(await repository.commit('HEAD'))) {
    const next = advise`Leave ${option('base')} out, to review all of its files.`;
    throw invalid('This branch has no commit yet.', next);
  }
  const tips = await tipsOf(repository, base);
  const points = await repository.lines('merge-base', '--all', 'HEAD', ...tips);
  if (points.length > 0) return points;
  throw invalid(
    `"${base}" and HEAD have no commit in common.`,
    (await isShallow(repository))
      ? 'The clone is shallow. Run: git fetch --unshallow'
      : advise`Give another ${option('base')}.`,
  );
}
