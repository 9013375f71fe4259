import { advise, DOCTOR, type Next, waitOrCancel } from './next.ts';
import type { WarningName } from './warnings.ts';

export type FailureKind =
  | 'invalid_request'
  | 'not_found'
  | 'policy_denied'
  | 'approval_required'
  | 'project_busy'
  | 'agent_unavailable'
  | 'auth'
  | 'rate_limited'
  | 'timeout'
  | 'crashed'
  | 'agent_error'
  | 'check_failed'
  | 'review_failed'
  | 'scope_violation'
  | 'artifact_invalid'
  | 'conflict';

export interface Failure {
  kind: FailureKind;
  message: string;
  phase?: string;
  resetsAt?: string;
}

export interface Warning {
  /** A failure that another one outranks is kept as a warning, under its kind. */
  code: WarningName | FailureKind;
  message: string;
  /** An edge adds it to the message, in its own words. */
  next?: Next;
}

/** One warning where `applies` holds, and else none. */
export function warningIf(applies: unknown, code: Warning['code'], message: string): Warning[] {
  return applies ? [{ code, message }] : [];
}

/** Of warnings with the same message, one stays. */
export function distinctWarnings(warnings: Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

/** The one error that crosses module borders. `next` tells the reader what to do now. */
export class BridgeError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly next: Next,
    readonly details: Pick<Failure, 'phase' | 'resetsAt'> = {},
  ) {
    super(message);
  }

  get failure(): Failure {
    return { kind: this.kind, message: this.message, ...this.details };
  }
}

export function invalid(message: string, next: Next): BridgeError {
  return new BridgeError('invalid_request', message, next);
}

export function denied(message: string, next: Next): BridgeError {
  return new BridgeError('policy_denied', message, next);
}

export function stillRunning(taskId: string, what: 'Task' | 'Race' = 'Task'): BridgeError {
  const message = `${what} ${taskId} is still running.`;
  return new BridgeError('project_busy', message, waitOrCancel(taskId));
}

export function hasKind(error: unknown, kind: FailureKind): error is BridgeError {
  return error instanceof BridgeError && error.kind === kind;
}

/** Runs `work`, and answers undefined where it fails, for whatever reason. */
export function unlessThrows<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toBridgeError(error: unknown): BridgeError {
  if (error instanceof BridgeError) return error;
  const message = messageOf(error);
  switch (errorCode(error)) {
    case 'ENOSPC':
    case 'EDQUOT':
      return new BridgeError(
        'crashed',
        `The disk is full: ${message}`,
        'Free some disk space, then try again.',
      );
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return new BridgeError(
        'crashed',
        message,
        'Give your user access to that path, then try again.',
      );
    case 'ENAMETOOLONG':
    case 'ENOTDIR':
    case 'EISDIR':
    case 'ELOOP':
      return invalid(message, 'Correct that path, then try again.');
    default:
      return new BridgeError(
        'crashed',
        message,
        advise`Run ${DOCTOR}. If it finds nothing, set CODEX_BRIDGE_DEBUG=1 and report the trace.`,
      );
  }
}
