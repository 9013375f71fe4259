// The top of a task's page: what it is, and what can be done with it.

import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Attempt } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { type Actions, RIVALS_GO } from './actions.ts';
import { branchButton, togetherButton } from './combining.ts';
import type { DiffView } from './diff-view.ts';
import { type Child, el, taskLink } from './dom.ts';
import { age, badge, nameOf, sizeOfChange } from './pieces.ts';

export function headingOf(task: Outcome, state: string, listed?: TaskSummary): Child {
  const { taskId, agent, model, raceId, label, diffStat } = task;
  const facts = [
    agent ?? (task.attempts ? 'race' : 'export'),
    model,
    listed && age(listed.createdAt),
    sizeOfChange(diffStat),
    raceId && taskLink(raceId, '', 'part of a race'),
    el('code', 'whole', taskId),
  ];
  const shown = facts.filter(Boolean).map((fact) => el('span', '', fact));
  return [
    el('h1', '', listed ? nameOf(listed) : (label ?? `Task ${taskId}`)),
    label && listed && el('p', '', listed.title),
    el('p', 'byline dim', badge(state), shown),
  ];
}

export interface Offer extends Pick<Outcome, 'status' | 'settled'> {
  taskId: string;
  /** Of a race: the attempt for which its buttons stand. */
  attempt?: Pick<Attempt, 'taskId' | 'number'>;
  /** The other work that waits to be applied. */
  others: TaskSummary[];
  /** The sum or stack that has brought it into the folder, and whose undo alone takes it out. */
  carrierId?: string;
  /** None of its files is in the folder, whatever is on record. */
  isMissing: boolean;
  isRace: boolean;
  /** It is an attempt, or a later turn of one. */
  hasRivals: boolean;
  /** Its work is in a worktree, or in those of its attempts. */
  isIsolated: boolean;
  hasChanges: boolean;
  isMeasured: boolean;
  hasOtherTurns: boolean;
  /** Some of its files, or the advice after a failure, call for these whatever its state. */
  needsApply: boolean;
  needsUndo: boolean;
}

/** Only a choice of what to show: the tool decides what is allowed, and says why not. */
export function buttonsOf(offer: Offer, actions: Actions, diff?: DiffView): Child {
  const { taskId, status, settled, attempt, isRace, isIsolated, hasChanges } = offer;
  if (status === 'running') return actions.cancelButton(taskId);
  const isOpen = isIsolated && !settled;
  // A task that ended badly may have changed files that were not measured.
  const mayHaveChanges =
    hasChanges || (!offer.isMeasured && (status === 'failed' || status === 'interrupted'));
  const isInFolder = settled === 'applied' || (!settled && !isIsolated && mayHaveChanges);
  const isAway = isOpen || settled === 'undone' || (settled === 'discarded' && hasChanges);
  const offersApply = (isAway || offer.isMissing || offer.needsApply) && (!isRace || !!attempt);
  const offersUndo = (isInFolder && !offer.isMissing) || offer.needsUndo;
  const what = attempt ? `attempt ${attempt.number}` : 'this work';
  const own = { taskId: attempt?.taskId ?? taskId, what, diff };
  const carrier = offer.carrierId && {
    taskId: offer.carrierId,
    what: 'all that landed with this work',
  };
  const mayCombine = isOpen && offersApply && hasChanges;
  return [
    !isOpen &&
      !carrier &&
      offer.hasOtherTurns &&
      offersUndo &&
      actions.settleButton({
        ...own,
        action: 'undo',
        what: 'every turn of this thread',
        label: 'Undo the thread',
        wholeThread: true,
      }),
    offersUndo && actions.settleButton({ ...own, ...carrier, action: 'undo' }),
    isOpen &&
      actions.settleButton({
        action: 'discard',
        taskId,
        what: isRace ? 'all attempts' : what,
        isOfAllAttempts: isRace,
      }),
    mayCombine && branchButton(own.taskId, actions, diff),
    mayCombine &&
      offer.others.length > 0 &&
      togetherButton(own.taskId, offer.others, actions, diff),
    offersApply &&
      actions.settleButton({
        ...own,
        action: 'apply',
        isPrimary: isOpen,
        more: isRace || offer.hasRivals ? RIVALS_GO : undefined,
      }),
  ];
}
