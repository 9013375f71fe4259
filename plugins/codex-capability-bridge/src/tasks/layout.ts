// The names of the files in the bridge's home.

/** What a task's folder holds. */
export const TASK_FILES = {
  record: 'record.json',
  /** What the caller asked for, masked, for a later review. */
  task: 'task.txt',
  answer: 'answer.txt',
  events: 'events.jsonl',
  changes: 'changes.json',
  /** The diff that is being read in pages. */
  diff: 'diff.utf16',
  blobs: 'blobs',
  cancel: 'cancel',
  /** A settlement while it is under way. */
  journal: 'journal.json',
  /** What the work did to the user's folder, and what of that was undone. */
  applied: 'applied.json',
  /** The work of other tasks that it stands on, and the tasks that stand on it and were applied. */
  base: 'base.json',
  carriers: 'carriers.json',
  /** What its worktree held when it was removed. */
  work: 'work.json',
  /** The baseline and the recovery state of a task that could not be measured. */
  unmeasured: 'unmeasured',
  unmeasuredState: 'unmeasured/evidence.json',
  /** This folder, and the entries below, exist only while the task runs. */
  live: 'scratch',
  recoveryState: 'scratch/evidence.json',
  children: 'scratch/children',
  inbox: 'scratch/inbox',
  chain: 'scratch/chain.json',
  baseline: 'scratch/baseline',
  outputs: 'scratch/artifacts',
  /** Files as they would be with the original tests. */
  trialBytes: 'scratch/trial',
  /** A worktree before its checks, and the copies of its files. */
  checkpoint: 'scratch/checkpoint.json',
  checkpointFiles: 'scratch/checkpoint',
  /** The user's tree as a race found it. */
  snapshot: 'scratch/snapshot',
} as const;

/** What a running task's agent and checks may see. It lies apart, so that all of `tasks/` can be hidden. */
export const SCRATCH_FILES = {
  temp: 'tmp',
  /** The throwaway copy of the project in which checks build. */
  copy: 'copy',
  /** The one that a reviewer reads. A sandbox can show it in a hidden folder only below a writable one. */
  reviewCopy: 'tmp/project',
} as const;

export const WORKTREE_FILES = {
  state: 'worktree.json',
  /** A link to the worktree, which lies in a frame of its own. With no frame, the worktree itself. */
  tree: 'tree',
  /** What goes from one worktree of a project to the next. */
  spare: 'spare',
  baseline: 'baseline',
  packs: 'packs',
} as const;

export const NOTICE_FILES = {
  call: 'call.json',
  endWatcher: 'end-watcher.json',
  questionWatcher: 'question-watcher.json',
  questions: 'questions.json',
  delivery: 'handover.json',
} as const;
