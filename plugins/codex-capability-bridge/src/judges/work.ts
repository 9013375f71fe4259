// What a task has changed so far, as a judge gets it.

import type { Blobs } from '../patch/blobs.ts';
import type { Patch } from '../patch/patch.ts';

/** By paths from `root`: the top of the project, where the task works. */
export interface WorkSoFar {
  root: string;
  /** Of this task. */
  own: Patch;
  /** With that of the thread's turns since the last one that completed. */
  unproven: Patch;
  /** With that of the thread's turns since the last one that passed all of these checks. */
  unchecked: Patch;
  /** With that of the thread's turns since its last clean review. A file that was edited since counts as it is now. */
  unreviewed(): Promise<Patch>;
  /** Whether a file that it adds stands in for one of the user's, which was too large for the worktree. */
  standsIn(path: string): boolean;
  blobs: Blobs;
}
