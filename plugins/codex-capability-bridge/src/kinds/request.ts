import { Roots } from '../access/roots.ts';
import type { Tuning } from '../agents/agent.ts';
import { callersIn } from '../agents/registry.ts';
import type { Settings } from '../base/config.ts';
import type { Warning } from '../base/errors.ts';
import type { AgentName } from '../base/product.ts';
import type { JsonObject } from '../base/schema.ts';
import type { Blobs } from '../patch/blobs.ts';
import type { Patch } from '../patch/patch.ts';
import type { Host } from '../rpc/mcp-server.ts';
import type { ReviewTerms } from '../tasks/record.ts';
import type { Finding } from '../tasks/result.ts';
import { Store } from '../tasks/store.ts';

/** Who asks, and under which settings. */
export interface Caller {
  settings: Settings;
  host: Host;
  store: Store;
  roots: Roots;
  calledAt: number;
  /** The user's settings can hold one agent to less than the other. */
  settingsOf?(agent: AgentName): Settings;
}

/** One server of a plugin's serves every project, so the folder that a call names counts as the project. */
export function callerFor(given: Settings, host: Host): Caller {
  const callersFolder = callersIn(host.meta).find(({ cwd }) => cwd)?.cwd;
  const settings = { ...given, callersFolder };
  return {
    settings,
    host,
    store: new Store(settings.home),
    roots: new Roots(settings, host.roots),
    calledAt: Date.now(),
  };
}

/** Work that the bridge has measured itself. It is never a caller's argument. */
export interface GivenChange {
  /** As in "Review the changes of task 0123456789ab". */
  subject: string;
  /** What its author was asked to do. */
  description: string;
  /** The user's folder at which the paths of `patch` start. */
  root: string;
  patch: Patch;
  blobs: Blobs;
  /** Where the user's folder does not hold the work: the top of their tree, and the tree that has all other files. */
  elsewhere?: { source: string; base: string };
  /** Of a round in a review loop. */
  earlier?: EarlierReview;
}

/** What has happened since the last round. In the first, nothing. */
export interface EarlierReview {
  findings: Finding[];
  /** The author's answer to them. */
  reply: string;
  since: Patch;
}

/** With none of these, the uncommitted work. */
export interface ReviewTarget {
  base?: string;
  commit?: string;
  paths?: string[];
  text?: string;
  taskId?: string;
  change?: GivenChange;
}

/** What every tool translates its arguments into. Nothing in it has been authorised yet. */
export interface TaskRequest {
  agent: AgentName;
  /** A fresh id, where a toolset needs a preview and its run to have the same one. Never a caller's text. */
  taskId?: string;
  /** For a review, what to focus on. */
  task: string;
  /** Words of the calling toolset, which go before the task. */
  notes?: string;
  capability?: string;
  review?: ReviewTarget;
  /** Of a review: all who are to do it. */
  by?: AgentName[];
  /** Null drops a thread's. */
  reviewOfWork?: ReviewTerms | null;
  /** The task that this review is a part of. */
  reviewOf?: string;
  /** The bridge has started it by itself, so its thread is not kept. */
  isAutomatic?: boolean;
  /** Only for an agent that has a review mode of its own. */
  reviewer?: 'bridge' | 'native';
  threadId?: string;
  outputPath?: string;
  /** As in "512x512". */
  imageSize?: string;
  outputs?: { path: string; size?: string }[];
  /** No agent works. The one reference image is written to `outputs`. */
  isExport?: boolean;
  variants?: number;
  /** The task that this variant is a part of. */
  variantOf?: string;

  label?: string;
  cwd?: string;
  model?: string;
  effort?: string;
  serviceTier?: string;
  images?: string[];
  conversation?: boolean;
  timeoutSeconds?: number;
  background?: boolean;
  preview?: boolean;

  /** Default: a thread's own grant, all of `cwd` for a capability, else none. */
  writablePaths?: string[];
  /** Default: a thread's own, else the known build and cache folders of the project. */
  scratchPaths?: string[];
  /** Where none of the writable paths may be written, the task reads instead of being refused. */
  readsIfDenied?: boolean;
  network?: boolean;
  /** No sandbox. Needs `allowUnsafe`. */
  fullAccess?: boolean;
  isolate?: boolean;
  acceptanceCriteria?: string[];
  checks?: string[][];
  checkIds?: string[];
  repairRounds?: number;
  changesTests?: boolean;
  setup?: string[][];
  from?: string[];
  outputSchema?: JsonObject;

  tuning?: Tuning;
  warnings?: Warning[];
  /** Kept in the task's record for the calling toolset. */
  callerData?: JsonObject;
}
