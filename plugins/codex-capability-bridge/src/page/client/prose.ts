// Agents write Markdown. Its code and emphasis are set apart, and every character stays as it is.
import { type Child, el } from './dom.ts';
import { lazyRows } from './lazy.ts';

const LINE_HEIGHT = 21;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const INLINE = /(`[^`]{1,500}`|(?<![\w/*])\*\*[^\s*][^*]{0,500}\*\*(?![\w/*]))/;

interface Line {
  kind: 'text' | 'heading' | 'table' | 'fence' | 'code';
  text: string;
}

function kindOf(text: string): Line['kind'] {
  if (/^#{1,6} /.test(text)) return 'heading';
  return /^\s*\|.*\|\s*$/.test(text) ? 'table' : 'text';
}

function linesOf(prose: string): Line[] {
  let opening: string | undefined;
  return prose.split('\n').map((text) => {
    const fence = FENCE.exec(text)?.[1];
    if (!fence?.startsWith(opening ?? '')) return { kind: opening ? 'code' : kindOf(text), text };
    opening = opening ? undefined : fence;
    return { kind: 'fence', text };
  });
}

function spanOf(marked: string): Child {
  const isCode = marked.startsWith('`');
  const mark = isCode ? '`' : '**';
  const inner = marked.slice(mark.length, -mark.length);
  const content = isCode ? el('code', '', inner) : el('strong', '', inline(inner));
  return [el('span', 'mark', mark), content, el('span', 'mark', mark)];
}

function inline(text: string): Child {
  return text.split(INLINE).map((part, index) => (index % 2 === 1 ? spanOf(part) : part));
}

function lineOf({ kind, text }: Line): Child {
  if (kind === 'text') return [inline(text), '\n'];
  return el('div', `${kind}-line`, kind === 'heading' ? inline(text) : text, '\n');
}

export function prose(text: string, className = ''): HTMLElement {
  return el('div', `prose ${className}`, lazyRows(linesOf(text), LINE_HEIGHT, lineOf));
}
