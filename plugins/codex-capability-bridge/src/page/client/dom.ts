// Everything is built from nodes, so no text can become markup.

import { MISLEADING } from '../../tools/wording/unseen.ts';

export type Child = Node | string | false | undefined | Child[];
type Tags = HTMLElementTagNameMap;

function nodesOf(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodesOf(child);
    if (typeof child === 'string') return child.replace(MISLEADING, '\ufffd');
    return child || [];
  });
}

export function fill(parent: Element, ...children: Child[]): void {
  const fragment = new DocumentFragment();
  for (const node of nodesOf(children)) fragment.append(node);
  parent.replaceChildren(fragment);
}

export function el<Tag extends keyof Tags>(
  tag: Tag,
  className = '',
  ...children: Child[]
): Tags[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

export function withProps<T extends Element>(element: T, props: Partial<T>): T {
  return Object.assign(element, props);
}

export function button(label: string, onclick: () => void, className = ''): HTMLButtonElement {
  return withProps(el('button', className, label), { type: 'button', onclick });
}

export function link(href: string, className: string, ...children: Child[]): HTMLAnchorElement {
  return withProps(el('a', className, children), { href });
}

export function taskLink(taskId: string, className: string, ...children: Child[]): HTMLElement {
  return link(`#/task/${taskId}`, className, children);
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return el('section', '', el('h2', '', title), children);
}

export interface Slot<T> {
  element: HTMLElement;
  show(data: T): void;
}

/** Redraws only for data that differ, so that an update leaves the focus and a selection alone. */
export function slot<T>(render: (data: T) => Child, className = 'slot'): Slot<T> {
  const element = el('div', className);
  let shown: string | undefined;
  return {
    element,
    show(data) {
      const json = JSON.stringify(data ?? null);
      if (json !== shown) fill(element, render(data));
      shown = json;
    },
  };
}
