// Long content is drawn only where the reader is.
import { type Child, el, fill } from './dom.ts';

const CHUNK_ROWS = 60;
/** Up to this many rows are drawn at once, so that the browser's own search finds them. */
export const FEW_ROWS = 1500;

type Listener = (isNear: boolean, height: number) => void;
const listeners = new WeakMap<Element, Listener>();

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting, boundingClientRect } of entries)
      listeners.get(target)?.(isIntersecting, boundingClientRect.height);
  },
  { rootMargin: '1200px 0px' },
);

/** Calls `load` once, when `element` comes near the screen. */
export function whenNear(element: Element, load: () => void): void {
  listeners.set(element, (isNear) => {
    if (!isNear) return;
    observer.unobserve(element);
    load();
  });
  observer.observe(element);
}

function chunkOf(draw: () => Child, guessedHeight: number): HTMLElement {
  const chunk = el('div');
  chunk.style.height = `${guessedHeight}px`;
  listeners.set(chunk, (isNear, height) => {
    if (isNear === chunk.hasChildNodes()) return;
    chunk.style.height = isNear ? '' : `${height || guessedHeight}px`;
    fill(chunk, isNear && draw());
  });
  observer.observe(chunk);
  return chunk;
}

/** Rows that may wrap. `rowHeight` is that of one that does not. */
export function lazyRows<T>(
  items: T[],
  rowHeight: number,
  draw: (item: T) => Child,
  isFew = items.length <= FEW_ROWS,
): Child {
  if (isFew) return items.map(draw);
  const chunks: HTMLElement[] = [];
  for (let start = 0; start < items.length; start += CHUNK_ROWS) {
    const some = items.slice(start, start + CHUNK_ROWS);
    chunks.push(chunkOf(() => some.map(draw), some.length * rowHeight));
  }
  return chunks;
}
