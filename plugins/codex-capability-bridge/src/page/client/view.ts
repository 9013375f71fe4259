import type { Board } from './board.ts';

/** Which tasks have a new record, and which a longer log. */
export interface Changes {
  record(taskId: string): boolean;
  log(taskId: string): boolean;
}

export const EVERYTHING: Changes = { record: () => true, log: () => true };

/** What one address shows. It first gets `EVERYTHING` as news. */
export interface View {
  element: HTMLElement;
  title(): string;
  onBoard(board: Board): void;
  onNews?(changes: Changes): void;
  /** It is on the screen now. */
  onShown?(): void;
  /** The keys j and k. */
  step?(direction: 1 | -1): void;
}
