import { el } from './dom.ts';

const SPARE_ROWS = 15;

interface Rows<T> {
  keyOf(item: T): string;
  create(item: T): HTMLElement;
  draw(element: HTMLElement, item: T): void;
}

/** A list of any length, of which only the rows near the screen exist. A row that stays keeps its focus. */
export class WindowedRows<T> {
  readonly element = el('div', 'rows');
  private items: T[] = [];
  private drawn = new Map<string, { element: HTMLElement; json: string }>();
  private focusedKey?: string;
  private scrolled = 0;

  constructor(private readonly rows: Rows<T>) {
    addEventListener('resize', () => this.draw());
    addEventListener('scroll', () => {
      if (this.element.isConnected) this.scrolled = scrollY;
      this.draw();
    });
  }

  show(items: T[]): void {
    this.items = items;
    this.element.style.height = `calc(${items.length} * var(--row))`;
    this.draw();
  }

  /** Goes back to where the reader was. */
  restore(): void {
    scrollTo(0, this.scrolled);
    this.draw();
    this.drawn.get(this.focusedKey ?? '')?.element.focus({ preventScroll: true });
  }

  step(direction: 1 | -1): void {
    const hasFocus = this.element.contains(document.activeElement);
    const current = this.items.findIndex((item) => this.rows.keyOf(item) === this.focusedKey);
    const item = this.items[hasFocus ? current + direction : this.firstInSight()];
    if (item) this.drawn.get(this.rows.keyOf(item))?.element.focus();
    this.draw();
  }

  private get rowHeight(): number {
    return Number.parseFloat(getComputedStyle(this.element).getPropertyValue('--row'));
  }

  private firstInSight(): number {
    return Math.max(Math.floor(-this.element.getBoundingClientRect().top / this.rowHeight), 0);
  }

  private draw(): void {
    if (!this.element.isConnected) return;
    const first = this.firstInSight();
    const start = Math.max(first - SPARE_ROWS, 0);
    const end = first + Math.ceil(innerHeight / this.rowHeight) + SPARE_ROWS;
    const before = this.drawn;
    this.drawn = new Map();
    for (const item of this.items.slice(start, end)) {
      const key = this.rows.keyOf(item);
      const json = JSON.stringify(item);
      const element = before.get(key)?.element ?? this.create(item);
      if (before.get(key)?.json !== json) this.rows.draw(element, item);
      this.drawn.set(key, { element, json });
    }
    for (const [key, { element }] of before) if (!this.drawn.has(key)) element.remove();
    for (const [index, { element }] of [...this.drawn.values()].entries()) {
      const there = this.element.children[index] ?? null;
      if (there !== element) this.element.insertBefore(element, there);
    }
    this.element.style.paddingTop = `calc(${Math.min(start, this.items.length)} * var(--row))`;
  }

  private create(item: T): HTMLElement {
    const element = this.rows.create(item);
    element.onfocus = () => {
      this.focusedKey = this.rows.keyOf(item);
    };
    return element;
  }
}
