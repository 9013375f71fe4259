import type { TaskSummary } from '../../jobs/query/list.ts';
import { withoutShell } from '../../tools/wording/facts.ts';
import type { Board } from './board.ts';
import { button, type Child, el, fill, slot, taskLink, withProps } from './dom.ts';
import { OPEN_COMMAND } from './open-command.ts';
import {
  age,
  badge,
  counted,
  emptyPage,
  failureOf,
  nameOf,
  sizeOfChange,
  verdict,
  warningsOf,
} from './pieces.ts';
import type { View } from './view.ts';
import { WindowedRows } from './windowed.ts';

interface Row {
  task: TaskSummary;
  state: string;
  awaitsApply: boolean;
  agent: string;
}

const FILTERS: Record<string, (row: Row) => boolean> = {
  All: () => true,
  Running: ({ task }) => task.status === 'running',
  Asking: ({ state }) => state === 'asking',
  'To apply': ({ awaitsApply }) => awaitsApply,
  Failed: ({ task }) => task.status === 'failed' || task.status === 'interrupted',
};
/** A shorter word would match ids by chance, and a row does not show them. */
const SHORTEST_ID = 4;
const HEADINGS = ['State', 'Task', 'Agent', 'Checks', 'Change', 'Started'];

function rowsOf(board: Board): Row[] {
  const shown = board.tasks.filter(({ raceId }) => !raceId || !board.get(raceId));
  return shown.map((task) => {
    const { length } = board.attemptsOf(task.taskId);
    const agent = task.agent ?? (length > 0 ? `race of ${length}` : 'export');
    return { task, state: board.stateOf(task), awaitsApply: board.awaitsApply(task), agent };
  });
}

function matches({ task, state, agent }: Row, words: string[]): boolean {
  const text = [task.label, task.title, state, agent].join(' ').toLowerCase();
  const startsId = (word: string): boolean =>
    word.length >= SHORTEST_ID && task.taskId.startsWith(word);
  return words.every((word) => text.includes(word) || startsId(word));
}

function asideOf({ questions, lastActivity, label, title }: TaskSummary): string | undefined {
  if (questions) return questions[0]?.question;
  if (lastActivity) return withoutShell(lastActivity.what);
  return label && title;
}

function cellsOf({ task, state, agent }: Row): Child {
  const cells = [
    badge(state),
    [el('strong', '', nameOf(task)), ' ', el('span', 'dim', asideOf(task))],
    agent,
    verdict(task.checksPassed),
    task.pictures ? counted(task.pictures, 'picture') : sizeOfChange(task.diffStat),
    age(task.createdAt),
  ];
  return cells.map((cell) => el('span', '', cell));
}

function firstSteps(): HTMLElement {
  return emptyPage(
    'No tasks in this project yet',
    el('p', '', 'In Claude Code, say:'),
    el('pre', '', 'Have Codex review my changes\nUse Codex to draw a cat'),
    el('p', '', 'Or, in a terminal:'),
    el('pre', '', OPEN_COMMAND.replace(/ui$/, 'run "Explain this project"')),
    el('p', 'dim', 'A task shows here as soon as it starts.'),
  );
}

/** There is one, so its filter, search and place last through a visit to a task. */
export function listView(): View {
  let all: Row[] | undefined;
  let filter = 'All';
  const search = withProps(el('input'), {
    type: 'search',
    placeholder: 'Search tasks  ( / )',
    ariaLabel: 'Search tasks',
    oninput: draw,
    onkeydown(event) {
      if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
      event.preventDefault();
      rows.step(1);
    },
  });
  const tabs = Object.entries(FILTERS).map(([name, keeps]) => {
    const count = el('span', 'dim');
    const tab = button(`${name} `, () => {
      filter = name;
      draw();
    });
    tab.append(count);
    return { name, keeps, tab, count };
  });
  const rows = new WindowedRows<Row>({
    keyOf: ({ task }) => task.taskId,
    create: ({ task }) => taskLink(task.taskId, 'row'),
    draw(element, row) {
      element.dataset.state = row.awaitsApply ? 'to apply' : row.state;
      fill(element, cellsOf(row));
    },
  });
  const notices = slot((outcome: Board['outcome']) => [failureOf(outcome), warningsOf(outcome)]);
  const headings = HEADINGS.map((heading) => el('span', '', heading));
  const noMatch = el('p', 'none dim', 'No task matches.');
  const filters = tabs.map(({ tab }) => tab);
  const table = el(
    'div',
    '',
    el('div', 'toolbar', el('div', 'tabs', filters), search),
    el('div', 'table', el('div', 'row headings', headings), rows.element, noMatch),
  );
  const empty = firstSteps();
  table.hidden = true;
  empty.hidden = true;

  function draw(): void {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = all?.filter((row) => words.length === 0 || matches(row, words)) ?? [];
    for (const { name, keeps, tab, count } of tabs) {
      const kept = found.filter(keeps);
      count.textContent = kept.length.toLocaleString('en-US');
      tab.ariaPressed = String(name === filter);
      if (name !== filter) continue;
      noMatch.hidden = kept.length > 0;
      rows.show(kept);
    }
  }

  return {
    element: el('div', 'stack', notices.element, table, empty),
    title: () => 'Tasks',
    onBoard(board) {
      const { failure, next, warnings } = board.outcome;
      all = rowsOf(board);
      notices.show({ failure, next, warnings });
      table.hidden = all.length === 0;
      empty.hidden = all.length > 0 || !!failure;
      draw();
    },
    onShown: () => rows.restore(),
    step: (direction) => rows.step(direction),
  };
}
