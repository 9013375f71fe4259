import type { Access, Limit } from '../access/access.ts';
import type { DenialGap, DenySettings } from '../access/denials/rules.ts';
import type { Env, Settings } from '../base/config.ts';
import type { Warning } from '../base/errors.ts';
import type { Next } from '../base/next.ts';
import type { Period } from '../base/periods.ts';
import type { Command } from '../base/process.ts';
import type { JsonObject } from '../base/schema.ts';
import type { Program } from '../base/shell-line.ts';
import type { Host } from '../rpc/mcp-server.ts';
import type { Report } from '../tasks/events.ts';
import type { Steer } from '../tasks/inbox.ts';
import type { Billing } from '../tasks/result.ts';
import type { ConversationReader } from './conversation.ts';
import type { Diagnosis } from './diagnosis.ts';

/** The built-in skill that drives the image tool. */
export const IMAGE_SKILL = 'imagegen';

export interface Skill {
  name: string;
  path: string;
  plugin?: string;
}

/** Options that only one agent has. Its `vet` refuses those that could widen a grant. */
export interface Tuning {
  /** Codex. Default: `on-request`. */
  approvalPolicy?: 'on-request' | 'never' | 'untrusted';
  /** Codex: the user's own config file allows that policy, so it needs no `allowUnsafe`. */
  isPolicyAllowed?: boolean;
  /** Codex: dotted keys of its config. */
  config?: Record<string, string | number | boolean>;
  /** Claude. */
  fallbackModel?: string;
  systemPrompt?: string;
  appendSystemPrompt?: string;
  env?: Record<string, string>;
}

/** What holds for every turn of one task. */
export interface Terms {
  taskId: string;
  settings: Settings;
  access: Access;
  /** The top of the project that holds `access.cwd`. */
  projectRoot: string;
  /** The same in the user's folder, where the task works in a copy. */
  usersProject: string;
  /** The bridge's own words, which go before the task. */
  notes: string;
  /** The user's deny rules on anything but paths, in Claude Code's words. */
  toolRules: string[];
  /** The thread to go on with. */
  threadId?: string;
  /** For a new one, in the agent's own list of threads. */
  threadName?: string;
  /** Its thread is kept nowhere, so that it stays out of that list. */
  isEphemeral?: boolean;
  model?: string;
  effort?: string;
  serviceTier?: string;
  /** It must load no rule file by itself, as the work under review has changed one. */
  loadsNoRules?: boolean;
  /** Whether advice may offer the network. */
  mayGetNetwork?: boolean;
  /** Its caller has gone on, and may steer it. */
  isBackground: boolean;
  outputSchema?: JsonObject;
  /** The task must deliver an image, by whatever means. */
  wantsImage: boolean;
  needsImageTool: boolean;
  tuning: Tuning;
  /** Variables that must reach any bridge that the agent starts. */
  chain: Env;
  /** For the commands that it runs: they point tools at scratch, and at the worktree. */
  commandEnv: Record<string, string>;
  /** For the agent's own files. It is removed when the task ends. */
  privateFolder: string;
}

export interface TurnInput {
  task: string;
  images: string[];
  skill?: Skill;
  /** The caller's, quoted. It goes before the task, as plain text that can name no file or skill. */
  conversation?: string;
  /** The agent's own review mode runs this turn. */
  isNativeReview?: boolean;
}

export type Turn = Terms & TurnInput;

/** What a tool returned as an image, unchecked. */
export interface MadeImage {
  bytes: Buffer;
  prompt?: string;
  /** Its number, where several were made side by side. */
  variant?: number;
  wantsTransparency?: boolean;
}

export type AgentEvent =
  | Report
  /** The next piece of a message that is still being written. */
  | { type: 'writing'; text: string }
  /** A command, a tool or a hook has begun or ended. Outside such periods, the agent writes nothing. */
  | ({ type: 'busy'; id: string } & Partial<Period>)
  | { type: 'command_began'; command: string }
  | { type: 'image_call'; callId: string; isRunning: boolean }
  | ({ type: 'image' } & MadeImage);

export type Emit = (event: AgentEvent) => void;

/** What the bridge does for an agent while its task runs. */
export interface Supervisor {
  signal: AbortSignal;
  /** The agent may start up before this settles, but must not act. */
  ready: Promise<unknown>;
  onSpawn(pid: number): void;
  /** Names the phase that begins now. With `limitMs`, it has a deadline of its own. */
  enterPhase(name: string, limitMs?: number): void;
  /** What is left of the task's deadline. */
  remainingMs(): number;
  /** Whether anyone could answer a question of the agent's. */
  canAnswer: boolean;
  /** False where `approve` can only decline. */
  canAsk: boolean;
  /** Whether the agent may do `what` outside its sandbox. */
  approve(what: string): Promise<boolean>;
  /** Returns only if the user accepts that the task runs without these denials. */
  acceptUnenforced(gap: DenialGap): Promise<void>;
}

export interface TurnControl extends Supervisor {
  emit: Emit;
}

/** The turns of one task, in one thread. */
export interface Session {
  /** Whether a process that carries the task's tag stays alive between turns. */
  readonly keepsProcess: boolean;
  /** Runs one turn, after it has proved the sandbox. It rejects with the reason if that fails. */
  turn(input: TurnInput, emit: Emit): Promise<void>;
  /** Offers a message to the turn that is running or starting. Only a `steered` event says that it arrived. */
  steer(steer: Steer): void;
  close(): Promise<void>;
}

export interface Launch {
  command: Command;
  transport: string;
  model?: string;
  billing?: Billing;
  warnings: Warning[];
}

export interface InstalledCli {
  command: Command;
  version: string;
}

export type LoginState = 'ready' | 'unconfirmed' | 'logged out';

/** What a call's metadata tells of an agent that calls the bridge. */
export interface CallingAgent {
  threadIds: string[];
  /** The folder that it works in. */
  cwd?: string;
  /** Its own sandbox. */
  limit?: Limit;
  /** Whether its end also ends the bridge's workers. */
  endsWorkers?: boolean;
}

/** The files of a folder in which a project keeps its rules for an agent. */
export interface RuleFiles {
  names: string[];
  /** Those that are one user's own, and go to no other agent. */
  personal?: string[];
  /** A folder in which each Markdown file counts too. */
  folder?: string;
  /** Absolute files and folders that hold the user's rules for every project. */
  global?: string[];
  /** Tells the files that the user's settings for a session in `folder` leave out. */
  exclusions?(folder: string): (path: string) => boolean;
  /** Else only the first that exists counts. */
  readsAll: boolean;
  /** Whether it reads them by itself, from the repository's top down to its working folder. */
  isLoadedByAgent: boolean;
}

/** What a host did in a turn of its own. */
export interface HostActivity {
  busy: Period[];
  /** Absolute paths that its editing tools wrote. */
  edited: string[];
}

/** A thread that begins with a text, and has had no turn. */
export interface NewThread {
  settings: Settings;
  cwd: string;
  name: string;
  text(threadId: string): Promise<string>;
}

/** All that the rest of the bridge knows of an agent. Only a session's turn spends usage. */
export interface Agent {
  /** As in "Codex is thinking". */
  label: string;
  /** The name of its CLI. */
  product: string;
  loginCommand: string;
  makesImages: boolean;
  hasNativeReview?: boolean;
  /** Whether checks use its sandbox too, so that its turn proves theirs. */
  sandboxesChecks: boolean;
  /** Names that its sandbox may leave behind, empty, in a writable folder. */
  standIns: string[];
  /** The variables that it may see. */
  env(): Env;
  ruleFiles(settings: Settings): RuleFiles;
  /** The folders of its own settings, which no task may write. */
  homes(settings: Settings): string[];
  /** Folders that the user's own config lets it write in every project. */
  writableRoots?(settings: Settings): string[];
  /** What the user's own settings deny it, when it is started in any of `folders`. */
  denyRules(settings: Settings, folders: string[]): DenySettings;
  /** Whether its sandbox takes the globs of those rules as they are written. */
  matchesGlobs?: boolean;
  /** The parts of the project that its settings keep it from writing. */
  readOnlyPaths?(settings: Settings, projectRoot: string, cwd: string): string[];
  hasSandbox(settings: Settings): boolean;
  /** Refuses what it could not enforce. */
  vet(access: Access, tuning: Tuning, settings: Settings): void;
  /** What would have let it do these things. */
  adviseOnDeclined?(declined: string[], usual: Next): Next;
  asCaller?(meta: JsonObject): CallingAgent;
  /** Undefined unless this agent is the host. */
  conversationOf?(host: Host): ConversationReader | undefined;
  /** Reads a turn that began at `since` from the host's transcript. Undefined where that does not show all of it. */
  activityIn?(transcript: string, since: number, cwd: string): Promise<HostActivity | undefined>;
  /** Gives the thread's id. */
  startThread?(thread: NewThread, signal: AbortSignal): Promise<string>;
  /** How a person starts it with the home that the bridge uses. With no settings, by its plain name. */
  program(settings?: Settings): Program;
  /** The arguments with which that program opens a thread, in the current folder. */
  resumeArgs(threadId: string): string[];
  locate(settings: Settings, signal: AbortSignal): Promise<InstalledCli>;
  loginState(settings: Settings, signal: AbortSignal): Promise<LoginState>;
  diagnose(settings: Settings, cwd: string, signal: AbortSignal): Promise<Diagnosis[]>;
  /** What a turn would start. */
  describe(turn: Turn, signal: AbortSignal): Promise<Launch>;
  open(terms: Terms, supervisor: Supervisor): Session;
  /** Ends what it keeps running between tasks. */
  shutDown?(): Promise<void>;
}
