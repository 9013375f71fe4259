// Reads from a check's output what the sandbox may have refused it. That words the advice, and chooses no site.

import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { type Access, isOpenTo } from '../../access/access.ts';
import type { SandboxRunner } from '../../agents/check-sandbox.ts';
import { inMirror } from '../../checkout/variables.ts';
import { type Complaint, complaintsIn, isReport, linesOf } from './complaints.ts';
import type { Site } from './site.ts';

export interface RefusedWrite {
  what: 'write';
  path: string;
  act: Complaint['act'];
}

export type Refusal =
  | RefusedWrite
  | { what: 'hidden'; path: string }
  | { what: 'program'; program: keyof typeof CANNOT_START }
  | { what: 'socket' | 'network' | 'loopback' | 'pipes' };

/** What each prints where a sandbox does not let it start. */
const CANNOT_START = {
  Watchman:
    /get-sockname|fchmod\(.*, 2700\): Operation not permitted|Watchman cannot run in this sandbox/,
  Chromium: /MachPortRendezvousServer|bootstrap_check_in.*Permission denied \(1100\)/,
  'a second sandbox': /sandbox_apply: Operation not permitted/,
  ps: /\b(ps: Operation not permitted|not permitted: '?(\/bin\/)?ps\b|spawn(Sync)? (\/bin\/)?ps EPERM)/i,
};
/** On macOS, a connection to another machine fails with EPERM. */
const REFUSED_CONNECTION =
  /\bconnect EPERM [\da-f.:]+:\d+|\b(dial (tcp|udp)|failed to (connect|establish a new connection)|urlopen error|tcp connect error|SocketException)\b.*not permitted/i;
const UNIX_SOCKET =
  /(listen|connect) EPERM[^\n]*\/|\.sock\b[^\n]*not permitted|not permitted[^\n]*\.sock\b|\.s\.PGSQL[^\n]*not permitted/i;
const NO_NETWORK =
  /blocked-by-allowlist|\b(getaddrinfo|connect|code:?|errno) '?(ENETUNREACH|EAI_AGAIN)|network is unreachable|could not resolve host|CONNECT tunnel failed|tunnel connection failed|temporary failure in name resolution/i;
/** Node's test runner loses a test's message where it can open no pipe. */
const NO_LOOPBACK = /EPERM|not permitted|'test failed'/i;
const NO_PIPES = /\bspawn(Sync)?( .*)? EPERM\b/;
const UNREADABLE = /permission denied|EACCES|not permitted|cannot find module/i;
/** Python takes a folder that it cannot read for a package with nothing in it. */
const EMPTY_PACKAGE = /'([\w.]+)' \(unknown location\)/;
/** The code is at fault too, whatever else was refused on the way. */
const FAULT_IN_CODE =
  /AssertionError|AssertionFailed|assertion .*failed|SyntaxError|error\[E\d|^\s*Expected:|^E +assert/m;

/** An open folder is a mount point, so removing it is refused all the same. */
function isClosedTo(access: Access, path: string, act: Complaint['act']): boolean {
  return !isOpenTo(access, act === 'remove' ? resolve(path, '..') : path);
}

function refusedWrites(lines: string[], access: Access): RefusedWrite[] {
  return complaintsIn(lines).flatMap(({ line, path: named, act }): RefusedWrite[] => {
    // Apple's tools go on without that cache.
    if (!named || /warn|xcrun_db/i.test(line)) return [];
    const path = resolve(access.cwd, named);
    return isClosedTo(access, path, act) ? [{ what: 'write', path, act }] : [];
  });
}

/** The hidden path that a line shows the check to have reached for. */
function hiddenIn(line: string, { access, mirrored }: Site): string | undefined {
  const { hidden = [] } = access;
  if (UNREADABLE.test(line)) return hidden.find((path) => line.includes(path));
  const name = EMPTY_PACKAGE.exec(line)?.[1];
  if (!name || !mirrored) return undefined;
  const folder = hidden.find((path) => path.endsWith(sep + name.replaceAll('.', sep)));
  // A task that deletes this file causes the same error by itself.
  const isWhole = folder && existsSync(join(inMirror(mirrored, folder), '__init__.py'));
  return isWhole ? folder : undefined;
}

/** What a failed check can blame on the sandbox, and not on the code. */
export function refusalsIn(
  output: string,
  site: Site,
  { limitation, blocksPipes }: Pick<SandboxRunner, 'limitation' | 'blocksPipes'> = {},
): Refusal[] {
  const { access } = site;
  const lines = linesOf(output);
  const reports = lines.filter(isReport);
  const isReported = (pattern: RegExp): boolean => reports.some((line) => pattern.test(line));
  const hidden = reports.map((line) => hiddenIn(line, site)).find(Boolean);
  if (hidden) return [{ what: 'hidden', path: hidden }];
  if (lines.some((line) => FAULT_IN_CODE.test(line))) return [];
  const program = (Object.keys(CANNOT_START) as (keyof typeof CANNOT_START)[]).find((name) =>
    isReported(CANNOT_START[name]),
  );
  if (program) return [{ what: 'program', program }];
  if (!access.network && isReported(REFUSED_CONNECTION)) return [{ what: 'network' }];
  if (blocksPipes && isReported(NO_PIPES)) return [{ what: 'pipes' }];
  if (isReported(UNIX_SOCKET)) return [{ what: 'socket' }];
  const writes = refusedWrites(lines, access);
  if (writes.length > 0) return writes;
  if (!access.network && isReported(NO_NETWORK)) return [{ what: 'network' }];
  return limitation && isReported(NO_LOOPBACK) ? [{ what: 'loopback' }] : [];
}
