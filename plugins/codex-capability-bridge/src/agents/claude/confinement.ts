import { dirname, join } from 'node:path';
import {
  type Access,
  scratchBeyondGrant,
  unreadablePathsOf,
  writablePathsOf,
} from '../../access/access.ts';
import { NEVER_WRITABLE } from '../../access/closed-names.ts';
import { homeCoverOf } from '../../access/cover.ts';
import type { DenyRule } from '../../access/denials/rules.ts';
import { namesIn } from '../../base/files.ts';
import { isInside, isInsideAny } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import type { Terms } from '../agent.ts';
import { pathRule } from './rule-syntax.ts';
import type { UserSettings } from './user-settings.ts';
import { CLAUDE_SECRETS } from './variables.ts';

/** The repository's hooks, env, allow rules and MCP servers take no effect under these. A resume forgets them all. */
export const RESTRICTIONS = ['--restricted', '--strict-mcp-config'];

/** Where its commands run: in Codex's sandbox, in its own, or nowhere. */
type Shell = 'lent' | 'own' | 'none';

/** They write nothing in the project, and give whoever watches Claude's plan. */
const PLAN_TOOLS = ['TaskCreate', 'TaskUpdate'];

/** It is offered, and denied in the settings. Claude Code lists it only where it has ignored those. */
export const CANARY_TOOL = 'TaskList';

interface Confinement {
  tools: string[];
  settings: JsonObject;
}

/**
 * The user's rules within the project, for the files that no path names: new ones, and those of
 * packages. Nobody is there to ask, so as `ask` rules they refuse a tool, and leave the sandbox alone.
 */
function patternRules({ rules = [], bridgeHome }: Access): string[] {
  const hasExceptions = ({ negations = [], openings = [], patterns }: DenyRule): boolean =>
    negations.length > 0 ||
    patterns.some(({ base }) =>
      openings.some((path) => isInside(base, path) && path !== bridgeHome?.path),
    );
  const absolute = rules.filter((rule) => !hasExceptions(rule));
  return absolute.flatMap(({ act, patterns }) =>
    patterns.flatMap(({ base, names, isOnlyForFolders }) => {
      const below = ['', ...names].join('/') + (isOnlyForFolders ? '/' : '');
      const editing = pathRule('Edit', base, below);
      return act === 'read' ? [pathRule('Read', base, below), editing] : editing;
    }),
  );
}

/** A denial beats every grant, so scratch cannot lie in a closed folder that the grant holds. */
function openScratch(access: Access): string[] {
  if (!access.scratch) return [];
  const { temp, caches } = access.scratch;
  const mustStayClosed = access.readOnly.filter((path) =>
    isInsideAny(writablePathsOf(access), path),
  );
  return [temp, caches, ...scratchBeyondGrant(access)].filter(
    (path) => !isInsideAny(mustStayClosed, path),
  );
}

/**
 * On Linux, a hidden folder takes writes and drops them. So the two in which a command would expect
 * a refusal stay as they are, with their entries hidden: the bridge's home, and the one around the worktree.
 */
function homeRules(access: Access): { denyRead: string[]; allowRead: string[] } {
  const cover = homeCoverOf(access);
  const home = access.bridgeHome?.path;
  if (!home || !cover.includes(home)) return { denyRead: cover, allowRead: [] };
  const trees = writablePathsOf(access).filter((path) => isInside(home, path));
  const around = trees.map((tree) => dirname(tree));
  const entries = [home, ...around].flatMap((folder) =>
    namesIn(folder).map((name) => join(folder, name)),
  );
  return { denyRead: entries.filter((path) => !trees.includes(path)), allowRead: around };
}

function sandboxFor(
  { network }: Access,
  scratch: string[],
  closed: string[],
  secretFiles: string[],
  allowRead: string[],
): JsonObject {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    // The sandbox follows edit rules too, but skips any that has an escape in it.
    filesystem: { allowWrite: scratch, denyWrite: closed, denyRead: secretFiles, allowRead },
    credentials: { envVars: CLAUDE_SECRETS.map((name) => ({ name, mode: 'deny' })) },
    // On Linux its commands have a loopback of their own anyway.
    network: { allowedDomains: network ? ['*'] : [], allowLocalBinding: true },
  };
}

/** The tools and the settings that hold Claude to `access`. The settings will be stored in `settingsFile`. */
export function confine(
  { access, projectRoot, toolRules }: Terms,
  { shell, mayAsk }: { shell: Shell; mayAsk: boolean },
  user: UserSettings,
  settingsFile: string,
): Confinement {
  const { writable, readOnly, network } = access;
  const hasShell = shell === 'own';
  const lent = shell === 'lent' ? ['Bash'] : [];
  // Without a rule of its own, Bash is refused any command that Claude Code cannot parse, such as a loop.
  const unscoped = [...(hasShell ? ['Bash'] : []), ...(network ? ['WebFetch', 'WebSearch'] : [])];
  // A denial beats every grant, so the folders above one stay out. Others count wherever they lie: for a worktree,
  // the sandbox would open the main repository's .git.
  const scratch = hasShell ? openScratch(access) : [];
  const open = [...writablePathsOf(access), ...scratch];
  const closed = readOnly.filter((path) => !open.some((folder) => isInside(path, folder)));
  const unreadable = unreadablePathsOf(access);
  const home = homeRules(access);
  // The file tools see only the project. Denied by a rule, the home would close the scratch in it too.
  const homeInProject = homeCoverOf({
    ...access,
    scratch: undefined,
    readOnly: [...readOnly, ...scratch],
  }).filter((path) => isInside(projectRoot, path));
  const folders = writable.filter(({ isFile }) => !isFile);
  const hasUsersRules = [toolRules, user.refusals, access.denied, access.rules].some(
    (rules) => rules?.length,
  );
  const canary = hasUsersRules ? [CANARY_TOOL] : [];
  const permissions = {
    allow: [
      ...writable.map(({ path, isFile }) => pathRule('Edit', path, isFile ? '' : '/**')),
      ...unscoped,
    ],
    ask: [...patternRules(access), ...lent],
    deny: [
      ...canary,
      ...user.refusals,
      ...toolRules,
      ...[...unreadable, ...homeInProject].map((path) => pathRule('Read', path)),
      ...closed.map((path) => pathRule('Edit', path)),
      ...folders.flatMap(({ path }) =>
        NEVER_WRITABLE.map((name) => pathRule('Edit', path, `/**/${name}`)),
      ),
    ],
  };
  const sandbox = hasShell
    ? sandboxFor(
        access,
        scratch,
        closed,
        [settingsFile, ...user.secretFiles, ...unreadable, ...home.denyRead],
        home.allowRead,
      )
    : undefined;
  return {
    tools: [
      'Read',
      'Grep',
      'Glob',
      ...PLAN_TOOLS,
      ...(writable.length > 0 ? ['Edit', 'Write'] : []),
      ...unscoped,
      ...lent,
      ...canary,
      ...(mayAsk ? ['AskUserQuestion'] : []),
    ],
    settings: { ...user.carried, showThinkingSummaries: true, permissions, sandbox },
  };
}
