import { counted, oneLine } from '../base/text.ts';
import type { TaskSummary } from '../jobs/query/list.ts';
import type { DiffStat } from '../tasks/result.ts';
import { linesChanged, stateOf } from '../tools/wording/facts.ts';
import type { Colour, Look } from '../tools/wording/printable.ts';
import { localTime } from '../tools/wording/times.ts';
import { fit, widthOf } from './layout.ts';

const GAP = '  ';
const SHORT_ID = 6;
const MIN_NAME_COLUMNS = 16;

export const STATE_COLOURS: Record<string, Colour | undefined> = {
  running: 'cyan',
  asking: 'yellow',
  'to apply': 'yellow',
  'partly applied': 'yellow',
  completed: 'green',
  applied: 'green',
  failed: 'red',
  interrupted: 'red',
  cancelled: 'yellow',
};

interface Column {
  heading: string;
  text(task: TaskSummary): string;
  colour?(task: TaskSummary): Colour | undefined;
}

export function describeDiffStat(diffStat: DiffStat): string {
  return `${counted(diffStat.files, 'file')}, ${linesChanged(diffStat)}`;
}

function changesOf({ diffStat, awaitsApply, status }: TaskSummary): string {
  if (!diffStat?.files) return '';
  const lines = linesChanged(diffStat);
  return awaitsApply && status !== 'completed' ? `${lines} to apply` : lines;
}

function agentOf({ agent, pictures }: TaskSummary): string {
  return agent ?? (pictures ? 'export' : 'race');
}

function verdictOf({ checksPassed }: TaskSummary): string {
  if (checksPassed === undefined) return '';
  return checksPassed ? 'passed' : 'failed';
}

/** In the order in which a narrow terminal keeps them. */
function columnsFor(idLength: number): Column[] {
  return [
    { heading: 'ID', text: ({ taskId }) => taskId.slice(0, idLength) },
    { heading: 'STATE', text: stateOf, colour: (task) => STATE_COLOURS[stateOf(task)] },
    { heading: 'STARTED', text: ({ createdAt }) => localTime(createdAt) },
    { heading: 'LINES', text: changesOf },
    { heading: 'CHECKS', text: verdictOf, colour: (task) => (task.checksPassed ? 'green' : 'red') },
    {
      heading: 'STANDS ON',
      text: ({ from = [] }) => from.map((id) => id.slice(0, idLength)).join(','),
    },
    { heading: 'AGENT', text: agentOf },
  ];
}

function table(tasks: TaskSummary[], { columns, paint }: Look): string {
  const shortIds = new Set(tasks.map(({ taskId }) => taskId.slice(0, SHORT_ID)));
  const idLength = shortIds.size === tasks.length ? SHORT_ID : Number.POSITIVE_INFINITY;
  const shown: (Column & { width: number })[] = [];
  let room = columns;
  for (const column of columnsFor(idLength)) {
    const widest = Math.max(...tasks.map((task) => widthOf(column.text(task))));
    const width = Math.max(widest, column.heading.length) + GAP.length;
    const isCrowded = shown.length > 0 && room - width < MIN_NAME_COLUMNS;
    if (widest === 0 || isCrowded) continue;
    shown.push({ ...column, width });
    room -= width;
  }
  const headings = shown.map(({ heading, width }) => heading.padEnd(width));
  const rows = tasks.map((task) => {
    const cells = shown.map(({ text, colour, width }) =>
      paint(colour?.(task), text(task).padEnd(width)),
    );
    return cells.join('') + fit(task.label ?? task.title, room);
  });
  return [paint('dim', `${headings.join('')}TASK`), ...rows].join('\n');
}

/** Scripts read these columns. */
function plainRow(task: TaskSummary): string {
  const { taskId, settled, status, createdAt, title } = task;
  const state = (settled ?? status).padEnd(11);
  const time = `${createdAt.slice(0, 16)}Z`;
  return [taskId, state, time, agentOf(task).padEnd(6), oneLine(title, 60)].join(GAP);
}

export function renderTasks(tasks: TaskSummary[], look: Look): string {
  if (tasks.length === 0) return 'This project has no tasks.';
  return look.isTerminal ? table(tasks, look) : tasks.map(plainRow).join('\n');
}
