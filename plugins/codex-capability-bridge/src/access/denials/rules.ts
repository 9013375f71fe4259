// What the user's own settings keep agents from reading or editing.

import { unlessThrows } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { AGENT_NAMES, type AgentName } from '../../base/product.ts';
import { choice, flag, optional, type Schema } from '../../base/schema.ts';
import { anyText, many, stored, texts } from '../../base/stored.ts';
import { narrowedTo, type Pattern, patternSchema } from './pattern.ts';

export interface DenyRule {
  /** The agent whose settings have the rule. */
  by: AgentName;
  /** As the user wrote it. */
  text: string;
  act: 'read' | 'edit';
  /** It is a rule of that agent's sandbox, so the user's commands run under it already. */
  isOfSandbox?: boolean;
  patterns: Pattern[];
  /** These take a match back, as `!` does in a .gitignore. */
  negations?: Pattern[];
  /** Paths that stay open inside a folder that it matches. */
  openings?: string[];
}

export const denyRuleSchema: Schema<DenyRule> = stored({
  by: choice(...AGENT_NAMES),
  text: anyText,
  act: choice('read', 'edit'),
  isOfSandbox: optional(flag()),
  patterns: many(patternSchema),
  negations: optional(many(patternSchema)),
  openings: optional(texts),
});

export interface DenySettings {
  rules: DenyRule[];
  /** The rules on commands, as the user wrote them. */
  commands: string[];
  /** The rules on anything but paths. Only Claude Code has such rules, and can enforce them. */
  ofOtherTools: string[];
  /** Why some settings could not be read. */
  faults: string[];
}

/** Whether a settings file that cannot be parsed may have been meant to deny something. */
export function mayHoldDenials(path: string): boolean {
  // With the zero bytes gone, UTF-16 reads as well.
  const text = unlessThrows(() => readText(path)?.replaceAll('\0', ''));
  return /deny|["']none["']/.test(text ?? '');
}

/** A path that exists, and that a rule denies reading. */
export interface DeniedPath {
  path: string;
  rule: Pick<DenyRule, 'by' | 'text' | 'isOfSandbox'>;
  /** Where git's history holds some of it: the parts that it does not hold. */
  uncommitted?: string[];
}

/** Denials that cannot be enforced. */
export interface DenialGap {
  /** It names the rules, and says why. */
  message: string;
  /** What would make them hold. */
  cure: string;
}

/** What of `denied` exists nowhere else. Those bytes never leave their place. */
export function uncommittedParts(denied: DeniedPath[] = []): string[] {
  return denied.flatMap(({ path, uncommitted }) => uncommitted ?? path);
}

export function ruleTexts(denied: Pick<DeniedPath, 'rule'>[]): string[] {
  return [...new Set(denied.map(({ rule }) => rule.text))];
}

/** A rule for exactly this path. */
export function ruleOfPath({ path, rule }: DeniedPath, act: DenyRule['act']): DenyRule {
  return { ...rule, act, patterns: [{ base: path, names: [] }] };
}

/** The rules as far as they concern `folder`. */
export function rulesWithin(folder: string, rules: DenyRule[]): DenyRule[] {
  const narrow = (patterns: Pattern[]): Pattern[] =>
    patterns.flatMap((pattern) => narrowedTo(folder, pattern));
  return rules
    .map((rule) => ({
      ...rule,
      patterns: narrow(rule.patterns),
      negations: rule.negations && narrow(rule.negations),
    }))
    .filter(({ patterns }) => patterns.length > 0);
}

/** The same rule for a copy of the project. Its patterns must start inside the project. */
export function movedRule(rule: DenyRule, move: (path: string) => string): DenyRule {
  const moved = (pattern: Pattern): Pattern => ({ ...pattern, base: move(pattern.base) });
  return {
    ...rule,
    patterns: rule.patterns.map(moved),
    negations: rule.negations?.map(moved),
    openings: rule.openings?.map(move),
  };
}
