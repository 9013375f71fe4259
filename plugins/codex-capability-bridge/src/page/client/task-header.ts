// The top of a task's page: what it is, and what can be done with it.
import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Outcome } from '../../tools/tool.ts';
import { type Actions, RIVALS_GO } from './actions.ts';
import { type Child, el, taskLink } from './dom.ts';
import { age, badge, nameOf, sizeOfChange } from './pieces.ts';

export function headingOf(task: Outcome, state: string, listed?: TaskSummary): Child {
  const { taskId, agent, model, raceId, label, diffStat } = task;
  const facts = [
    agent ?? 'race',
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

export interface Offer extends Pick<Outcome, 'status' | 'settled' | 'winner'> {
  taskId: string;
  isRace: boolean;
  /** It is an attempt, or a later turn of one. */
  hasRivals: boolean;
  /** Its work is in a worktree, or in those of its attempts. */
  isIsolated: boolean;
  hasChanges: boolean;
  hasOtherTurns: boolean;
  /** Some of its files, or the advice after a failure, call for these whatever its state. */
  needsApply: boolean;
  needsUndo: boolean;
}

/** Only a choice of what to show: the tool decides what is allowed, and says why not. */
export function buttonsOf(offer: Offer, actions: Actions): Child {
  const { taskId, status, settled, winner, isRace, isIsolated, hasChanges } = offer;
  if (status === 'running') return actions.cancelButton(taskId);
  const isOpen = isIsolated && !settled;
  // A task that ended badly may have changed files that were not measured.
  const mayHaveChanges = hasChanges || status === 'failed' || status === 'interrupted';
  const isInFolder = settled === 'applied' || (!settled && !isIsolated && mayHaveChanges);
  const isAway = isOpen || settled === 'undone' || (settled === 'discarded' && hasChanges);
  const offersApply = (isAway || offer.needsApply) && (!isRace || !!winner);
  const offersUndo = isInFolder || offer.needsUndo;
  const what = isRace ? "this race's work" : 'this work';
  return [
    !isOpen &&
      offer.hasOtherTurns &&
      offersUndo &&
      actions.settleButton({
        action: 'undo',
        taskId,
        what: 'every turn of this thread',
        label: 'Undo the thread',
        wholeThread: true,
      }),
    offersUndo && actions.settleButton({ action: 'undo', taskId, what }),
    isOpen && actions.settleButton({ action: 'discard', taskId, what }),
    offersApply &&
      actions.settleButton({
        action: 'apply',
        taskId,
        what: isRace ? 'the winner' : what,
        isPrimary: isOpen,
        more: isRace || offer.hasRivals ? RIVALS_GO : undefined,
      }),
  ];
}
