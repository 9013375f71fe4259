// Reads from a failed check's output whether the sandbox, and not the code, is to blame.

import { dirname, resolve } from 'node:path';
import { isInside, relativePath } from '../../base/paths.ts';
import { type Access, isScratch, mayWrite } from '../../workspace/access.ts';

export type Refusal =
  | { what: 'write'; path: string; isFolder: boolean }
  | { what: 'hidden'; path: string }
  | { what: 'socket' | 'network' | 'loopback' };

const LINE_CHARS = 2000;
const REFUSED_WRITE = /read-only file system|operation not permitted/i;
const NO_ROOM =
  /read-only file system|operation not permitted|\bE(ROFS|BUSY)\b|resource busy|ENOENT.*mkdir|(could not|cannot|unable to|failed to) (create|write|delete|remove)/i;
const UNIX_SOCKET =
  /(listen|connect) EPERM[^\n]*\/|\.sock\b[^\n]*not permitted|not permitted[^\n]*\.sock\b|\.s\.PGSQL[^\n]*not permitted/i;
const NO_NETWORK =
  /blocked-by-allowlist|ENETUNREACH|EAI_AGAIN|network is unreachable|could not resolve host|CONNECT tunnel failed|tunnel connection failed|temporary failure in name resolution/i;
/** Node's test runner loses a test's message where it can open no pipe. */
const NO_LOOPBACK = /EPERM|not permitted|'test failed'/i;
/** The code is at fault too, whatever else was refused on the way. */
const FAULT_IN_CODE =
  /AssertionError|AssertionFailed|assertion .*failed|SyntaxError|error\[E\d|^\s*Expected:|^E +assert/m;

/** The path in a complaint of Node, Python, Java, Rust, Go, a compiler, a shell or a core utility. */
function pathIn(line: string): string | undefined {
  const quoted = [...line.matchAll(/['‘"`]([^'‘’"`]+)['’"`]/g)].at(-1)?.[1];
  const beforeReason = /(\S+?)(?:: | \()(?:read-only file|operation not)/i.exec(line)?.[1];
  const withSpaces =
    /(?:: |cannot create )(?!cannot )([^:]+): (?:read-only file|operation not)/i.exec(line)?.[1];
  const isProse = /^(open|mkdir|can't|could not|unable|failed|error)\b|\b(file|directory) /i.test(
    withSpaces ?? 'open',
  );
  return quoted ?? (isProse ? beforeReason : withSpaces);
}

function refusedWrites(lines: string[], access: Access): Refusal[] {
  return lines.flatMap((line, index): Refusal[] => {
    if (!REFUSED_WRITE.test(line) || /warn/i.test(line)) return [];
    // Cargo gives the reason some lines below the path.
    const context = lines.slice(Math.max(0, index - 4), index + 1).reverse();
    const named = /\(os error/.test(line) ? context.map(pathIn).find(Boolean) : pathIn(line);
    const path = named && resolve(access.cwd, named);
    if (!path || mayWrite(access, path) || isScratch(access, path)) return [];
    return [
      {
        what: 'write',
        path,
        isFolder: /mkdir|create directory/.test(/\(os error/.test(line) ? context.join() : line),
      },
    ];
  });
}

/** Cheap to be wrong about: it only makes the checks run once more, in a copy. */
export function mayLackRoom(output: string): boolean {
  return NO_ROOM.test(output);
}

export function refusalsIn(output: string, access: Access, limitation?: string): Refusal[] {
  const lines = output.split('\n').map((line) => line.slice(0, LINE_CHARS));
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const denials = lines.filter((line) => /permission denied|EACCES|not permitted/i.test(line));
  const hidden = access.hidden?.find((path) => denials.some((line) => line.includes(path)));
  if (hidden) return [{ what: 'hidden', path: hidden }];
  if (has(FAULT_IN_CODE)) return [];
  if (has(UNIX_SOCKET)) return [{ what: 'socket' }];
  const writes = refusedWrites(lines, access);
  if (writes.length > 0) return writes;
  if (!access.network && has(NO_NETWORK)) return [{ what: 'network' }];
  return limitation && has(NO_LOOPBACK) ? [{ what: 'loopback' }] : [];
}

/** What to open so that a refused write succeeds. */
export function placeToOpen(
  { path, isFolder }: { path: string; isFolder: boolean },
  cwd: string,
): string {
  const folder = isFolder ? path : dirname(path);
  if (!isInside(cwd, path)) return folder;
  return folder === cwd ? relativePath(cwd, path) : `${relativePath(cwd, folder)}/`;
}
