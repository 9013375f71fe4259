// Merges the work of several tasks into one tree, so that each change is in it once.

import { linkStats, readText } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { foldersAbove, Tree } from '../base/tree.ts';
import { History } from '../checkout/history.ts';
import { type Clash, mergeStates } from '../checkout/merge.ts';
import type { Blobs } from '../patch/blobs.ts';
import {
  type Change,
  type FileState,
  only,
  type Patch,
  pathsOf,
  sameBytes,
  sameState,
  without,
} from '../patch/patch.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { type Carrier, carriersOf, type Layer, readBase } from './base.ts';
import { Work } from './work.ts';

const MARKER = /^(<{7} yours|>{7} task)\r?$/m;
const DIVIDER = /^={7}\r?$/gm;

interface Merged {
  /** From the tree as it is. */
  patch: Patch;
  /** The files that have conflict markers, each with its own number of lines that look like a divider. */
  marked: Map<string, number>;
  /** The changes that no markers can show, such as two to one picture. They are left out. */
  clashes: Clash[];
}

/** One form of a work's change to a file, which is on record as made. */
interface Made extends Change {
  takenAt: number;
  /** Someone else's edits may be merged into it. */
  isLedgers?: boolean;
}

function hasMarkers(text: string, ownDividers: number): boolean {
  return MARKER.test(text) || (text.match(DIVIDER)?.length ?? 0) > ownDividers;
}

/** The files that were laid with conflict markers into the worktree at `root`, and still have some. */
export function markersLeft(store: Store, id: string, root: string): string[] {
  const tree = new Tree(root);
  const textOf = (path: string): string =>
    (tree.info(path)?.kind === 'file' && readText(tree.absolute(path))) || '';
  const marked = readBase(store, id)?.marked ?? [];
  return marked
    .filter(([path, dividers]) => hasMarkers(textOf(path), dividers))
    .map(([path]) => path);
}

function workOf(store: Store, id: string): Work | undefined {
  const record = store.tryRead(id);
  return record && new Work(store, record);
}

/** Those that hold some of the work `id` in the user's folder. */
export function standingCarriers(store: Store, id: string): Carrier[] {
  return carriersOf(store, id).flatMap(({ by, layer }) => {
    const changes = only(layer.changes, pathsOf(workOf(store, by)?.standing ?? []));
    return changes.length > 0 ? { by, layer: { ...layer, changes } } : [];
  });
}

/** The task whose undo takes `work` out of the folder, where that is not its own. */
export function carrierOf(work: Work): string | undefined {
  return work.standing.length > 0 ? undefined : standingCarriers(work.store, work.id)[0]?.by;
}

/** Those of the layers under `work` that land with it, or that leave with it. */
export function layersMovedBy({ store, id }: Work, action: 'apply' | 'undo'): Layer[] {
  return (readBase(store, id)?.layers ?? []).filter((layer) => {
    const base = workOf(store, layer.id);
    if (!base) return true;
    const isThereByItself = !base.hasWorktree && base.standing.length > 0;
    if (action === 'apply') return !isThereByItself && base.record.result.settled !== 'applied';
    return !isThereByItself && standingCarriers(store, base.id).some(({ by }) => by === id);
  });
}

/** The layers of `work`, with its own on top. Their bytes go into `blobs`. */
export async function takeLayers(work: Work, blobs: Blobs): Promise<Layer[]> {
  const { store, id, turns } = work;
  const { changes } = await work.content();
  const own = {
    id,
    takenAt: Date.now(),
    changes: changes.filter(({ reason }) => !reason),
    isAccepted: unprovenAmong(turns).length === 0,
    isProven: unprovenAmong(turns, []).length === 0,
  };
  const layers = [...(readBase(store, id)?.layers ?? []), own];
  for await (const { before, after } of paced(layers.flatMap((layer) => layer.changes)))
    for (const state of [before, after]) blobs.adopt(state, work.blobs);
  return layers;
}

function hasRun({ result: { checks } }: TaskRecord, commands: string[][]): boolean {
  const run = new Set(checks?.map(({ command }) => JSON.stringify(command)));
  return !!checks && commands.every((command) => run.has(JSON.stringify(command)));
}

/**
 * The turns since the last accepted one. Else a cheat that failed once would pass by doing nothing.
 * With `commands`, only a turn that has run checks, and all of those, is accepted.
 */
export function unprovenAmong(turns: TaskRecord[], commands?: string[][]): TaskRecord[] {
  let unproven: TaskRecord[] = [];
  for (const turn of turns) {
    // A turn with no checks proves nothing about a failed one before it.
    const isAccepted = hasRun(turn, commands ?? []) || (!commands && unproven.length === 0);
    const proves = turn.result.status === 'completed' && isAccepted;
    unproven = proves || turn.thread.changedTests ? [] : [...unproven, turn];
  }
  return unproven;
}

export class LayerMerge {
  private readonly tree: Tree;
  private readonly changes = new Map<string, Change>();
  private readonly marked = new Map<string, number>();
  private readonly clashes: Clash[] = [];
  /** For each work, the newest form of each change that this merge has made. */
  private readonly made = new Map<string, Map<string, Made>>();

  /** `root` holds the files, but for the `earlier` steps, which count as not made. */
  constructor(
    private readonly store: Store,
    private readonly root: string,
    private readonly blobs: Blobs,
    private readonly earlier: Patch = [],
  ) {
    this.tree = new Tree(root);
  }

  /** With `isOwn`, its own ledger says nothing: that is what `earlier` is for. */
  async add(layer: Layer, isOwn = false): Promise<void> {
    const { id, takenAt } = layer;
    const work = workOf(this.store, id);
    const history =
      work && (await History.since(this.root, Date.parse(work.record.createdAt), this.blobs));
    // What the bridge has taken out again is to land again, though it was committed in between.
    const isUndone = work?.record.result.settled === 'undone';
    const made = this.made.get(id) ?? (await this.landedOf(work, isOwn, history));
    this.made.set(id, made);
    const dropped = [...made.values()].filter((form) => form.takenAt < takenAt && !form.isLedgers);
    const reverted = without(dropped, pathsOf(layer.changes)).map(({ path, before }) => ({
      path,
      before,
      after: before,
    }));
    for await (const change of paced([...layer.changes, ...reverted])) {
      const form = made.get(change.path);
      if (form && (form.takenAt >= takenAt || sameState(form.after, change.after))) continue;
      const buildsOnIt = form && (!form.isLedgers || sameState(form.before, change.before));
      const wasCommitted = !form && !isOwn && !isUndone && (await history?.hasHeld(change));
      if (!wasCommitted)
        await this.merge({ ...change, before: buildsOnIt ? form.after : change.before });
      made.set(change.path, { ...change, takenAt });
    }
  }

  result(): Merged {
    const patch = [...this.changes.values()].filter(
      ({ before, after }) => !sameState(before, after),
    );
    const files = new Set(pathsOf(patch.filter(({ after }) => after)));
    const below = patch.filter(
      ({ path, after }) => after && foldersAbove(path).some((folder) => files.has(folder)),
    );
    const clashes = [...this.clashes, ...below.map(({ path, after }) => ({ path, theirs: after }))];
    return { patch: without(patch, pathsOf(below)), marked: this.marked, clashes };
  }

  private stateOf(path: string): FileState | null {
    if (!this.changes.has(path)) {
      const now = this.blobs.capture(this.tree, path);
      const step = this.earlier.find((each) => each.path === path);
      const start = step && sameState(now, step.after) ? step.before : now;
      this.changes.set(path, { path, before: start, after: start });
    }
    return this.changes.get(path)?.after ?? null;
  }

  /** What the records say is in the user's folder, and the files do not belie. */
  private async landedOf(
    work: Work | undefined,
    isOwn: boolean,
    history?: History,
  ): Promise<Map<string, Made>> {
    if (!work) return new Map();
    const { id } = work;
    const appliedAt =
      work.state === 'open'
        ? (linkStats(this.store.taskFile(id, 'applied'))?.mtimeMs ?? 0)
        : Number.POSITIVE_INFINITY;
    const forms: Made[] = [
      ...standingCarriers(this.store, id).flatMap(({ layer }) =>
        layer.changes.map((change) => ({ ...change, takenAt: layer.takenAt })),
      ),
      ...(isOwn
        ? []
        : work.standing.map((step) => ({ ...step, takenAt: appliedAt, isLedgers: true }))),
    ];
    const landed = new Map<string, Made>();
    for await (const form of paced(forms.sort((one, other) => one.takenAt - other.takenAt))) {
      for (const state of [form.before, form.after]) this.blobs.adopt(state, work.blobs);
      const mine = this.stateOf(form.path);
      const undone = await mergeStates(this.root, this.blobs, mine, form.after, form.before);
      // A file that the user has edited since may have the change in another place.
      const wasRestored = sameState(mine, form.before) || history?.isAsCommitted(form.path);
      const isLacking = wasRestored && undone?.isClean && sameState(undone.state, mine);
      if (!isLacking) landed.set(form.path, form);
    }
    return landed;
  }

  private textOf(state: FileState | null): string {
    return state?.hash ? this.blobs.read(state.hash).toString() : '';
  }

  private async merge({ path, before, after }: Change): Promise<void> {
    const { root, blobs } = this;
    const mine = this.stateOf(path);
    // Markers can also show a file that both sides have added, or that one has deleted.
    const orEmpty = (state: FileState | null): FileState =>
      state ?? {
        kind: 'file',
        mode: (mine ?? after)?.mode ?? 0o644,
        hash: blobs.put(Buffer.alloc(0)),
      };
    const merged =
      (await mergeStates(root, blobs, mine, before, after)) ??
      (await mergeStates(root, blobs, orEmpty(mine), orEmpty(before), orEmpty(after)));
    const isOfMissingFile = !mine && before && after && merged?.isClean && !sameBytes(mine, after);
    if (!merged || isOfMissingFile || !blobs.canRestore(merged.state)) {
      this.clashes.push({ path, theirs: blobs.canRestore(after) ? after : null });
      return;
    }
    this.changes.set(path, {
      path,
      before: this.changes.get(path)?.before ?? null,
      after: merged.state,
    });
    if (merged.isClean && !this.marked.has(path)) return;
    const text = this.textOf(merged.state);
    const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
    const dividers = this.marked.get(path) ?? count(DIVIDER) - count(/^<{7} yours\r?$/gm);
    if (hasMarkers(text, dividers)) this.marked.set(path, dividers);
    else this.marked.delete(path);
  }
}

/** What an apply of `work` brings in: its own `changes`, and what it stands on as far as that is missing. */
export async function landingOf(
  work: Work,
  changes: Patch,
  standing: Patch,
): Promise<{ patch: Patch; clashes: Clash[] }> {
  const { store, id, root, blobs } = work;
  const layers = readBase(store, id)?.layers ?? [];
  if (layers.length + standingCarriers(store, id).length === 0)
    return { patch: changes, clashes: [] };
  const merge = new LayerMerge(store, root, blobs, standing);
  for (const layer of layers) await merge.add(layer);
  await merge.add({ id, takenAt: Date.now(), changes, isAccepted: true, isProven: true }, true);
  const { patch, marked, clashes } = merge.result();
  const unresolved = only(patch, marked.keys()).map(({ path, after }) => ({ path, theirs: after }));
  const all = [...unresolved, ...clashes];
  return { patch: without(patch, pathsOf(all)), clashes: all };
}
