import { deferred, sleep } from '../../base/time.ts';
import type { DiffStat } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { revealerFor } from '../../tools/wording/unseen.ts';
import type { Progress } from '../protocol.ts';
import { callTool, oneAtATime } from './connection.ts';
import { type DiffLine, type FileDiff, parseDiff, statOf } from './diff-parse.ts';
import { button, type Child, el, fill, slot, withProps } from './dom.ts';
import { FEW_ROWS, lazyRows } from './lazy.ts';
import {
  badge,
  counted,
  failureOf,
  lineCounts,
  notice,
  sizeOfChange,
  warningsOf,
} from './pieces.ts';

/** As `.line` and a file's heading in the style sheet. */
const LINE_HEIGHT = 20;
const HEADING_HEIGHT = 48;
const LINE_CHARS = 2000;
const FEW_FILES = 200;
/** The diff of a running task measures its folder, so it is made no more often than this. */
const RUNNING_PAUSE_MS = 2000;

function codeOf(text: string): HTMLElement {
  const code = el('code', '', text.slice(0, LINE_CHARS));
  const rest = text.length - LINE_CHARS;
  if (rest > 0) code.append(button(`${counted(rest, 'more character')}`, () => fill(code, text)));
  return code;
}

function lineOf({ kind, text, before, after }: DiffLine): HTMLElement {
  const line = el('div', `line ${kind}`, codeOf(text));
  line.dataset.before = String(before ?? '');
  line.dataset.after = String(after ?? '');
  return line;
}

function revealed(lines: DiffLine[]): DiffLine[] {
  const content = lines.filter(({ kind }) => kind !== 'hunk' && kind !== 'note');
  const reveal = revealerFor(content.map(({ text }) => text));
  const shown = lines.map((line) => ({ ...line, text: reveal(line.text) }));
  if (!shown.some(({ text }) => text.endsWith('␍'))) return shown;
  return [{ kind: 'note', text: 'The line ends differ. ␍ marks CRLF.' }, ...shown];
}

/** A task's changes, by file. */
export class DiffView {
  readonly element = el('div', 'stack');
  readonly total = el('span', 'total');
  readonly ticked = new Set<string>();
  paths: string[] = [];
  /** The files whose work stands in the user's folder. */
  inFolder = new Set<string>();
  /** Undefined while the task runs. */
  progress?: Progress;
  private readonly loading = deferred<void>();
  readonly loaded = this.loading.promise;
  stat?: DiffStat;
  /** What the reader has folded or unfolded. */
  private readonly isUnfolded = new Map<string, boolean>();
  private readonly notices = slot((outcome: Outcome) => [failureOf(outcome), warningsOf(outcome)]);
  private readonly files = el('div', 'diff', el('p', 'dim', 'Loading the changes…'));
  private shown?: string;

  /** `onChange` follows each tick and each new diff. */
  constructor(
    private readonly taskId: string,
    private readonly onChange?: () => void,
    private readonly hasBoxes = true,
  ) {
    fill(this.element, this.notices.element, this.files);
  }

  get isPartlyInFolder(): boolean {
    const count = this.paths.filter((path) => this.inFolder.has(path)).length;
    return count > 0 && count < this.paths.length;
  }

  /** Work that should be in the folder, and of which nothing is. */
  get isMissing(): boolean {
    return !!this.progress && this.paths.length > 0 && this.inFolder.size === 0;
  }

  untick(): void {
    this.ticked.clear();
    for (const box of this.files.querySelectorAll('input')) box.checked = false;
    this.onChange?.();
  }

  readonly refresh = oneAtATime(async () => {
    const args = { taskId: this.taskId, detail: 'diff' };
    const { outcome, progress } = await callTool({ tool: 'get_bridge_task', args });
    const { diff = '', status, failure, next, warnings } = outcome;
    this.notices.show({ failure, next, warnings });
    this.files.hidden = !!failure;
    const isNew = diff !== this.shown || JSON.stringify(progress) !== JSON.stringify(this.progress);
    this.progress = progress;
    this.loading.resolve();
    this.inFolder = new Set(progress?.inFolder);
    if (isNew) this.draw(String(diff));
    if (status === 'running') await sleep(RUNNING_PAUSE_MS);
  });

  private draw(diff: string): void {
    this.shown = diff;
    const { files, notes } = parseDiff(diff);
    const lineCount = files.reduce((sum, { lines }) => sum + lines.length, 0);
    const fileHeight = HEADING_HEIGHT + (lineCount / files.length) * LINE_HEIGHT;
    this.paths = files.map(({ path }) => path);
    const { isPartlyInFolder } = this;
    const drawFile = (file: FileDiff): Child =>
      this.fileOf(file, lineCount <= FEW_ROWS, this.markOf(file.path, isPartlyInFolder));
    const paths = new Set(this.paths);
    for (const path of this.ticked) if (!paths.has(path)) this.ticked.delete(path);
    this.stat = statOf(files);
    this.onChange?.();
    fill(this.total, sizeOfChange(this.stat), files.length > 1 && this.foldButton());
    fill(
      this.files,
      notes.length > 0 && notice('plain', ...notes),
      files.length + notes.length === 0 && el('p', 'dim', 'No changes.'),
      lazyRows(files, fileHeight, drawFile, files.length <= FEW_FILES),
    );
  }

  /** With all files folded, the diff is a list of them. */
  private foldButton(): HTMLElement {
    const foldAll = (): void => {
      const opens = !this.files.querySelector('details[open]');
      for (const path of this.paths) this.isUnfolded.set(path, opens);
      for (const details of this.files.querySelectorAll('details')) details.open = opens;
    };
    return button('Fold or unfold all', foldAll, 'quiet');
  }

  /** Only for a file that differs from the task's state. */
  private markOf(path: string, isPartlyInFolder: boolean): Child {
    const isInFolder = this.inFolder.has(path);
    if (this.progress?.isOpen) return isInFolder && badge('applied earlier');
    return isPartlyInFolder && !isInFolder && badge('not applied');
  }

  private fileOf(file: FileDiff, isFew: boolean, mark: Child): HTMLElement {
    const { path, change, twin, lines } = file;
    const move = twin && `moved ${change === 'added' ? 'from' : 'to'} ${twin}`;
    const heading = el(
      'summary',
      '',
      el('span', 'path', path),
      change && el('span', move ? 'dim move' : 'dim', move ?? change),
      mark,
      lineCounts(file),
    );
    const body = el('div', 'lines', lazyRows(revealed(lines), LINE_HEIGHT, lineOf, isFew));
    const details = withProps(el('details', '', heading, body), {
      open: this.isUnfolded.get(path) ?? !move,
      ontoggle: () => this.isUnfolded.set(path, details.open),
    });
    if (this.hasBoxes && this.progress) heading.prepend(this.boxFor(path));
    return el('div', 'file', details);
  }

  private boxFor(path: string): HTMLElement {
    const box: HTMLInputElement = withProps(el('input'), {
      type: 'checkbox',
      ariaLabel: `Choose ${path}`,
      checked: this.ticked.has(path),
      onchange: () => {
        if (box.checked) this.ticked.add(path);
        else this.ticked.delete(path);
        this.onChange?.();
      },
    });
    return box;
  }
}

/** Moves the focus to the next or the previous file. */
export function stepThroughFiles(direction: 1 | -1): void {
  const headings = [...document.querySelectorAll<HTMLElement>('.file summary')];
  const current = headings.findIndex((heading) => heading.contains(document.activeElement));
  const next = headings[current < 0 ? 0 : current + direction];
  next?.closest('.file')?.scrollIntoView();
  next?.focus({ preventScroll: true });
}
