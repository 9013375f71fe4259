/** Every code that a warning can have. The manual's table is made from this one. */
export const WARNINGS = {
  // Settings and the request
  setting_differs: 'A setting of another bridge is not followed, or has no effect',
  root_gone: 'An allowed root no longer exists',
  grant_narrowed: 'The policy or the caller allows less than was asked for',
  scratch_narrowed: 'Some scratch paths are not allowed here, or cannot be scratch',
  granted_as_file: 'A granted path does not exist, and is taken as one new file',
  new_path: 'A new path in a handoff was taken for a file or a folder by its name',
  git_unusable:
    'git distrusts the repository, or is too old for it, so it was taken as a plain folder',
  not_isolated: 'The task works in place, although isolation could be expected',
  rules_not_quoted: "A file of the project's rules was too long to be quoted to the agent",
  conversation_cut: 'The conversation was too long, and its middle was left out',
  new_session: 'There was no session to continue, so a new one began',
  ends_with_host: 'On Windows, a background task that Codex has started ends when that Codex does',
  fallback: 'The first agent never started, and the other one was tried',

  // The agents
  logged_out: 'A preview found the agent logged out',
  codex_unavailable: 'Codex did not answer, so its skills were read from the disk',
  broken_skill: 'Codex cannot load a skill',
  unsandboxed: 'The agent ran with no sandbox',
  sandbox_unavailable:
    'The sandbox cannot start or hide all that is denied, so an image task could run no command',
  allow_rules:
    "The user's Codex rules let some commands out of the sandbox, in a task that may leave it or on Windows",
  no_shell: 'Claude had no shell',
  effort_ignored: 'Claude Code does not know that effort',
  tier_ignored: 'The agent did not take that `serviceTier`',
  model_rerouted: 'Another model answered than the one that was asked',
  retried: 'The provider was overloaded or busy, and the bridge tried again',
  sent_on: "A Stop hook of the user's sent the agent on after its answer",
  sub_agent_failed: 'A sub-agent failed after its parent had answered',
  managed_sandbox: "A managed policy allows only Codex's built-in sandbox, which is narrower",
  denial_not_enforced:
    'The user let the task run although one of their deny rules could not be enforced',
  steer_not_delivered: 'A message came too late for the task',
  declined: 'The agent asked for something that was refused',
  ran_read_only: 'The task could not have its grant, and ran read-only',

  // Checks
  checks_unsandboxed: 'Checks ran outside the sandbox',
  checks_no_loopback: 'Checks could not reach a server of their own',
  checks_in_copy:
    'Checks build outside the grant or met a denied path, and so ran in a throwaway copy of the project',
  not_hidden: "The user's own copy of the changed files could not be hidden from an isolated check",

  // Races
  checks_already_pass: 'The checks pass on the untouched tree too, so a pass proves little',
  trial_unfinished: 'A race could not run the checks on the untouched tree, or measure an attempt',
  attempt_kept: 'Another attempt could not be discarded',

  // Images, files and reviews
  image_failed: 'An image failed, but the task has what it needed',
  not_from_image_tool: 'The image was made by other means than the image tool',
  extension_mismatch:
    'Nothing could convert a picture to the format that was named, so it has its true extension',
  image_outside_project: "An image was saved in the bridge's home",
  several_images: 'Several images were made, and one of them is at `outputPath`',
  not_transparent: 'Codex asked for transparency, and the image has none',
  image_resized: 'An image was scaled or cropped to the size that was asked for',
  image_enlarged: 'An image was smaller than `imageSize`',
  not_resized: 'An image could not be brought to `imageSize`, and is as it was made',
  image_unread: "A PNG's pixels could not be read, so `transparent` is not known",
  not_previewed: 'The result has no preview of some images',
  output_unchanged: 'The file at `outputPath` is as it was before',
  review_withheld:
    "Files of secrets, or that the user's settings deny, were kept from the reviewer",
  review_partial: 'Some files were not quoted to the reviewer, or not reviewed',
  review_wider: "After crossed merges, a branch's review includes some work of its base",
  findings_unparsed: 'A native review came as prose, so there is only `answer` and no `findings`',

  // Measuring
  no_changes: 'A write task changed no file',
  not_measured: 'The disk failed while the changes were measured',
  measured_late: "Changes were measured some time after the task's death",
  head_moved: 'HEAD moved or the stash was used during the task. What git brought is not its work',
  filter_skipped: 'Changed files that need a git filter, such as git-crypt, are not on the branch',
  ignored_missing:
    'Ignored files were too large for the worktree. Sandboxed checks read the originals',
  packages_changed: 'An isolated task changed installed packages, which are never applied',
  not_committed: 'The work is in the worktree, but not on its branch',

  // Settling
  task_had_failed: 'Applied work comes from a turn that had failed',
  not_applied: 'A stored copy or the worktree is damaged, so some of the work was left out',
  not_undone: 'A stored copy is damaged or missing, so some files could not be restored',
  not_in_folder: 'Undo did not find the work in some files. It may be stashed or on another branch',
  still_staged: "Undone work is still in git's index, which the bridge never writes",
  unchecked_work: 'The work never ran its checks, or was edited after them',
  partly_settled: 'Only the named paths were settled, and others remain',
  turns_remain: 'Other turns of the thread were not undone',
  branch_kept: 'A branch stays, as it is checked out or has commits of yours',
  already_settled: 'The task had been settled in that way already',

  // Records
  masked: 'Text that looks like a secret was masked. The message counts the places',
  no_history: 'The events of the task were not kept',
  already_ended: 'The task had ended before it was cancelled',
  not_recorded: 'The result could not be written to the disk',
  settings_unread: 'The settings cannot be read. A task was stopped all the same',
  damaged_record: 'Some records cannot be read',
  audit_failed: 'The call is not in the audit log',
} as const;

export type WarningName = keyof typeof WARNINGS;
