// A race's attempts, side by side.
import { shownMember } from '../../tasks/group.ts';
import type { Attempt } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { checksOf, withoutShell } from '../../tools/wording/facts.ts';
import { type Actions, RIVALS_GO } from './actions.ts';
import type { Board } from './board.ts';
import { DiffView } from './diff-view.ts';
import { type Child, el, fill, type Slot, slot, taskLink } from './dom.ts';
import { badge, factList, sizeOfChange } from './pieces.ts';
import { timeOf, tokensOf } from './task-parts.ts';

interface Standing {
  attempt: Attempt;
  isWinner: boolean;
  /** The page's other parts speak of it. */
  isShown: boolean;
  /** The race has ended, and no attempt of it is applied. */
  isOpen: boolean;
  doing?: string;
  question?: string;
}

interface Lane {
  element: HTMLElement;
  card: Slot<Standing>;
  diff: DiffView;
}

function factsOf(attempt: Attempt): HTMLElement {
  const { status, checksPassed, changedCheckInputs = [], diffStat, repairs } = attempt;
  const checks = checksOf(attempt);
  const tone = checks === 'passed' ? 'good' : 'bad';
  const changedTests = changedCheckInputs.join(', ');
  return factList([
    ['Checks', status !== 'running' && el('span', checksPassed === undefined ? '' : tone, checks)],
    ['Change', sizeOfChange(diffStat)],
    ['Time', timeOf(attempt)],
    ['Tokens', tokensOf(attempt)],
    ['Repairs', !!repairs && String(repairs)],
    ['Tests changed', changedTests && el('code', 'attention', changedTests)],
  ]);
}

function cardOf(
  { attempt, isWinner, isShown, isOpen, doing, question }: Standing,
  actions: Actions,
  diff: DiffView,
): Child {
  const { taskId, number, agent, model, status, settled, reason, failure, diffStat } = attempt;
  const apply = actions.settleButton({
    action: 'apply',
    taskId,
    what: `attempt ${number}`,
    label: `Apply attempt ${number}`,
    isPrimary: isShown,
    diff,
    more: RIVALS_GO,
  });
  const state = settled ?? (question ? 'asking' : status);
  const heading = el(
    'h3',
    '',
    taskLink(taskId, '', `Attempt ${number} · ${agent}`),
    isWinner && badge('winner'),
    state !== 'completed' && badge(state),
  );
  return el(
    'div',
    isShown ? 'card attempt winner' : 'card attempt',
    heading,
    model && el('p', 'dim', model),
    question && el('p', 'attention', question),
    doing && el('p', 'now', withoutShell(doing)),
    reason && el('p', '', reason),
    failure && el('p', 'bad', failure.message),
    factsOf(attempt),
    isOpen && status !== 'running' && !!diffStat?.files && el('div', 'buttons', apply),
  );
}

export class RacePart {
  readonly element = el('div', 'race');
  private readonly lanes = new Map<string, Lane>();
  private order = '';

  constructor(
    private readonly actions: Actions,
    private readonly onDiff: () => void,
  ) {}

  diffOf(attemptId: string): DiffView | undefined {
    return this.lanes.get(attemptId)?.diff;
  }

  show(race: Outcome, board?: Board): void {
    const { attempts = [], winner, status } = race;
    const shownId = shownMember(race);
    const isOpen = status !== 'running' && !attempts.some(({ settled }) => settled === 'applied');
    const lanes = attempts.map((attempt) => {
      const { taskId } = attempt;
      const lane = this.lanes.get(taskId) ?? this.open(taskId);
      const live = attempt.status === 'running' ? board?.get(taskId) : undefined;
      const doing = live?.lastActivity?.what;
      const question = live?.questions?.[0]?.question;
      lane.card.show({
        attempt,
        isWinner: taskId === winner,
        isShown: taskId === shownId,
        isOpen,
        doing,
        question,
      });
      return lane.element;
    });
    const order = attempts.map(({ taskId }) => taskId).join();
    if (order !== this.order) fill(this.element, lanes);
    this.order = order;
  }

  refreshDiffs(): void {
    for (const { diff } of this.lanes.values()) diff.refresh();
  }

  private open(taskId: string): Lane {
    const diff = new DiffView(taskId, this.onDiff, false);
    const card = slot((standing: Standing) => cardOf(standing, this.actions, diff));
    diff.refresh();
    const lane = { element: el('div', 'lane', card.element, diff.element), card, diff };
    this.lanes.set(taskId, lane);
    return lane;
  }
}
