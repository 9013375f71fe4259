// Which rule denies a path.

import { basename, dirname, join } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { isInside } from '../../base/paths.ts';
import { escapeGlob, isPlainName, namesOfPath, type Pattern, restsAfter } from './pattern.ts';
import type { DenyRule } from './rules.ts';

/** How far one pattern of a rule has matched. */
interface Progress {
  rule: DenyRule;
  pattern: Pattern;
  isNegation: boolean;
  /** The names that have yet to match. */
  rest: string[];
}

/** A path, and where the rules stand at it. */
export class Position {
  private constructor(
    readonly path: string,
    private readonly progress: Progress[],
    /** The rules that match this path, or a folder above it. */
    private readonly matched: DenyRule[],
  ) {}

  /** Above every root. */
  static start(rules: DenyRule[]): Position {
    const begin = (rule: DenyRule, pattern: Pattern, isNegation: boolean): Progress => ({
      rule,
      pattern,
      isNegation,
      rest: [...namesOfPath(pattern.base).map(escapeGlob), ...pattern.names],
    });
    const progress = rules.flatMap((rule) => [
      ...rule.patterns.map((pattern) => begin(rule, pattern, false)),
      ...(rule.negations ?? []).map((pattern) => begin(rule, pattern, true)),
    ]);
    return new Position('', progress, []);
  }

  /** The rule that denies this path. A sandbox's own comes first, as it binds more. */
  get rule(): DenyRule | undefined {
    return this.matched.find(({ isOfSandbox }) => isOfSandbox) ?? this.matched[0];
  }

  /** The rule that denies this path and all in it. */
  get wholeRule(): DenyRule | undefined {
    const isWhole = ({ openings = [] }: DenyRule): boolean =>
      !openings.some((opening) => isInside(this.path, opening));
    const whole = this.matched.filter(isWhole);
    return whole.find(({ isOfSandbox }) => isOfSandbox) ?? whole[0];
  }

  /** The rules that may deny something in this folder. */
  get rulesAhead(): DenyRule[] {
    const matching = this.progress.filter(({ isNegation }) => !isNegation);
    return [...this.matched, ...matching.map(({ rule }) => rule)];
  }

  /** The entries that a rule names outright, for a folder that cannot be listed. */
  get namesAhead(): string[] {
    return this.progress.flatMap(({ rest }) => rest.slice(0, 1)).filter(isPlainName);
  }

  /** With only the patterns that have no wildcard left. */
  onlyNamedOutright(): Position {
    const named = this.progress.filter(({ rest }) => rest.every(isPlainName));
    return new Position(this.path, named, []);
  }

  enter(name: string, isFolder: boolean): Position {
    const path = this.path ? join(this.path, name) : name;
    const progress: Progress[] = [];
    const complete: Progress[] = [];
    for (const each of this.progress) {
      for (const rest of restsAfter(each.rest, name)) {
        if (rest === each.rest) progress.push(each);
        else if (rest.length > 0) progress.push({ ...each, rest });
        else if (isFolder || !each.pattern.isOnlyForFolders) complete.push(each);
      }
    }
    const isNegated = (rule: DenyRule): boolean =>
      complete.some((each) => each.rule === rule && each.isNegation);
    const newlyMatched = complete.map(({ rule }) => rule).filter((rule) => !isNegated(rule));
    const matched = [...this.matched, ...newlyMatched].filter(
      ({ openings }) => !openings?.includes(path),
    );
    return new Position(path, progress, matched);
  }
}

export class RuleMatcher {
  private readonly start: Position;
  private readonly folders = new Map<string, Position>();

  constructor(readonly rules: DenyRule[]) {
    this.start = Position.start(rules);
  }

  atFolder(path: string): Position {
    const known = this.folders.get(path);
    if (known) return known;
    const parent = dirname(path);
    const position =
      parent === path
        ? this.start.enter(path, true)
        : this.atFolder(parent).enter(basename(path), true);
    this.folders.set(path, position);
    return position;
  }

  /** The rule that denies `path`, which need not exist, or a folder above it. */
  ruleFor(path: string): DenyRule | undefined {
    if (this.rules.length === 0) return undefined;
    const parent = this.atFolder(dirname(path));
    const asFile = parent.enter(basename(path), false).rule;
    const asFolder = parent.enter(basename(path), true).rule;
    return asFolder && unlessThrows(() => isFolder(path)) ? asFolder : asFile;
  }
}

const NO_RULES: DenyRule[] = [];
const matchers = new WeakMap<DenyRule[], Record<DenyRule['act'], RuleMatcher>>();

/** The one of `rules` that denies `act` on `path`. */
export function ruleAgainst(
  act: DenyRule['act'],
  path: string,
  rules = NO_RULES,
): DenyRule | undefined {
  const known = matchers.get(rules) ?? {
    read: new RuleMatcher(rules.filter((rule) => rule.act === 'read')),
    edit: new RuleMatcher(rules.filter((rule) => rule.act === 'edit')),
  };
  matchers.set(rules, known);
  return known[act].ruleFor(path);
}
