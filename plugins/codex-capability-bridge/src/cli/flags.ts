// Each flag is declared once, for `parseArgs` and for the help.

export interface Flag {
  type: 'string' | 'boolean';
  multiple?: boolean;
  short?: string;
  /** What stands for its value in the help. */
  value?: string;
  help: string;
}

export type Values = Record<string, string | boolean | (string | boolean)[] | undefined>;

/** What the help says of a command. */
export interface Manual {
  /** What follows the command's name. */
  usage: string;
  summary: string;
  notes?: string;
  options: Record<string, Flag>;
}

export const toggle = (help: string) => ({ type: 'boolean', help }) as const;
export const one = (value: string, help: string) => ({ type: 'string', value, help }) as const;
export const many = (value: string, help: string) =>
  ({ ...one(value, `${help} Repeatable.`), multiple: true }) as const;

export const COMMON_FLAGS = {
  json: toggle('Print JSON.'),
  'project-dir': one('DIR', 'The project. Default: the one that you are in.'),
  help: { ...toggle('Print this help.'), short: 'h' },
  version: toggle('Print the version.'),
};

export const AGENT_FLAGS = {
  agent: one('codex|claude', 'Who does it. Default: codex.'),
  label: one('NAME', 'A short name, for lists.'),
  cwd: one('DIR', 'The working folder. Default: the project.'),
  model: one('NAME', 'Default: your own.'),
  effort: one('LEVEL', 'Reasoning effort. Default: your own.'),
  'service-tier': one('TIER', 'For Codex, such as "fast".'),
  image: many('FILE', 'A reference image.'),
  timeout: one('SECONDS', 'The deadline.'),
  background: toggle('Print the id, and return while it runs.'),
  preview: toggle('Show what would start, and start nothing.'),
};

export const REVIEW_FLAGS = {
  review: toggle('Have the work reviewed, and the findings fixed.'),
  'review-by': many('AGENT', 'A reviewer. Default: the other agent.'),
  'review-rounds': one('N', 'Send findings back up to N times (0 to 3). Default: 2.'),
  'fail-on': one('SEVERITY', 'The lowest that fails the review. Default: high.'),
  'no-review': toggle("Drop a thread's review."),
};

export const CONTRACT_FLAGS = {
  write: many('PATH', 'What it may write; "." is all.'),
  check: many('"npm test"', 'A command that must pass afterwards.'),
  'check-id': many('NAME', 'A check named in config.json.'),
  repair: one('N', 'Send failed checks back up to N times (0 to 3).'),
  'changes-tests': toggle('The task is meant to change what tests expect.'),
  accept: many('TEXT', 'An acceptance criterion.'),
  isolate: toggle('Work in a git worktree, until "apply".'),
  from: many('ID', "Start from that task's work."),
  setup: many('"npm ci"', 'A command to run in a new worktree first.'),
  network: toggle('Allow the network.'),
  scratch: many('FOLDER', 'A build or cache folder, in place of the known ones.'),
  'read-only': toggle("Take away a thread's or a capability's grant."),
  contract: one('FILE', "The tool's arguments, such as outputSchema, as JSON."),
};

export function seeHelp(command?: string): string {
  return `See "codex-bridge ${command ? `${command} ` : ''}--help".`;
}
