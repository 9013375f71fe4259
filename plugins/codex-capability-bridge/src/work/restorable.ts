// What can still be put back, where stored state is damaged.

import { BridgeError } from '../base/errors.ts';
import { inTurn, type SettleAction } from '../base/next.ts';
import { listSome } from '../base/text.ts';
import type { Patch } from '../patch/patch.ts';
import { withoutThose } from './conflicts.ts';
import type { SettleRequest } from './journal.ts';
import type { Ledger } from './ledger.ts';
import { shownPaths } from './selection.ts';
import type { Work } from './work.ts';

/** The ledger, made anew from other records where it is missing or damaged. */
export function ledgerOf(work: Work): Ledger | undefined {
  const { store, id, record, landed } = work;
  if (landed || !work.isIsolated) return landed;
  const wasApplied = record.result.settled === 'applied' || store.has(id, 'applied');
  return wasApplied ? work.ledgerOfAll(work.keptContent().changes) : undefined;
}

/** A settlement is all or nothing, so one damaged copy stops it. */
export function refuseDamaged(
  request: SettleRequest,
  action: SettleAction,
  root: string,
  steps: Patch,
  damaged: Patch,
): void {
  if (damaged.length === 0) return;
  const paths = damaged.map(({ path }) => path);
  const free = steps.map(({ path }) => path).filter((path) => !paths.includes(path));
  throw new BridgeError(
    'crashed',
    `The stored copies of these files are damaged: ${listSome(shownPaths(request, root, paths))}.`,
    inTurn(
      'Nothing was changed. Restore them with git or from a backup.',
      withoutThose(request, action, { root, free }),
    ),
  );
}
