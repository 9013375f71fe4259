import { isInside, isInsideAny } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import {
  type Access,
  scratchBeyondGrant,
  unreadablePathsOf,
  writablePathsOf,
} from '../../workspace/access.ts';
import { NEVER_WRITABLE } from '../../workspace/closed-names.ts';
import { CLAUDE_SECRETS, type UserSettings } from './login.ts';

/** The repository's hooks, env, allow rules and MCP servers take no effect under these. A resume forgets them all. */
export const RESTRICTIONS = ['--restricted', '--strict-mcp-config', '--permission-mode=dontAsk'];

/** They write nothing in the project, and give whoever watches Claude's plan. */
const PLAN_TOOLS = ['TaskCreate', 'TaskUpdate'];

interface Confinement {
  tools: string[];
  settings: JsonObject;
}

/** A rule is a glob in which two slashes start an absolute path. On Windows, `C:\p` is written `//c/p`. */
export function editRule(path: string, below = '', platform: string = process.platform): string {
  return `Edit(${ruleGlob(path, platform)}${below})`;
}

function ruleGlob(path: string, platform: string = process.platform): string {
  const posix =
    platform === 'win32'
      ? path.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)
      : path;
  // No escape makes "?" literal. The narrowest range that holds it also holds ">" and "@".
  const glob = posix.replace(/[\\*[\]]| $/g, '\\$&').replaceAll('?', '[>-@]');
  // The rule's own syntax takes off one layer of backslashes.
  return `/${glob.replace(/[\\()]/g, '\\$&')}`;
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

function sandboxFor(
  { network }: Access,
  scratch: string[],
  closed: string[],
  secretFiles: string[],
): JsonObject {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    // The sandbox follows edit rules too, but skips any that has an escape in it.
    filesystem: { allowWrite: scratch, denyWrite: closed, denyRead: secretFiles },
    credentials: { envVars: CLAUDE_SECRETS.map((name) => ({ name, mode: 'deny' })) },
    network: { allowedDomains: network ? ['*'] : [] },
  };
}

/** The tools and the settings that hold Claude to `access`. The settings will be stored in `settingsFile`. */
export function confine(
  access: Access,
  hasShell: boolean,
  user: UserSettings,
  settingsFile: string,
): Confinement {
  const { writable, readOnly, network } = access;
  // Without a rule of its own, Bash is refused any command that Claude Code cannot parse, such as a loop.
  const unscoped = [...(hasShell ? ['Bash'] : []), ...(network ? ['WebFetch', 'WebSearch'] : [])];
  // A denial beats every grant, so the folders above one stay out. Others count wherever they lie: for a worktree,
  // the sandbox would open the main repository's .git.
  const scratch = hasShell ? openScratch(access) : [];
  const open = [...writablePathsOf(access), ...scratch];
  const closed = readOnly.filter((path) => !open.some((folder) => isInside(path, folder)));
  const unreadable = unreadablePathsOf(access);
  const folders = writable.filter(({ isFile }) => !isFile);
  const permissions = {
    allow: [
      ...writable.map(({ path, isFile }) => editRule(path, isFile ? '' : '/**')),
      ...unscoped,
    ],
    deny: [
      ...user.refusals,
      ...unreadable.map((path) => `Read(${ruleGlob(path)})`),
      ...closed.map((path) => editRule(path)),
      ...folders.flatMap(({ path }) => NEVER_WRITABLE.map((name) => editRule(path, `/**/${name}`))),
    ],
  };
  const sandbox = hasShell
    ? sandboxFor(access, scratch, closed, [settingsFile, ...user.secretFiles, ...unreadable])
    : undefined;
  return {
    tools: [
      'Read',
      'Grep',
      'Glob',
      ...PLAN_TOOLS,
      ...(writable.length > 0 ? ['Edit', 'Write'] : []),
      ...unscoped,
    ],
    settings: { ...user.carried, showThinkingSummaries: true, permissions, sandbox },
  };
}
