import { resolve } from 'node:path';
import { invalid, type Warning, warningIf } from '../base/errors.ts';
import { isInside, relativePath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import type { SettleRequest } from './journal.ts';

/** Paths from `root`, as a result shows them. */
export function shownPaths({ record }: SettleRequest, root: string, paths: string[]): string[] {
  return paths.map((path) => relativePath(record.cwd, resolve(root, path)));
}

type Warner = (paths: string[], code: Warning['code'], what: string, more?: string) => Warning[];

/** Makes the warning that names some paths from `root`, where there are any. */
export function warnerFor(request: SettleRequest, root: string): Warner {
  return (paths, code, what, more = '') => {
    const names = listSome(shownPaths(request, root, [...new Set(paths)]));
    return warningIf(paths.length > 0, code, `${what}: ${names}.${more}`);
  };
}

/** Tells which of `changed`, by paths from `root`, the request names. */
export function selectorFor(
  request: SettleRequest,
  root: string,
  changed: string[],
): (path: string) => boolean {
  const { paths, record } = request;
  if (!paths) return () => true;
  const chosen = paths.flatMap((name) => {
    const named = resolve(record.cwd, name);
    const found = changed.filter((path) => isInside(named, resolve(root, path)));
    if (found.length > 0) return found;
    const known = listSome(shownPaths(request, root, [...new Set(changed)]), 50) || 'none';
    throw invalid(
      `"${name}" is not a file that this work changed, nor a folder with one.`,
      `Give paths from ${record.cwd}. The changed files are: ${known}.`,
    );
  });
  const isChosen = new Set(chosen);
  return (path) => isChosen.has(path);
}
