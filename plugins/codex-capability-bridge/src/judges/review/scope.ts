import type { DenySettings } from '../../access/denials/rules.ts';
import { type BridgeError, invalid } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { isInsideAny, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { RepositoryLookup } from '../../git/repository-lookup.ts';
import type { Excerpt, Material } from './material.ts';

/** The part of a change that is reviewed. */
export interface Scope {
  cwd: string;
  /** Absolute. Only where the caller named some. */
  paths?: string[];
  denials: DenySettings;
  git: RepositoryLookup;
}

export function noSuchPath(path: string, cwd: string): BridgeError {
  return invalid(`${path} does not exist.`, `Give "paths" relative to ${cwd}. They are not globs.`);
}

export function namesOf(paths: string[], cwd: string): string {
  return listSome(paths.map((path) => relativePath(cwd, path)));
}

/** A move counts on both of its sides. */
export function touchesAny(paths: string[], { path, movedFrom = path }: Excerpt): boolean {
  return isInsideAny(paths, path) || isInsideAny(paths, movedFrom);
}

/** Keeps what lies in the caller's paths. A mistyped one must not pass for one with no change. */
export function narrowed(material: Material, { cwd, paths }: Scope): Material {
  if (!paths) return material;
  const excerpts = material.excerpts.filter((excerpt) => touchesAny(paths, excerpt));
  const isChanged = (path: string): boolean => excerpts.some((each) => touchesAny([path], each));
  const unknown = paths.find((path) => !linkStats(path) && !isChanged(path));
  if (unknown) throw noSuchPath(unknown, cwd);
  return { ...material, subject: `${material.subject} in ${namesOf(paths, cwd)}`, excerpts };
}
