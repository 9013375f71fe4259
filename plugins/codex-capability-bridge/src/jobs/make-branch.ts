// Makes a branch from the user's HEAD that holds some tasks' work, and nothing of the user's own.

import { dirname, join } from 'node:path';
import { invalid } from '../base/errors.ts';
import { advise, inTurn, type Next, option, settling } from '../base/next.ts';
import { counted, listSome } from '../base/text.ts';
import { filteredAmong } from '../checkout/commits.ts';
import { createBranch, vetNewBranch } from '../checkout/new-branch.ts';
import { Repository, repositoryAround } from '../git/repository.ts';
import { readStatus } from '../git/status.ts';
import type { Caller } from '../kinds/request.ts';
import { Blobs } from '../patch/blobs.ts';
import { changedFilesOf, type Patch, pathsOf, rebase } from '../patch/patch.ts';
import { obtainApproval } from '../plan/approval.ts';
import { Authority } from '../plan/policy.ts';
import type { TaskResult } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { type Base, readBase } from '../work/base.ts';
import { doubtsAbout, turnsWithBase } from '../work/other-turns.ts';
import { Work } from '../work/work.ts';
import { dropSum, openWorks, removeSum, runSum } from './sum.ts';

const BY_HAND = advise`Use ${settling(undefined, 'apply')}, and commit the work in the user's own folder.`;

/** Throws where a commit of the bridge's would not hold these files as the user's git would. */
async function refuseUncommittable(repository: Repository, patch: Patch): Promise<void> {
  const filtered = [
    ...(await filteredAmong(
      repository,
      patch.filter(({ after }) => after),
    )),
  ];
  if (filtered.length > 0)
    throw invalid(
      `These files need a git filter, which the bridge never runs: ${listSome(filtered)}.`,
      BY_HAND,
    );
  const nested = pathsOf(patch).filter(
    (path) => repositoryAround(dirname(join(repository.root, path))) !== repository.root,
  );
  if (nested.length > 0)
    throw invalid(`These files lie in a submodule: ${listSome(nested)}.`, BY_HAND);
}

/** The user's uncommitted files are the likely cause of whatever goes wrong only without them. */
async function adviceOn(
  { failure, taskId, passedWithOriginals }: TaskResult,
  repository: Repository,
  store: Store,
): Promise<Next> {
  if (passedWithOriginals === false)
    return advise`No branch was made. If the tests are meant to change, continue that task with ${option('changesTests')}.`;
  const uncommitted = pathsOf(
    (await readStatus(repository, '.')).filter(({ state }) => state !== 'ignored'),
  );
  const isOfTree = failure?.kind === 'conflict' || failure?.kind === 'check_failed';
  const ofUsers =
    isOfTree &&
    uncommitted.length > 0 &&
    advise`The branch lacks the user's uncommitted files: ${listSome(uncommitted, 10)}. If the work needs them, commit them first. ${BY_HAND}`;
  if (failure?.kind !== 'check_failed')
    return inTurn('No branch was made.', ofUsers || store.read(taskId as string).next);
  const ofIgnored = advise`Like a fresh clone, it has no file that git ignores: a task's ${option('setup')} can make those.`;
  return inTurn(
    'No branch was made.',
    ofUsers,
    ofIgnored,
    'Read "checks", and have the work mended if it is at fault.',
  );
}

export async function makeBranch(
  caller: Caller,
  taskIds: string[],
  { branch: name, message }: { branch: string; message?: string },
): Promise<TaskResult> {
  const { store, roots, host } = caller;
  const works = await openWorks(caller, taskIds);
  const { record } = works.at(-1) as Work;
  const { cwd } = record;
  const repository = await Repository.open(cwd);
  if (!repository)
    throw invalid(
      `${cwd} is not in a git repository, so it can have no branch.`,
      'Run "git init" and make a first commit.',
    );
  await vetNewBranch(repository, name);
  const sum = await runSum(caller, works, { isOnHead: true });
  if (sum.status !== 'completed')
    return dropSum(store, sum, await adviceOn(sum, repository, store));
  const sumId = sum.taskId as string;
  try {
    const { laid: patch, head = '' } = readBase(store, sumId) as Base;
    if (patch.length === 0)
      throw invalid(
        'HEAD has all of this work already, or git ignores it.',
        'No branch is needed.',
      );
    await refuseUncommittable(repository, patch);
    const authority = new Authority(caller, cwd, await roots.rootOf(cwd, "The task's folder"));
    authority.checkOwnWrites(patch.map(({ path }) => join(repository.root, path)));
    await obtainApproval(
      authority.approvalFor(`the branch ${name}, with ${counted(patch.length, 'file')}`),
      host,
    );
    const terms = {
      name,
      message: message ?? record.result.label ?? record.title,
      head,
      folder: store.taskFolder(sumId),
    };
    const commit = await createBranch(repository, terms, {
      patch,
      blobs: new Blobs(store.taskFile(sumId, 'blobs')),
    });
    const drop =
      works.some((work) => work.hasWorktree) &&
      advise`The tasks' worktrees stay, until ${settling(record.taskId, 'discard')} drops each.`;
    return {
      status: 'completed',
      taskId: record.taskId,
      cwd,
      branch: name,
      changedFiles: changedFilesOf(rebase(patch, repository.root, cwd)),
      checks: sum.checks,
      warnings: [
        ...(sum.warnings ?? []),
        ...doubtsAbout(turnsWithBase(new Work(store, store.read(sumId)))),
      ],
      next: inTurn(
        `The branch ${name} is at ${commit.slice(0, 12)}, and is not pushed. The folder is as it was.`,
        drop,
      ),
    };
  } finally {
    await removeSum(store, sumId);
  }
}
