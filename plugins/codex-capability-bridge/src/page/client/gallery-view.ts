import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Outcome } from '../../tools/tool.ts';
import { getTask, oneAtATime } from './connection.ts';
import { el, fill, slot, taskLink } from './dom.ts';
import { whenNear } from './lazy.ts';
import { pictureCards } from './pictures.ts';
import { age, emptyPage, failureOf, nameOf } from './pieces.ts';
import type { View } from './view.ts';

interface Group {
  element: HTMLElement;
  refresh(): void;
}

/** One task's pictures. Its record is read only once they come near the screen. */
function groupOf(task: TaskSummary): Group {
  const source = () =>
    el('p', 'source dim', taskLink(task.taskId, '', nameOf(task)), age(task.createdAt));
  const cards = slot((made: Outcome) => failureOf(made) ?? pictureCards(made, source), 'group');
  const refresh = oneAtATime(async () => {
    const { taskId, cwd, artifacts, settled, failure, next } = await getTask({
      taskId: task.taskId,
    });
    cards.show(taskId ? { taskId, cwd, artifacts, settled } : { failure, next });
  });
  const placeholder = el('figure', 'placeholder');
  cards.element.append(placeholder);
  whenNear(placeholder, refresh);
  return { element: cards.element, refresh };
}

export function galleryView(): View {
  const grid = el('div', 'gallery');
  const groups = new Map<string, Group>();
  const empty = emptyPage(
    'No pictures in this project yet',
    el('p', '', 'In Claude Code, say:'),
    el('pre', '', 'Use Codex to draw a cat'),
  );
  empty.hidden = true;
  const notices = slot(failureOf);
  let shownIds = '';
  return {
    element: el('div', '', notices.element, grid, empty),
    title: () => 'Pictures',
    onBoard(board) {
      const tasks = board.tasks.filter(({ pictures }) => pictures);
      const ids = tasks.map(({ taskId }) => taskId).join();
      const { failure, next } = board.outcome;
      notices.show({ failure, next });
      empty.hidden = tasks.length > 0 || !!failure;
      if (ids === shownIds) return;
      shownIds = ids;
      for (const task of tasks)
        if (!groups.has(task.taskId)) groups.set(task.taskId, groupOf(task));
      fill(
        grid,
        tasks.map(({ taskId }) => groups.get(taskId)?.element),
      );
    },
    onNews({ record }) {
      for (const [taskId, group] of groups) if (record(taskId)) group.refresh();
    },
  };
}
