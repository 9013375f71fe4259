// A review's findings, and the rounds of a review loop.

import type { TaskEvent } from '../../tasks/events.ts';
import type { Finding } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import { type Child, el, section } from './dom.ts';
import { badge } from './pieces.ts';
import { prose } from './prose.ts';

const SEVERITY_TONES = { critical: 'bad', high: 'bad', medium: 'attention', low: 'plain' };

export type ReviewRound = TaskEvent & { type: 'review' };

function findingOf(finding: Finding, isOfLoop: boolean): HTMLElement {
  const { id, state, by = [], severity, title, file, line, detail, located, code } = finding;
  const place = [file, line].filter(Boolean).join(':');
  const source = [
    file && el('div', 'place mono', place, !located && el('span', 'attention', ' not found')),
    code !== undefined && el('pre', '', el('span', 'dim', `${line ?? ''}  `), code),
  ];
  const rank = el('span', `badge ${SEVERITY_TONES[severity]}`, severity);
  return el(
    'article',
    'card finding',
    el(
      'h3',
      '',
      el('span', 'dim mono', id),
      rank,
      title,
      isOfLoop && state && badge(state),
      el('span', 'dim by', by.join(', ')),
    ),
    (file || code) && el('div', 'source-line', source),
    prose(detail),
  );
}

function roundOf({ review, findings }: ReviewRound, index: number): HTMLElement {
  const states = findings.map(({ id, state }) => `${id} ${state}`).join(', ');
  return el(
    'li',
    '',
    el('span', '', `Review ${index + 1}: `, el('span', 'dim', states || 'no findings')),
    badge(review.verdict),
  );
}

export function findingsPart({
  findings,
  review,
  rounds,
}: Outcome & { rounds: ReviewRound[] }): Child {
  if (!findings) return undefined;
  const cards = findings.map((finding) => findingOf(finding, !!review));
  return [
    rounds.length > 0 && section('Review rounds', el('ol', 'turns card', rounds.map(roundOf))),
    section('Findings', cards.length > 0 ? cards : el('p', 'dim', 'None.')),
  ];
}
