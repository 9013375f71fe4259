import {
  BridgeError,
  hasKind,
  stillRunning,
  unlessThrows,
  type Warning,
} from '../../base/errors.ts';
import { removeTree } from '../../base/removal.ts';
import { oneLine } from '../../base/text.ts';
import { removeTask } from '../../tasks/remove.ts';
import type { Store } from '../../tasks/store.ts';
import { pruneSpares } from '../../work/spares.ts';
import { Work } from '../../work/work.ts';
import { isolationAt, readIsolatedWork, removeIsolation } from '../../work/worktree-state.ts';
import { lock } from '../run/lock.ts';
import { type Holding, isUnsettled, listHoldings } from './holdings.ts';

export interface Cleaning {
  home: string;
  /** `isFreed` is false for what stays, and in a call that only looks. */
  holdings: (Holding & { isChosen: boolean; isFreed: boolean })[];
  warnings: Warning[];
}

function named(holdings: Holding[], taskIds: string[]): Holding[] {
  return taskIds.flatMap((taskId) => {
    const own = holdings.filter((holding) => holding.taskIds?.includes(taskId));
    if (own.some(({ kind }) => kind === 'running')) throw stillRunning(taskId);
    if (own.length > 0) return own;
    const next = 'Leave the id out, to see what is kept.';
    throw new BridgeError('not_found', `Nothing is kept of a task "${oneLine(taskId, 80)}".`, next);
  });
}

/** Any running task may be using the caches. */
function unneeded(holdings: Holding[]): Holding[] {
  const isQuiet = !holdings.some(({ kind }) => kind === 'running');
  return holdings.filter(({ kind }) => kind === 'settled' || (kind === 'caches' && isQuiet));
}

async function freeTasks(store: Store, holderId: string, taskIds: string[]): Promise<Warning[]> {
  const record = taskIds.flatMap((id) => store.tryRead(id) ?? [])[0];
  const work = record && new Work(store, record);
  const source = unlessThrows(() => readIsolatedWork(store, holderId))?.source ?? '';
  const isolation = work?.isolation ?? isolationAt(store, holderId, source);
  const warnings = !work || work.hasWorktree ? await removeIsolation(store, isolation) : [];
  for (const id of taskIds) await removeTask(store, id);
  return warnings;
}

async function free(store: Store, holding: Holding, signal: AbortSignal): Promise<Warning[]> {
  const { kind, taskId, taskIds = [] } = holding;
  if (!taskId) {
    await removeTree(store.cachesFolder);
    await removeTree(store.packsHome);
    await pruneSpares(store, false);
    return [];
  }
  const threads = taskIds.flatMap((id) => store.tryRead(id)?.result.threadId ?? []);
  const claim = await lock(
    store,
    { purpose: 'settle', taskId, names: [taskId, ...threads] },
    signal,
  );
  try {
    if (kind === 'settled' && isUnsettled(store, taskIds))
      throw new BridgeError('project_busy', `Task ${taskId} is in use again.`, 'Look again.');
    if (kind !== 'saved') return await freeTasks(store, taskId, taskIds);
    for (const id of taskIds) await removeTree(store.savedFolder(id));
    return [];
  } finally {
    claim.release();
  }
}

/** Unsettled work and saved copies go only where `taskIds` names them, and then nothing else does. */
export async function clean(
  store: Store,
  { taskIds, frees }: { taskIds: string[]; frees: boolean },
  signal: AbortSignal,
): Promise<Cleaning> {
  const holdings = await listHoldings(store);
  const chosen = new Set(taskIds.length > 0 ? named(holdings, taskIds) : unneeded(holdings));
  const freed = new Set<Holding>();
  const warnings: Warning[] = [];
  for (const holding of frees ? chosen : []) {
    try {
      warnings.push(...(await free(store, holding, signal)));
      freed.add(holding);
    } catch (error) {
      if (!hasKind(error, 'project_busy') || taskIds.length > 0) throw error;
      warnings.push({ code: error.kind, message: error.message });
    }
  }
  // A worktree that was freed has just become one.
  if (freed.size > 0 && taskIds.length > 0) await pruneSpares(store, false);
  return {
    home: store.home,
    holdings: holdings.map((each) => ({
      ...each,
      isChosen: chosen.has(each),
      isFreed: freed.has(each),
    })),
    warnings,
  };
}
