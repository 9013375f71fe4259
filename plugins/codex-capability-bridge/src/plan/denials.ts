// What the user denies to either agent is denied to both: else one could do it through the other.

import { join, sep } from 'node:path';
import { type Access, mayWrite, outermost, writablePathsOf } from '../access/access.ts';
import { byWholeFolders } from '../access/cover.ts';
import { withUncommittedParts } from '../access/denials/committed.ts';
import { ruleAgainst } from '../access/denials/matcher.ts';
import { splitAtWildcard, throughLinks } from '../access/denials/pattern.ts';
import {
  type DenialGap,
  type DeniedPath,
  type DenyRule,
  type DenySettings,
  ruleOfPath,
  rulesWithin,
} from '../access/denials/rules.ts';
import { type RuleMatch, type Search, searchDisk } from '../access/denials/search.ts';
import { projectFolder } from '../access/roots.ts';
import { AGENTS } from '../agents/registry.ts';
import type { Settings } from '../base/config.ts';
import { denied } from '../base/errors.ts';
import { isInside, realPath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { waits } from '../base/waits.ts';
import { repositoryAround } from '../git/repository.ts';
import type { Caller } from '../kinds/request.ts';
import type { Store } from '../tasks/store.ts';

/** Each read-only path slows the start of every command. */
const MAX_CLOSED = 300;

interface Place {
  cwd: string;
  projectRoot: string;
}

export interface Denials extends DenySettings {
  /** The rules against reading the project as a whole. They are not among `rules`. */
  overProject: DenyRule[];
}

/** The same, and what they match on the disk now. */
interface FoundDenials extends Denials {
  denied: DeniedPath[];
  /** The rules whose search ran out of time. */
  unfinished: DenyRule[];
}

/** The top of all that a task can be granted, or get a copy of. */
export function topOf({ cwd, projectRoot }: Place): string {
  const repository = repositoryAround(cwd);
  return repository && isInside(repository, projectRoot) ? repository : projectRoot;
}

/** The caller's own project counts too, wherever the task is to work. */
export function readDenials(settings: Settings, { cwd, projectRoot }: Place): Denials {
  const folders = [...new Set([projectFolder(settings) ?? projectRoot, projectRoot, cwd])];
  const found = Object.values(AGENTS).map((agent) => agent.denyRules(settings, folders));
  // A task needs its own scratch and worktree, and the rest of the bridge's home is hidden anyway.
  const bridgeHome = realPath(settings.home);
  const all = found
    .flatMap(({ rules }) => rules)
    .map((rule) => ({
      ...rule,
      patterns: rule.patterns.flatMap(throughLinks),
      openings: [...(rule.openings ?? []), bridgeHome],
    }));
  const rules = [...new Map(all.map((rule) => [JSON.stringify(rule), rule])).values()];
  const overProject = rules.filter((rule) => ruleAgainst('read', cwd, [rule]));
  return {
    rules: rules.filter((rule) => !overProject.includes(rule)),
    overProject,
    commands: [...new Set(found.flatMap(({ commands }) => commands))],
    ofOtherTools: [...new Set(found.flatMap(({ ofOtherTools }) => ofOtherTools))],
    faults: [...new Set(found.flatMap(({ faults }) => faults))],
  };
}

/** `rules`, and one more for each of their matches that was reached through a link. */
async function withMatches(
  rules: DenyRule[],
  act: DenyRule['act'],
  { home }: Store,
): Promise<Search & { rules: DenyRule[] }> {
  const own = rules.filter((rule) => rule.act === act);
  const search = await searchDisk(own, [home]);
  const behindLinks = search.matches.filter(({ path }) => !ruleAgainst(act, path, own));
  return { ...search, rules: [...own, ...behindLinks.map((match) => ruleOfPath(match, act))] };
}

export async function findDenials(
  { settings, store }: Caller,
  place: Place,
): Promise<FoundDenials> {
  const denials = readDenials(settings, place);
  const { rules, matches, unfinished } = await withMatches(denials.rules, 'read', store);
  const denied = outermost(matches).map(({ path, rule: { by, text, isOfSandbox } }) => ({
    path,
    rule: { by, text, isOfSandbox },
  }));
  return {
    ...denials,
    rules: [...rules, ...denials.rules.filter(({ act }) => act === 'edit')],
    denied: await withUncommittedParts(denied, topOf(place)),
    unfinished,
  };
}

/** The rules against reading in the project at `root`, and what they match there. */
export function readingDeniedIn(
  { settings, store }: Caller,
  root: string,
): Promise<Search & { rules: DenyRule[] }> {
  const { rules } = readDenials(settings, { cwd: root, projectRoot: root });
  return withMatches(rulesWithin(root, rules), 'read', store);
}

/** Refuses `path` if a rule stands against one of `acts`. `use` completes "cannot be". */
export function refuseIfDenied(
  { rules }: Denials,
  path: string,
  acts: DenyRule['act'][],
  use: string,
): void {
  const rule = acts.map((act) => ruleAgainst(act, path, rules)).find(Boolean);
  if (!rule) return;
  throw denied(
    `${path} cannot be ${use}, as ${AGENTS[rule.by].product}'s settings deny ${rule.text}.`,
    'Leave it out. The user can do that by hand, or remove the rule.',
  );
}

function named(rules: Pick<DenyRule, 'text'>[]): string {
  return listSome([...new Set(rules.map(({ text }) => text))]);
}

/** What is known before any agent starts. Its sandbox may add to them. */
function gapsOf(
  denials: FoundDenials,
  { isSandboxed }: Access,
  leftOpen: RuleMatch[],
): DenialGap[] {
  const { faults, overProject, unfinished, denied: paths } = denials;
  const unsandboxed = isSandboxed ? [] : [...paths, ...leftOpen].map(({ rule }) => rule);
  const gapIf = (rules: Pick<DenyRule, 'text'>[], why: string, cure: string): DenialGap[] =>
    rules.length > 0 ? [{ message: `${named(rules)} cannot be enforced: ${why}.`, cure }] : [];
  const tooMany = isSandboxed ? leftOpen.map(({ rule }) => rule) : [];
  return [
    ...faults.map((fault) => ({
      message: `What a settings file denies cannot be enforced. ${fault}`,
      cure: 'Correct that file.',
    })),
    ...gapIf(overProject, 'it denies reading the whole project', 'Narrow the rule.'),
    ...gapIf(
      unfinished,
      `the search for its files took over ${waits().searchMs / 1000} s`,
      'Start the rule at the folders that hold those files.',
    ),
    ...gapIf(tooMany, 'it matches too many separate paths', 'Deny their folders, or grant less.'),
    ...gapIf(unsandboxed, 'the task has no sandbox', 'Run it with a sandbox.'),
  ];
}

/** Codex matches the globs of its own config anew for each command, if their base cannot be taken for one. */
function globsOf(rules: DenyRule[]): string[] {
  const globs = rules
    .filter(({ isOfSandbox, by }) => isOfSandbox && AGENTS[by].matchesGlobs)
    .flatMap(({ patterns }) => patterns.map(splitAtWildcard))
    .filter(({ base, names }) => names.length > 0 && !/[*?[\]{}\\]/.test(base.replaceAll(sep, '/')))
    .map(({ base, names }) => join(base, ...names));
  return [...new Set(globs)];
}

/** `access` under the user's denials, in the user's folder. */
export async function applyDenials(
  denials: FoundDenials,
  access: Access,
  place: Place,
  store: Store,
): Promise<{ access: Access; gaps: DenialGap[] }> {
  const granted = writablePathsOf(access);
  for (const path of granted) refuseIfDenied(denials, path, ['read', 'edit'], 'granted');
  const inProject = rulesWithin(topOf(place), denials.rules);
  const editing = await withMatches(granted.length > 0 ? inProject : [], 'edit', store);
  const inGrant = outermost(editing.matches).filter(({ path }) => mayWrite(access, path));
  const closed = inGrant.length > MAX_CLOSED ? byWholeFolders(inGrant, granted) : inGrant;
  const leftOpen = access.isSandboxed ? closed.slice(MAX_CLOSED) : closed;
  const unfinished = [...denials.unfinished, ...editing.unfinished];
  return {
    access: {
      ...access,
      readOnly: [...access.readOnly, ...closed.slice(0, MAX_CLOSED).map(({ path }) => path)],
      denied: denials.denied,
      deniedGlobs: globsOf(denials.rules),
      rules: [...new Set([...inProject, ...editing.rules])],
      bridgeHome: { path: store.home },
    },
    gaps: gapsOf({ ...denials, unfinished }, access, leftOpen),
  };
}
