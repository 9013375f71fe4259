// The parts of a task's page that only show.
import type { TaskSummary } from '../../jobs/query/list.ts';
import type { PlanStep } from '../../tasks/events.ts';
import { isPicture } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { stateOf } from '../../tools/wording/facts.ts';
import { clock } from '../../tools/wording/times.ts';
import { type Child, el, section, taskLink, withProps } from './dom.ts';
import { pictureCards } from './pictures.ts';
import { badge, factList, nameOf, pathFrom } from './pieces.ts';
import { prose } from './prose.ts';

const STEP_MARKS = { done: '✓', running: '●', pending: '○' };

export function answerPart({
  answer,
  output,
  isRunning,
  whose,
}: Outcome & { isRunning: boolean; whose: string }): Child {
  return [
    answer && section(isRunning ? 'Said so far' : `Answer${whose}`, prose(answer, 'card answer')),
    output !== undefined && section('Output', el('pre', 'card', JSON.stringify(output, null, 2))),
  ];
}

export function artifactsPart(task: Outcome): Child {
  const cards = pictureCards(task);
  const files = task.artifacts?.filter((artifact) => !isPicture(artifact)) ?? [];
  const names = files.map(({ path }) => el('p', 'mono', pathFrom(task.cwd ?? '', path)));
  return [
    cards.length > 0 && section('Pictures', el('div', 'gallery', cards)),
    names.length > 0 && section('Files made', names),
  ];
}

export function planPart(steps: PlanStep[]): Child {
  const items = steps.map(({ step, status }) => {
    const mark = withProps(el('span', '', STEP_MARKS[status]), { role: 'img', ariaLabel: status });
    return el('li', status, mark, step);
  });
  return items.length > 0 && section('Plan', el('ol', 'plan', items));
}

export function threadPart({ turns, shownId }: { turns: TaskSummary[]; shownId: string }): Child {
  const items = turns.map((turn) => {
    const name = turn.taskId === shownId ? el('strong', '', nameOf(turn)) : undefined;
    return el('li', '', name ?? taskLink(turn.taskId, '', nameOf(turn)), badge(stateOf(turn)));
  });
  return items.length > 1 && section('Thread', el('ol', 'turns', items));
}

/** A task that is gone has only its id. */
export function basePart(tasks: (TaskSummary | string)[]): Child {
  const items = tasks.map((task) =>
    typeof task === 'string'
      ? el('li', 'mono', task)
      : el('li', '', taskLink(task.taskId, '', nameOf(task)), badge(stateOf(task))),
  );
  return items.length > 0 && section('Stands on', el('ol', 'turns', items));
}

export function tokensOf({ usage }: Pick<Outcome, 'usage'>): string | undefined {
  if (!usage) return undefined;
  const input = usage.inputTokens.toLocaleString('en-US');
  return `${input} in, ${usage.outputTokens.toLocaleString('en-US')} out`;
}

export function timeOf({ status, durationMs }: Pick<Outcome, 'status' | 'durationMs'>): Child {
  return status !== 'running' && durationMs !== undefined && clock(durationMs);
}

function paths(list: string[] | undefined): Child {
  return !!list?.length && el('code', '', list.join(', '));
}

function grantOf({ writablePaths }: NonNullable<Outcome['grant']>): Child {
  if (writablePaths.length === 0) return 'nothing';
  return writablePaths.join() === '.' ? 'the whole folder' : paths(writablePaths);
}

export function detailsPart(task: Outcome & { whose: string }): Child {
  const { grant, allowance, resume, threadId, branch, cwd, repairs } = task;
  const violations = task.violations?.map(
    ({ path, reverted }) => `${path} (${reverted ? 'restored' : 'left'})`,
  );
  const facts = factList([
    ['Time', timeOf(task)],
    ['May write', grant && grantOf(grant)],
    ['Network', grant?.network && 'allowed'],
    ['Repairs', !!repairs && String(repairs)],
    ['Tokens', tokensOf(task)],
    ['Allowance', allowance && `${allowance.usedPercent}% used`],
    ['Outside grant', paths(violations)],
    ['By you or others', paths(task.concurrentChanges)],
    ['Declined', paths(task.declined)],
    ['Folder', cwd && el('code', '', cwd)],
    ['Branch', branch && el('code', '', branch)],
    ['Thread', threadId && el('code', 'whole', threadId)],
  ]);
  // The browser runs on the bridge's machine.
  const shell = navigator.userAgent.includes('Windows') ? 'PowerShell' : 'a terminal';
  const summary = el('summary', 'dim', `Resume${task.whose.replace(' of', '')} in ${shell}`);
  return [
    section('Details', facts),
    resume && el('details', 'resume', summary, el('pre', 'card whole', resume)),
  ];
}
