// What the page's server and its client say to each other. Each request is a POST of JSON to /api/NAME.
import type { JsonObject } from '../base/schema.ts';
import type { Shown } from '../rpc/mcp-server.ts';
import type { Outcome } from '../tools/tool.ts';

/** The page starts no task. */
export const PAGE_TOOLS = [
  'get_bridge_task',
  'steer_bridge_task',
  'cancel_bridge_task',
  'settle_bridge_task',
] as const;

/** In the link, this stands between the address and the ticket. A browser sends no fragment. */
export const TICKET_MARK = '#open=';

export type Admission = { secret: string } | { refusal: 'used' | 'stale' };

export interface CallRequest {
  tool: (typeof PAGE_TOOLS)[number];
  /** `paths` are as the task's diff names them. */
  args: JsonObject;
  /** The `question` of an earlier reply, to which the user has said yes. */
  approved?: string;
  /** The task whose page asks, where that is not the one in `args`. */
  pageId?: string;
  /** Of a settling: each work as the page has shown it. */
  shown?: Shown[];
}

/** How far an ended task's work has been settled, as the disk has it now. */
export interface Progress {
  /** The files whose work stands in the user's folder, as the diff names them. */
  inFolder: string[];
  /** It still has its worktree, where a later turn may have changed those files again. */
  isOpen: boolean;
  hasSeveralTurns: boolean;
  /** The sum or stack that has brought it into the folder. */
  carrierId?: string;
  shown: Shown;
}

/** What a settling of one task would do. The request is that call's `args`. */
export type ForecastReply =
  { facts: string; shown: Shown } | { facts?: undefined; shown?: undefined };

export interface CallReply {
  outcome: Outcome;
  /** Comes with the diff of an ended task. */
  progress?: Progress;
  /** When the record of the page's task was last written. */
  changedAt?: number;
  /** The policy asks this, and the call was refused for want of an answer. */
  question?: string;
}

export interface Listing {
  /** News from this version on brings the list up to date. */
  version: number;
  project: string;
  outcome: Outcome;
}

/** The tasks whose files have changed since the version that the client gave. */
export interface News {
  version: number;
  records: string[];
  logs: string[];
  /** Any call may now have another result. */
  hasNewSettings: boolean;
}

export interface PictureRequest {
  taskId: string;
  /** Its place in the task's `artifacts`. */
  index: number;
  /** The picture that it replaced is meant. */
  isPrevious?: boolean;
  /** The copy that the task keeps for undo is meant, since the file has changed. */
  isKept?: boolean;
}
