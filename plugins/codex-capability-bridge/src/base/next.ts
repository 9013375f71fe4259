// What to do next, as data. A model calls a tool where a person types a command, so each edge has
// a wording of its own for the actions. The prose between them reads the same everywhere.
import type { AgentName } from './product.ts';

export type SettleAction = 'apply' | 'discard' | 'undo';

/** The options of a request that advice may name. */
export type OptionName =
  | 'base'
  | 'changesTests'
  | 'setup'
  | 'from'
  | 'questionId'
  | 'review'
  | 'checkIds'
  | 'commit'
  | 'conversation'
  | 'imageSize'
  | 'isolate'
  | 'network'
  | 'outputPath'
  | 'preview'
  | 'reviewer'
  | 'scratchPaths'
  | 'timeoutSeconds'
  | 'writablePaths';

export type Action =
  | { action: 'doctor' | 'list' | 'search' }
  /** With no id, any one task is meant. */
  | { action: 'wait' | 'cancel' | 'diff' | 'steer'; taskId?: string }
  /** With empty `paths`, the reader is to name some. */
  | {
      action: 'settle';
      taskId?: string;
      choices: SettleAction[];
      paths?: string[];
      wholeThread?: boolean;
    }
  | { action: 'continue'; agent: AgentName; threadId: string }
  /** A new task that starts from the work of these. */
  | { action: 'build-on'; agent: AgentName; taskIds: string[] }
  | { action: 'option'; name: OptionName }
  /** Opens a sentence about what only the user can do. */
  | { action: 'ask-user' }
  /** A sentence that is meant for a model alone. */
  | { action: 'guide-model'; advice: string };

export type Next = string | (string | Action)[];
type Wording = (action: Action) => string;

export const DOCTOR: Action = { action: 'doctor' };
export const LIST_TASKS: Action = { action: 'list' };
export const SEARCH: Action = { action: 'search' };
export const ASK_USER: Action = { action: 'ask-user' };

export function option(name: OptionName): Action {
  return { action: 'option', name };
}

export function settling(taskId: string | undefined, ...choices: SettleAction[]): Action {
  return { action: 'settle', taskId, choices };
}

export function settlingOnly(
  taskId: string,
  choice: SettleAction,
  paths: string[],
  wholeThread?: boolean,
): Action {
  return { action: 'settle', taskId, choices: [choice], paths, wholeThread };
}

export function undoingThread(taskId: string): Action {
  return { action: 'settle', taskId, choices: ['undo'], wholeThread: true };
}

export function guideModel(advice: string): Action {
  return { action: 'guide-model', advice };
}

/** A template tag: advise`Run ${DOCTOR}, then try again.` */
export function advise(prose: TemplateStringsArray, ...slots: (Next | Action)[]): Next {
  return prose.flatMap((text, index) => [text, slots[index] ?? []].flat());
}

/** Several pieces of advice as one, in order. */
export function inTurn(...pieces: (Next | false | undefined)[]): Next {
  const given = pieces.filter((piece): piece is Next => !!piece && piece.length > 0);
  return given.flatMap((piece, index) => (index === 0 ? piece : [' ', piece].flat()));
}

export function actionsIn(next: Next = []): Action[] {
  return [next].flat().filter((part) => typeof part !== 'string');
}

export function inWords(next: Next, wording: Wording): string {
  let text = '';
  for (const part of [next].flat()) {
    const words = typeof part === 'string' ? part : wording(part);
    // An action with no words at this edge must not leave a gap.
    text = words === '' && typeof part !== 'string' ? text.trimEnd() : text + words;
  }
  return text.trim();
}

export function waitOrCancel(taskId: string): Next {
  const wait: Action = { action: 'wait', taskId };
  const cancel: Action = { action: 'cancel', taskId };
  return advise`Wait for it with ${wait}, or stop it with ${cancel}.`;
}
