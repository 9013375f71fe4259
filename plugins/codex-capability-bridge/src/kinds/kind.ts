// A kind is something that a task must deliver besides its edits. One task can be of several.

import type { Access, WritablePath } from '../access/access.ts';
import type { DenySettings } from '../access/denials/rules.ts';
import type { MadeImage } from '../agents/agent.ts';
import type { Settings } from '../base/config.ts';
import type { Warning } from '../base/errors.ts';
import type { Next } from '../base/next.ts';
import type { JsonObject } from '../base/schema.ts';
import type { RepositoryLookup } from '../git/repository-lookup.ts';
import type { EventBody, ImageFailure } from '../tasks/events.ts';
import type { Store } from '../tasks/store.ts';
import type { Caller, TaskRequest } from './request.ts';

/** Decides what the bridge itself may write in the working folder. */
export interface WriteAuthority {
  cwd: string;
  projectRoot: string;
  allows(path: string): boolean;
  /** Each throws where a path is refused. */
  checkOwnWrites(paths: string[]): void;
  checkPlace(name: string, path: string): void;
}

/** What is settled about a request by the time that the kinds look at it. */
export interface Planning {
  request: TaskRequest;
  caller: Caller;
  authority: WriteAuthority;
  /** The agent's grant, in the user's folder. */
  granted: WritablePath[];
  denials: DenySettings;
  secretValues: string[];
  /** Of the working folder. */
  git: RepositoryLookup;
  /** The skill that this task runs, and the one that its thread ran last. */
  skillName?: string;
  threadSkillName?: string;
  /** The size that this task gives, or else the one that its thread gave last. */
  threadImageSize?: string;
  /** The reference images, by real path. */
  images: string[];
  /** Where a path in the user's folder lies while the agent works. */
  whereItWorks(path: string): string;
}

/** What a kind adds to the plan. */
export interface Prepared<Spec = unknown> {
  /** Plain JSON, which `start` gets back. */
  spec: Spec;
  notes?: string;
  /** These replace the request's own. */
  task?: string;
  title?: string;
  outputSchema?: JsonObject;
  /** The files, or the folder, that the request names for what it makes. */
  outputPaths?: string[];
  wantsImage?: boolean;
  needsImageTool?: boolean;
  isNativeReview?: boolean;
  /** The agent only reads, in a copy that `setUp` makes. It stands for `source`, and links to the packages of `base`. */
  worksInCopyOf?: { source: string; base: string };
  /** Rather than wait for the project's lock, the task gives up its grant. */
  yieldsGrant?: boolean;
  /** What the bridge itself will write, in the user's folder. */
  ownWrites?: WritablePath[];
  warnings?: Warning[];
  /** The whole result, where there is nothing to ask the agent. */
  shortcut?: { answer: string; next: Next };
}

/** The running task, as a kind sees it. */
export interface Workplace {
  store: Store;
  taskId: string;
  settings: Settings;
  /** What the agent really got. */
  access: Access;
  projectRoot: string;
  record(event: EventBody): void;
  /** The absolute paths in the grant that have been made or changed so far. */
  changedSoFar(): Promise<string[]>;
}

export interface Picture extends MadeImage {
  /** Of a variant: the saved folder of the task that made it. */
  savedFolder?: string;
}

/** What one turn brought back, unmasked. */
export interface TurnYield {
  images: Picture[];
  imageFailures: ImageFailure[];
  /** Whether the user has let the agent out of its sandbox, in this turn or before. */
  wasLetOut: boolean;
}

export interface Collector {
  /** Before the agent starts. */
  setUp?(): Promise<void>;
  /** After each turn, however it ended. */
  collect?(turn: TurnYield): Promise<void>;
  /** After the last turn. It throws unless the task delivered, which outranks a failed check. */
  verify?(answers: string[]): Promise<void>;
  /** Once the checks have passed: what the unmasked answers add to the result. */
  interpret?(answers: string[]): Promise<void>;
}

export interface Kind<Spec = unknown> {
  /** Undefined where the request is not of this kind. It changes nothing. */
  prepare(planning: Planning): Promise<Prepared<Spec> | undefined>;
  /** Called before the first turn. */
  start(spec: Spec, workplace: Workplace): Collector;
}

export interface PlannedKind {
  name: 'image' | 'file' | 'structured' | 'review';
  spec: unknown;
}

/** What all the kinds of one request add to its plan. */
export interface Deliverables extends Omit<Prepared, 'spec'> {
  kinds: PlannedKind[];
  ownWrites: WritablePath[];
  warnings: Warning[];
}
