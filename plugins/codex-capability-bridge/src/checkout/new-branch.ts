// A commit and a branch in the user's own name. Their folder, index and HEAD are never touched.

import { join } from 'node:path';
import type { Env } from '../base/config.ts';
import { BridgeError, invalid } from '../base/errors.ts';
import { ASK_USER, advise } from '../base/next.ts';
import { isInside, overlaps } from '../base/paths.ts';
import { folded } from '../base/spelling.ts';
import { oneLine } from '../base/text.ts';
import type { Repository } from '../git/repository.ts';
import type { Blobs } from '../patch/blobs.ts';
import type { Change } from '../patch/patch.ts';
import { BRANCH_FOLDER } from './branch.ts';
import type { PatchWithBlobs } from './open.ts';

/** The bridge's git gets none of git's variables but these. */
function identityVariables(): Env {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)$/.test(name),
    ),
  );
}

/** Throws where the branch could not be made, before anything is spent on it. */
export async function vetNewBranch(repository: Repository, name: string): Promise<void> {
  const { code } = await repository.attempt(['check-ref-format', `refs/heads/${name}`]);
  if (
    code !== 0 ||
    name.startsWith('-') ||
    name === 'HEAD' ||
    name.startsWith('refs/') ||
    isInside(BRANCH_FOLDER, name)
  )
    throw invalid(
      `"${oneLine(name, 100)}" cannot be the name of a branch.`,
      'Give one such as "feature/export".',
    );
  const branches = await repository.lines(
    'for-each-ref',
    '--format=%(refname:strip=2)',
    'refs/heads',
    'refs/remotes',
    'refs/tags',
  );
  const namesake = branches.find((each) => overlaps(folded(each), folded(name)));
  if (namesake)
    throw new BridgeError(
      'conflict',
      `"${namesake}" exists, and the bridge never moves or hides a branch or a tag.`,
      'Give another name.',
    );
  const identity = await repository.attempt(['var', 'GIT_COMMITTER_IDENT'], {
    env: identityVariables(),
  });
  if (identity.code !== 0)
    throw invalid(
      'Git does not know who the user is.',
      advise`${ASK_USER} set user.name and user.email with "git config".`,
    );
}

async function entryOf(
  repository: Repository,
  { path, after }: Change,
  blobs: Blobs,
  none: string,
): Promise<string> {
  if (!after?.hash) return `0 ${none}\t${path}\0`;
  const how = after.kind === 'link' ? '--no-filters' : `--path=${path}`;
  const id = await repository.text(['hash-object', '-w', how, '--', blobs.intactPath(after.hash)]);
  const fileMode = after.mode & 0o100 ? '100755' : '100644';
  return `${after.kind === 'link' ? '120000' : fileMode} ${id}\t${path}\0`;
}

/** One commit on `head`. `folder` takes a temporary index. */
export async function createBranch(
  repository: Repository,
  { name, message, head, folder }: { name: string; message: string; head: string; folder: string },
  { patch, blobs }: PatchWithBlobs,
): Promise<string> {
  const env = { ...identityVariables(), GIT_INDEX_FILE: join(folder, 'branch-index') };
  const removalsFirst = patch.toSorted((one, other) => Number(!!one.after) - Number(!!other.after));
  let input = '';
  for (const change of removalsFirst)
    input += await entryOf(repository, change, blobs, '0'.repeat(head.length));
  const ownIndex = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  await repository.bytes([...ownIndex, 'read-tree', head], { env });
  await repository.bytes(
    [...ownIndex, 'update-index', '--add', '--replace', '-z', '--index-info'],
    { env, input },
  );
  const tree = await repository.text([...ownIndex, 'write-tree'], { env });
  const commit = await repository.text(['commit-tree', '-p', head, tree], {
    env,
    input: `${message.trim()}\n`,
  });
  // With no old value, git refuses a branch that has appeared meanwhile.
  await repository.bytes(
    ['update-ref', '-m', 'branch: Created by codex-bridge', `refs/heads/${name}`, commit, ''],
    { env },
  );
  return commit;
}
