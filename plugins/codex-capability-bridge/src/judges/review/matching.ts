// Tells when two findings are one: those of two reviewers, or those of two rounds.

import { AGENTS } from '../../agents/registry.ts';
import { isAtLeast, SEVERITIES } from '../../base/severity.ts';
import { paragraphs } from '../../base/text.ts';
import type { Finding } from '../../tasks/result.ts';

const NEAR_LINES = 3;
const FILLERS = new Set(
  'the and for not are this that with when from into can will has have its but does should which there'.split(
    ' ',
  ),
);

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !FILLERS.has(word)).map((word) => word.slice(0, 6)));
}

/** The share of the shorter text's words that the other has too. */
function likeness(one: string, other: string): number {
  const [fewer, more] = [wordsOf(one), wordsOf(other)].sort(
    (first, second) => first.size - second.size,
  );
  return [...(fewer ?? [])].filter((word) => more?.has(word)).length / (fewer?.size || 1);
}

function hasSameName(one: Finding, other: Finding): boolean {
  if (one.id && other.id) return one.id === other.id;
  const plain = (text = ''): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  return plain(one.file) === plain(other.file) && plain(one.title) === plain(other.title);
}

/** Two reviewers word one fault differently, and may point at neighbouring lines. */
function isSameFault(one: Finding, other: Finding): boolean {
  if (hasSameName(one, other) || (one.id && other.id)) return hasSameName(one, other);
  if (one.file !== other.file || one.line === undefined || other.line === undefined) return false;
  const distance = Math.abs(one.line - other.line);
  const needed = distance === 0 ? 0.25 : 0.5;
  return distance <= NEAR_LINES && likeness(one.title, other.title) >= needed;
}

/** Worst first, and what both reviewers found before what one did. Those that are fixed come last. */
export function ranked(findings: Finding[]): Finding[] {
  const isFixed = ({ state }: Finding): number => Number(state === 'fixed');
  const severityOf = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  return findings.toSorted(
    (one, other) =>
      isFixed(one) - isFixed(other) ||
      severityOf(one) - severityOf(other) ||
      (other.by?.length ?? 0) - (one.by?.length ?? 0),
  );
}

function joined(one: Finding, other: Finding): Finding {
  const isWordedAlike = one.title === other.title && one.detail === other.detail;
  const label = other.by?.map((agent) => AGENTS[agent].label);
  return {
    ...one,
    id: one.id ?? other.id,
    severity: isAtLeast(one.severity, other.severity) ? one.severity : other.severity,
    // Nothing is lost where the two meant different faults after all.
    detail: isWordedAlike
      ? one.detail
      : paragraphs([one.detail, `${label}: ${other.title}. ${other.detail}`]),
    by: [...(one.by ?? []), ...(other.by ?? [])],
  };
}

/** One list from each reviewer's. No reviewer's own findings are merged with each other. */
export function merged(reviews: Finding[][]): Finding[] {
  const [first = [], ...others] = reviews;
  let all = first;
  for (const review of others) {
    const left = new Set(review);
    const twinOf = (finding: Finding): Finding | undefined =>
      [...left].find((other) => hasSameName(finding, other)) ??
      [...left].find(
        (other) => isSameFault(finding, other) && !all.some((each) => hasSameName(each, other)),
      );
    const paired = all.map((finding) => {
      const twin = twinOf(finding);
      return twin && left.delete(twin) ? joined(finding, twin) : finding;
    });
    all = [...paired, ...left];
  }
  return ranked(all);
}

export function highestIdOf(findings: Finding[]): number {
  return Math.max(0, ...findings.map(({ id = '' }) => Number(id.slice(1)) || 0));
}

/** A reviewer may put an old id on a new finding. */
function isReportedAgain(known: Finding, reported: Finding): boolean {
  const isAlike = known.file === reported.file || likeness(known.title, reported.title) > 0;
  return hasSameName(known, reported) && isAlike;
}

/**
 * All findings so far, after a review that has `reported` these. One that it no longer reports is fixed,
 * or withdrawn where the author has only `disputed` it, by its id.
 */
export function carriedOver(
  earlier: Finding[],
  reported: Finding[],
  disputed: string[] = [],
  highestId = highestIdOf(earlier),
): Finding[] {
  const left = new Set(earlier);
  let last = highestId;
  const current = ranked(reported).map((finding): Finding => {
    const known = [...left].find((each) => isReportedAgain(each, finding));
    if (!known || !left.delete(known)) return { ...finding, id: `F${++last}`, state: 'open' };
    const isDisputed = known.state === 'disputed' || disputed.includes(known.id ?? '');
    return { ...finding, id: known.id, state: isDisputed ? 'disputed' : 'open' };
  });
  const fixed = [...left].filter(({ id = '' }) => !disputed.includes(id));
  return ranked([...current, ...fixed.map((finding): Finding => ({ ...finding, state: 'fixed' }))]);
}
