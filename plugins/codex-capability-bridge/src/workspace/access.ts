import { join, sep } from 'node:path';
import { isInside, isInsideAny, relativePath } from '../base/paths.ts';

/** Settings and hooks live here: an agent that could write them would escape on a later run. */
export const NEVER_WRITABLE = ['.git', '.claude', '.codex', '.agents', '.mcp.json'];

export interface WritablePath {
  /** Absolute and real. It may not exist yet. */
  path: string;
  isFile: boolean;
}

/** What an agent may touch, in absolute paths. */
export interface Access {
  cwd: string;
  writable: WritablePath[];
  /** Read-only even where they lie in a writable or a temp folder. A writable path below one still holds. */
  readOnly: string[];
  network: boolean;
  /** False where no sandbox enforces any of this. */
  isSandboxed: boolean;
}

/** The never-writable name on the way from `root` to `path`. Case is ignored, as some file systems do. */
export function protectedNameIn(root: string, path: string): string | undefined {
  return relativePath(root, path)
    .split('/')
    .find((name) => NEVER_WRITABLE.includes(name.toLowerCase()));
}

/** Whether an agent that holds `access` may change `path`, also where no sandbox knew to close it. */
export function isGranted(
  access: Pick<Access, 'cwd' | 'writable' | 'readOnly'>,
  path: string,
): boolean {
  return mayWrite(access, path) && !protectedNameIn(access.cwd, path);
}

export function protectedPathsOf(folder: string): string[] {
  return NEVER_WRITABLE.map((name) => join(folder, name));
}

export function writablePathsOf({ writable }: Pick<Access, 'writable'>): string[] {
  return writable.map(({ path }) => path);
}

export function mayWrite(access: Pick<Access, 'writable' | 'readOnly'>, path: string): boolean {
  const holds = (granted: string): boolean =>
    isInside(granted, path) &&
    !access.readOnly.some((closed) => isInside(granted, closed) && isInside(closed, path));
  return writablePathsOf(access).some(holds);
}

export function coversWholeFolder(access: Access): boolean {
  return isInsideAny(writablePathsOf(access), access.cwd);
}

/** The true intersection: of two paths that overlap, the deeper. */
export function intersect(granted: WritablePath[], limit: WritablePath[]): WritablePath[] {
  const shared = granted.flatMap((one) =>
    isInsideAny(writablePathsOf({ writable: limit }), one.path)
      ? [one]
      : limit.filter((other) => isInside(one.path, other.path)),
  );
  return outermost(shared);
}

/** Drops each path that another one covers. */
export function outermost(paths: WritablePath[]): WritablePath[] {
  const unique = [...new Map(paths.map((entry) => [entry.path, entry])).values()];
  return unique.filter(
    ({ path }) => !unique.some((other) => other.path !== path && isInside(other.path, path)),
  );
}

export function endsWithSeparator(path: string): boolean {
  return path.endsWith('/') || path.endsWith(sep);
}
