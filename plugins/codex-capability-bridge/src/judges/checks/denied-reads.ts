// Reads from a failed check's output which of the user's denials may be its cause.

import { parse } from 'node:path';
import { deniedToChecks } from '../../access/denials/committed.ts';
import { type DeniedPath, ruleTexts } from '../../access/denials/rules.ts';
import { escapeRegExp, listSome } from '../../base/text.ts';
import { isReport, linesOf } from './complaints.ts';
import type { Site } from './site.ts';

/** A hidden path cannot be read or written, and a copy of the project lacks it. */
const CANNOT_REACH =
  /permission denied|\bE(ACCES|PERM|NOENT|ROFS|BUSY)\b|not permitted|access is denied|read-only file system|resource busy|no such file|cannot find|not ?found|no module named|AccessDenied/i;

/** By its last name, or as a module, which has no extension. */
function isNamedIn(line: string, path: string): boolean {
  const { base, name } = parse(path);
  const asFile = `(?<![\\w.-])${escapeRegExp(base)}(?!\\.?[\\w-])`;
  const asModule = `[/.']${escapeRegExp(name)}'`;
  return new RegExp(`${asFile}|${asModule}`).test(line);
}

export function denialsBehind(output: string, { access }: Site): DeniedPath[] {
  const complaints = linesOf(output).filter((line) => isReport(line) && CANNOT_REACH.test(line));
  const isNamed = ({ path }: DeniedPath): boolean =>
    complaints.some((line) => isNamedIn(line, path));
  return deniedToChecks(access.denied).filter(isNamed);
}

/** For the caller, and for the agent that is to repair. */
export function describeDenials(suspects: DeniedPath[]): string {
  const paths = listSome([...new Set(suspects.map(({ path }) => path))], 5);
  return `It could not reach ${paths}, as the user's settings deny ${listSome(ruleTexts(suspects))}.`;
}
