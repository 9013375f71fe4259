// What the user's own settings keep agents from reading.

import { type Dirent, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { ancestors, isInside, overlaps, realPath } from '../base/paths.ts';
import type { AgentName } from '../base/product.ts';
import type { DeniedPath } from './access.ts';
import { isDependencyFolder } from './dependencies.ts';

const MAX_ENTRIES = 200_000;
const WILDCARD = /[*?[]/;

export interface DenyRule {
  /** The agent whose settings have the rule. */
  by: AgentName;
  /** As the user wrote it. */
  text: string;
  /** Absolute, and never a pattern. */
  base: string;
  /** A glob below `base`, with forward slashes. Empty for `base` itself. */
  glob: string;
}

export interface DenySettings {
  rules: DenyRule[];
  /** Why some settings could not be read, and so deny nothing. */
  faults: string[];
}

/** Moves the leading plain names of `pattern` into the base. A folder's content counts as the folder. */
export function denyRule(by: AgentName, text: string, folder: string, pattern: string): DenyRule {
  const names = pattern.split('/').filter((name) => name && name !== '.');
  while (names.at(-1) === '**') names.pop();
  const firstWild = names.findIndex((name) => WILDCARD.test(name));
  const plain = names.splice(0, firstWild < 0 ? names.length : firstWild);
  const base = join(folder, ...plain);
  return { by, text, base: unlessThrows(() => realPath(base)) ?? base, glob: names.join('/') };
}

function patternOf(glob: string): RegExp {
  const source = glob.replace(/\*\*\/|\*+|\?|\[[!^]?[\w.-]+\]|[^\w/]/gu, (piece) => {
    if (piece === '**/') return '(?:.*/)?';
    if (piece.startsWith('*')) return '[^/]*';
    if (piece === '?') return '[^/]';
    if (piece.length > 2) return piece.replace('[!', '[^');
    return /[$()+.[\\\]^{|}]/.test(piece) ? `\\${piece}` : piece;
  });
  // A range such as [z-a] matches nothing.
  return unlessThrows(() => new RegExp(`^${source}$`, 's')) ?? /(?!)/;
}

function matcherOf({ base, glob }: DenyRule): (path: string) => boolean {
  if (!glob) return (path) => path === base;
  const pattern = patternOf(glob);
  const prefix = base.endsWith(sep) ? base : base + sep;
  return (path) =>
    path.startsWith(prefix) && pattern.test(path.slice(prefix.length).replaceAll(sep, '/'));
}

function entriesOf(folder: string): Dirent[] {
  return unlessThrows(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export class Denials {
  /** A sandbox cannot hide a folder and still show the project in it. */
  readonly aroundProject: DenyRule[];
  private readonly rules: (DenyRule & { matches(path: string): boolean })[];

  constructor(
    rules: DenyRule[],
    private readonly projectRoot: string,
    readonly faults: string[] = [],
  ) {
    this.aroundProject = rules.filter((rule) => ancestors(projectRoot).some(matcherOf(rule)));
    this.rules = rules
      .filter((rule) => !this.aroundProject.includes(rule))
      .map((rule) => ({ ...rule, matches: matcherOf(rule) }));
  }

  /** The globs from the settings of `agents`, where their base cannot be taken for one. */
  globsOf(agents: AgentName[]): string[] {
    const globs = this.rules.filter(
      ({ by, glob, base }) => agents.includes(by) && glob && !/[*?[\]{}]/.test(base),
    );
    return [...new Set(globs.map(({ base, glob }) => join(base, glob)))];
  }

  /** The rule that denies `path`, which need not exist, or a folder above it. */
  ruleFor(path: string): DenyRule | undefined {
    return this.rules.find(({ matches }) => ancestors(path).some(matches));
  }

  /**
   * What the rules deny on the disk now, and the rules whose matches may not all have been found.
   * A sandbox gets these paths, as Codex's own globs fail in a project whose path has a bracket.
   */
  async find(): Promise<{ denied: DeniedPath[]; unsure: DenyRule[] }> {
    const { projectRoot, rules } = this;
    const globs = rules.filter(({ glob }) => glob);
    const isDeep = ({ glob }: DenyRule): boolean => glob.includes('/');
    const inProject = globs.filter((rule) => isDeep(rule) && overlaps(rule.base, projectRoot));
    const { found, isComplete } =
      inProject.length > 0 ? await this.search() : { found: [], isComplete: true };
    const candidates = [
      ...rules.filter(({ glob }) => !glob).map(({ base }) => base),
      ...globs.flatMap(({ base }) => entriesOf(base).map(({ name }) => join(base, name))),
      ...found,
    ];
    const denied = new Map<string, DeniedPath>();
    for (const path of candidates) {
      const by = this.ruleFor(path)?.by;
      const real = by && unlessThrows(() => targetStats(path) && realPath(path));
      if (by && real && !isInside(real, projectRoot)) denied.set(real, { by, path: real });
    }
    const unsure = globs.filter(
      (rule) => isDeep(rule) && !(isComplete && isInside(projectRoot, rule.base)),
    );
    return { denied: [...denied.values()], unsure };
  }

  /** Installed packages are not the user's secrets, and would take most of the time. */
  private async search(): Promise<{ found: string[]; isComplete: boolean }> {
    const found: string[] = [];
    const folders = [this.projectRoot];
    let seen = 0;
    for await (const folder of paced(folders)) {
      for (const entry of entriesOf(folder)) {
        if (++seen > MAX_ENTRIES) return { found, isComplete: false };
        const path = join(folder, entry.name);
        if (this.rules.some(({ matches }) => matches(path))) found.push(path);
        else if (entry.isDirectory() && entry.name !== '.git' && !isDependencyFolder(path))
          folders.push(path);
      }
    }
    return { found, isComplete: true };
  }
}
