export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'hunk' | 'note';
  text: string;
  before?: number;
  after?: number;
}

export interface FileDiff {
  path: string;
  change?: 'added' | 'deleted';
  /** Of a file that was moved as it is: its other name. */
  twin?: string;
  added: number;
  removed: number;
  lines: DiffLine[];
}

interface Diff {
  files: FileDiff[];
  /** What the bridge has left out or masked. */
  notes: string[];
}

const FILE_HEADER = 'diff --git ';
/** A folder's name ends in a slash, and its note stays among the others. */
const MODE_NOTE = /^(Mode [^:]+): (.*[^/"]"?)$/s;
const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

function unescaped(_escape: string, code: string): string {
  return code.length === 3
    ? String.fromCharCode(Number.parseInt(code, 8))
    : (ESCAPES[code] ?? code);
}

function unquoted(name: string): string {
  return name.startsWith('"') ? name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped) : name;
}

/** The header names the path twice, so half of it is the path, whatever spaces that has. */
function pathIn(header: string): string {
  const both = header.slice(FILE_HEADER.length);
  const first = both.slice(0, (both.length - 1) / 2);
  return unquoted(first).slice('a/'.length);
}

function readHeader(file: FileDiff, line: string): void {
  if (line.endsWith(' 120000')) file.lines.push({ kind: 'note', text: 'A symbolic link' });
  if (line.startsWith('new file')) file.change = file.change ? undefined : 'added';
  else if (line.startsWith('deleted file')) file.change = 'deleted';
  else if (line.startsWith('Binary')) file.lines.push({ kind: 'note', text: 'Not a text file' });
  else if (line.startsWith('new mode')) {
    const text = line.endsWith('755') ? 'Now executable' : 'No longer executable';
    file.lines.push({ kind: 'note', text });
  }
}

function textOf({ lines }: FileDiff): string {
  return lines.flatMap(({ kind, text }) => (kind === 'hunk' ? [] : text)).join('\n');
}

/** The diff has a move as a deleted file and an added one, which are settled apart. */
function pairMoves(files: FileDiff[]): void {
  const deleted = files.filter(({ change, removed }) => change === 'deleted' && removed > 0);
  if (deleted.length === 0) return;
  const byText = new Map(deleted.map((file) => [textOf(file), file]));
  for (const file of files.filter(({ change, added }) => change === 'added' && added > 0)) {
    const source = byText.get(textOf(file));
    if (!source || source.twin) continue;
    source.twin = file.path;
    file.twin = source.path;
  }
}

/** A file whose mode alone has changed may have no section, and is a change all the same. */
function withModesAtFiles({ files, notes }: Diff): Diff {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const note of notes) {
    const [, text, name] = MODE_NOTE.exec(note) ?? [];
    if (!text || !name) continue;
    const path = unquoted(name);
    const file = byPath.get(path) ?? { path, added: 0, removed: 0, lines: [] };
    byPath.set(path, { ...file, lines: [{ kind: 'note', text }, ...file.lines] });
  }
  return { files: [...byPath.values()], notes: notes.filter((note) => !MODE_NOTE.test(note)) };
}

export function parseDiff(diff: string): Diff {
  const files: FileDiff[] = [];
  const notes: string[] = [];
  let at: { before: number; after: number } | undefined;
  for (const line of diff.split('\n')) {
    const file = files.at(-1);
    const hunk = line[0] === '@' && /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1);
    if (line.startsWith(FILE_HEADER)) {
      // A file that becomes a link has two sections.
      if (file?.path !== pathIn(line))
        files.push({ path: pathIn(line), added: 0, removed: 0, lines: [] });
      at = undefined;
    } else if (line.startsWith('# ') || !file) {
      if (line) notes.push(line.replace(/^# /, ''));
    } else if (hunk) {
      at = { before: Number(hunk[1]), after: Number(hunk[2]) };
      file.lines.push({ kind: 'hunk', text: line });
    } else if (!at) {
      readHeader(file, line);
    } else if (line[0] === '+') {
      file.added += 1;
      file.lines.push({ kind: 'added', text, after: at.after++ });
    } else if (line[0] === '-') {
      file.removed += 1;
      file.lines.push({ kind: 'removed', text, before: at.before++ });
    } else if (line[0] === ' ') {
      file.lines.push({ kind: 'same', text, before: at.before++, after: at.after++ });
    } else if (line) {
      file.lines.push({ kind: 'note', text: line.replace(/^\\ /, '') });
    }
  }
  const parsed = withModesAtFiles({ files, notes });
  pairMoves(parsed.files);
  return parsed;
}

export function statOf(files: FileDiff[]): { files: number; added: number; removed: number } {
  return {
    files: files.length,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}
