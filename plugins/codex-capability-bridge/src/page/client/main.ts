import { TICKET_MARK } from '../protocol.ts';
import { Board } from './board.ts';
import { closedPage } from './closed.ts';
import { enter } from './connection.ts';
import { button, el, fill, link, withProps } from './dom.ts';
import { follow } from './follow.ts';
import { galleryView } from './gallery-view.ts';
import { listenForKeys, showKeys } from './keys.ts';
import { listView } from './list-view.ts';
import { OPEN_COMMAND } from './open-command.ts';
import { learnAttempts, refreshAges } from './pieces.ts';
import { TaskView } from './task-view.ts';
import { EVERYTHING, type View } from './view.ts';

const AGES_MS = 20_000;

function start(): void {
  const tasks = listView();
  let view = tasks;
  let hasBoard = false;
  const main = el('main');
  const project = el('span', 'project');
  const toTasks = link('#/', '', 'Tasks');
  const toPictures = link('#/pictures', '', 'Pictures');
  const offline = withProps(el('p', 'offline'), { role: 'alert' });
  const board = new Board(() => {
    hasBoard = true;
    learnAttempts(board.tasks);
    showBoard();
  });

  function showBoard(): void {
    if (!hasBoard) return;
    view.onBoard(board);
    const name = board.project.split(/[\\/]/).at(-1);
    const asking = board.tasks.filter(({ questions }) => questions).length;
    fill(project, name);
    project.title = board.project;
    document.title = `${asking > 0 ? `(${asking}) ` : ''}${view.title()} · ${name}`;
  }

  function viewAt(address: string): View {
    const [, taskId] = /^#\/task\/(.+)/.exec(address) ?? [];
    if (taskId) return new TaskView(taskId);
    return address === '#/pictures' ? galleryView() : tasks;
  }

  function route(): void {
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    view = viewAt(location.hash);
    const isGallery = location.hash === '#/pictures';
    toTasks.ariaCurrent = isGallery ? null : 'page';
    toPictures.ariaCurrent = isGallery ? 'page' : null;
    fill(main, view.element);
    scrollTo(0, 0);
    view.onNews?.(EVERYTHING);
    showBoard();
    view.onShown?.();
  }

  const brand = el('strong', '', 'Codex bridge');
  const keys = button('Keys', showKeys, 'quiet');
  fill(document.body, el('nav', '', brand, project, toTasks, toPictures, keys), offline, main);
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', route);
  // Nothing tells the page what the user has done to their files meanwhile.
  addEventListener('focus', () => view.onNews?.(EVERYTHING));
  listenForKeys(() => view);
  setInterval(refreshAges, AGES_MS);
  route();
  void follow(board, {
    onNews: (changes) => view.onNews?.(changes),
    onConnection(isUp) {
      const text = isUp ? '' : `Reconnecting… If this lasts, run: ${OPEN_COMMAND}`;
      if (offline.textContent !== text) fill(offline, text);
    },
  });
}

// A link that is pasted into this tab differs only after the "#", so the browser loads nothing.
addEventListener('hashchange', () => location.hash.includes(TICKET_MARK) && location.reload());

void enter().then((refusal) => {
  if (refusal) fill(document.body, el('main', '', closedPage(refusal)));
  else start();
});
