// The tasks on which an applied work stands. They are applied with it, and undone with it.

import { invalid } from '../../base/errors.ts';
import { advise, type SettleAction, settling } from '../../base/next.ts';
import { trace } from '../../base/trace.ts';
import { isSamePatch } from '../../patch/patch.ts';
import { amend } from '../../tasks/amend.ts';
import { addCarrier, type Layer, readBase } from '../../work/base.ts';
import { closeWorktree } from '../../work/close.ts';
import { carrierOf, standingCarriers } from '../../work/layers.ts';
import { Work } from '../../work/work.ts';
import { lock } from '../run/lock.ts';

/** Before the apply, so that no later one lands the same changes again. */
export function noteCarrying(work: Work): void {
  for (const layer of readBase(work.store, work.id)?.layers ?? [])
    addCarrier(work.store, { by: work.id, layer });
}

export function refuseIfCarried(work: Work): void {
  const carrier = carrierOf(work);
  if (!carrier) return;
  throw invalid(
    `The work of task ${work.id} came into the folder as a part of task ${carrier}.`,
    advise`${settling(carrier, 'undo')} takes it all back. Then apply what is to stay.`,
  );
}

function markAs(work: Work, settled: 'applied' | 'undone'): void {
  for (const turn of work.turns)
    amend(work.store, turn, { type: 'settled', settled, artifacts: turn.result.artifacts });
}

/** One that has gone on since it was taken stays open, with the rest of its work. */
async function markCarried(base: Work, { changes }: Layer): Promise<void> {
  if (
    base.turns.some(({ result }) => result.status === 'running') ||
    base.store.has(base.id, 'journal')
  )
    return;
  const content = await base.content();
  if (changes.length === 0 || !isSamePatch(content.changes, changes)) return;
  if (!base.landed) base.noteLanded(base.ledgerOfAll([]));
  if (base.hasWorktree) await closeWorktree(base, content.changes);
  markAs(base, 'applied');
}

/** Once `work` is applied or undone as a whole. */
export async function settleCarried(
  work: Work,
  action: SettleAction,
  signal: AbortSignal,
): Promise<void> {
  const { store } = work;
  for (const layer of readBase(store, work.id)?.layers ?? []) {
    const { id } = layer;
    const claim = await lock(
      store,
      { purpose: 'settle', taskId: work.id, names: [id] },
      signal,
      0,
    ).catch(() => undefined);
    try {
      const record = claim && store.tryRead(id);
      const base = record && new Work(store, record);
      if (!base?.isIsolated) continue;
      const isApplied = base.record.result.settled === 'applied';
      const isInFolder = base.standing.length + standingCarriers(store, id).length > 0;
      if (action === 'apply' && !isApplied) await markCarried(base, layer);
      if (action === 'undo' && isApplied && !isInFolder) markAs(base, 'undone');
    } catch (error) {
      // It stays as it was, and an apply of it will find its changes in the folder.
      trace('carried', error);
    } finally {
      claim?.release();
    }
  }
}
