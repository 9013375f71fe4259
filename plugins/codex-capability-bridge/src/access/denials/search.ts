// Finds what the rules match on the disk. A sandbox gets these paths, since each agent's own globs
// mean something else, and Codex's fail in a project whose path has a bracket.

import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { targetStats } from '../../base/files.ts';
import { paced } from '../../base/pace.ts';
import { isPackageFolder } from '../../base/package-folders.ts';
import { isInside, isInsideAny, realPath } from '../../base/paths.ts';
import { waits } from '../../base/waits.ts';
import { type Position, RuleMatcher } from './matcher.ts';
import type { DenyRule } from './rules.ts';

/** They hold no files, and some of their links lead everywhere. */
const SYSTEM_FOLDERS = ['/proc', '/sys', '/dev'];
/** It stands for any name that a folder may get later. */
const ANY_NAME = '\0';

export interface RuleMatch {
  /** The real path. */
  path: string;
  rule: DenyRule;
}

export interface Search {
  matches: RuleMatch[];
  /** The rules whose search ran out of time. */
  unfinished: DenyRule[];
}

interface Entry {
  name: string;
  real: string;
  isFolder: boolean;
  isLink: boolean;
}

/** A folder that has yet to be searched. */
interface Visit {
  position: Position;
  real: string;
  /** The real folders on the way here. A link to one of them would go round for ever. */
  trail: string[];
  isInPackages?: boolean;
}

function followLink(folder: string, name: string): Entry | undefined {
  return unlessThrows(() => {
    const real = realPath(join(folder, name));
    const stats = targetStats(real);
    return stats && { name, real, isFolder: stats.isDirectory(), isLink: true };
  });
}

function entriesOf({ position, real }: Visit): Entry[] {
  const listing = unlessThrows(() => readdirSync(real, { withFileTypes: true }));
  if (!listing) return position.namesAhead.flatMap((name) => followLink(real, name) ?? []);
  return listing.flatMap((entry) => {
    const { name } = entry;
    if (entry.isSymbolicLink()) return followLink(real, name) ?? [];
    return { name, real: join(real, name), isFolder: entry.isDirectory(), isLink: false };
  });
}

/** No command works without its packages. So only a sandbox's own rule hides a folder of them. */
function hidesPackages({ isOfSandbox, act }: DenyRule): boolean {
  return !!isOfSandbox || act === 'edit';
}

class DiskSearch {
  readonly matches = new Map<string, RuleMatch>();
  readonly queue: Visit[] = [];

  constructor(private readonly skipped: string[]) {}

  private isSkipped({ trail }: Visit, { real, isLink }: Entry): boolean {
    if (this.skipped.includes(real) || isInsideAny(SYSTEM_FOLDERS, real)) return true;
    return isLink && trail.some((folder) => isInside(real, folder));
  }

  /** Gives the rule, where it hides all of the entry. Else a folder is queued. */
  private look(parent: Visit, entry: Entry): DenyRule | undefined {
    const { name, real, isFolder } = entry;
    const position = parent.position.enter(name, isFolder);
    const rule = position.wholeRule;
    if (!rule && (!isFolder || position.rulesAhead.length === 0)) return undefined;
    if (this.isSkipped(parent, entry)) return undefined;
    if (name === '.git') return rule?.isOfSandbox ? rule : undefined;
    if (!isFolder) return rule;
    const isInPackages = parent.isInPackages || isPackageFolder(real);
    if (rule && (!isInPackages || hidesPackages(rule))) return rule;
    this.queue.push({
      position: isInPackages ? position.onlyNamedOutright() : position,
      real,
      trail: [...parent.trail, real],
      isInPackages,
    });
    return undefined;
  }

  visit(folder: Visit): void {
    const entries = entriesOf(folder);
    const found = entries.flatMap((entry) => {
      const rule = this.look(folder, entry);
      return rule ? { entry, rule } : [];
    });
    const ruleForAll = folder.position.enter(ANY_NAME, false).wholeRule;
    // As for "keys/*". A sandbox hides one folder more easily than many files.
    const isWhole = ruleForAll && found.length > 0 && found.length === entries.length;
    if (isWhole) this.add(folder.real, ruleForAll);
    for (const { entry, rule } of found) if (!isWhole || entry.isLink) this.add(entry.real, rule);
  }

  private add(path: string, rule: DenyRule): void {
    if (!this.matches.get(path)?.rule.isOfSandbox) this.matches.set(path, { path, rule });
  }
}

/** All that `rules` match, but for the folders in `skipped`. Links are followed, as Claude Code follows them. */
export async function searchDisk(rules: DenyRule[], skipped: string[]): Promise<Search> {
  const search = new DiskSearch(skipped);
  const matcher = new RuleMatcher(rules);
  const bases = rules.flatMap(({ patterns }) => patterns.map(({ base }) => base));
  for (const root of new Set(bases.map((base) => parse(base).root)))
    search.queue.push({ position: matcher.atFolder(root), real: root, trail: [root] });
  const deadline = performance.now() + waits().searchMs;
  let visited = 0;
  for await (const folder of paced(search.queue)) {
    if (performance.now() > deadline) break;
    search.visit(folder);
    visited++;
  }
  const unfinished = search.queue.slice(visited).flatMap(({ position }) => position.rulesAhead);
  return { matches: [...search.matches.values()], unfinished: [...new Set(unfinished)] };
}
