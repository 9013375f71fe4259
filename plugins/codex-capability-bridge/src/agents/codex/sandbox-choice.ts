// Which sandbox a turn runs in. It is proved before any thread is opened, at no usage.

import { hasKind, denied as policyDenied, type Warning } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { listSome } from '../../base/text.ts';
import { type Access, unreadablePathsOf } from '../../workspace/access.ts';
import type { Turn, TurnControl } from '../agent.ts';
import type { Connection } from './connection.ts';
import { sandboxUnavailable } from './failures.ts';
import { type Profile, profileFor, READ_ONLY } from './profile.ts';
import { sandboxFault } from './questions.ts';
import { grantRefused } from './windows-sandbox.ts';

/** A way to run the turn, and a read-only profile that hides the same paths and so can be tried at once. */
export interface Candidate {
  profile: Profile;
  probe?: Profile;
  /** The denied paths that it leaves readable. */
  exposed: string[];
}

const MANAGED: Warning = {
  code: 'managed_sandbox',
  message: "Codex's managed policy allows no sandbox of the bridge's own",
};
const NO_SCRATCH: Warning = {
  code: 'scratch_narrowed',
  message: "This Codex's Windows sandbox cannot open the task's own folders",
};

/** The first command under a grant sets the permissions of all that it opens. */
const WINDOWS_PROBE_MS = 120_000;

/** Each hidden path slows the start of every command. */
const MAX_CARRIED = 48;

/**
 * `access` with ever fewer denials, as Codex 0.153 can hide only one file. Those of Codex's own
 * config always stay. Claude Code's are carried over as far as they can be.
 */
export function withFewerDenials(access: Access): { access: Access; exposed: string[] }[] {
  const all = unreadablePathsOf({ ...access, hidden: [] });
  const isOwn = (path: string): boolean =>
    !!access.denied?.some((each) => each.path === path && each.by === 'codex');
  const own = all.filter(isOwn);
  const carried = all.filter((path) => !isOwn(path)).slice(0, MAX_CARRIED);
  const [onlyFile] = [...own, ...carried].filter((path) => !isFolder(path));
  const choices = [carried, carried.filter((path) => isFolder(path) || path === onlyFile), []];
  return choices
    .filter((kept, index) => kept.length !== choices[index - 1]?.length)
    .map((kept) => {
      const exposed = all.filter((path) => !isOwn(path) && !kept.includes(path));
      return {
        access: { ...access, denied: access.denied?.filter(({ path }) => !exposed.includes(path)) },
        exposed,
      };
    });
}

export function candidatesFor({ taskId, access: wanted }: Turn): Candidate[] {
  return withFewerDenials(wanted).map(({ access, exposed }, index) => {
    const id = index === 0 ? taskId : `${taskId}-${index}`;
    const hidesAny = unreadablePathsOf(access).length > 0;
    const onlyReading = { ...access, writable: [], scratch: undefined, network: false };
    const probe = hidesAny ? profileFor(`${id}-probe`, onlyReading) : undefined;
    return { profile: profileFor(id, access), probe, exposed };
  });
}

export function exposureWarning(exposed: string[]): Warning {
  const message = `Claude Code's settings deny ${listSome(exposed)}, which Codex's sandbox cannot hide here.`;
  return { code: 'denial_not_enforced', message };
}

function cannotHide(access: Access, fault: string): Error {
  return policyDenied(
    `Codex's sandbox does not start with the user's denials (${listSome(unreadablePathsOf(access), 5)}): ${fault}`,
    process.platform === 'win32'
      ? 'Only the "elevated" Windows sandbox can hide a path. Start "codex" in a terminal and set it up, which needs an administrator.'
      : 'Update Codex: 0.153 can hide only one file. Or deny the folder that holds them.',
  );
}

async function firstThatStarts(
  codex: Connection,
  { access }: Turn,
  candidates: Candidate[],
): Promise<Candidate> {
  let fault = '';
  for (const candidate of candidates) {
    const found = candidate.probe && (await sandboxFault(codex, access.cwd, candidate.probe.name));
    if (!found) return candidate;
    fault = found;
  }
  throw cannotHide(access, fault);
}

/** Codex's built-in profile for writing leaves `.claude` and `.mcp.json` open, so it is wider than any grant. */
function builtIn(
  { access, needsImageTool }: Turn,
  refusal: Error,
  why: Warning,
  { emit }: TurnControl,
): Candidate {
  const onlyReads = access.writable.length === 0 || needsImageTool;
  if (!onlyReads || access.denied?.some(({ by }) => by === 'codex')) throw refusal;
  const message = `${why.message}, so it ran in "${READ_ONLY}": with no scratch, no network and nothing to write.`;
  emit({ type: 'warning', code: why.code, message });
  return { profile: { name: READ_ONLY }, exposed: unreadablePathsOf(access) };
}

/** A Windows sandbox that starts may still refuse a grant, and with it every command of the turn. */
async function provedOnWindows(
  codex: Connection,
  turn: Turn,
  chosen: Candidate,
  control: TurnControl,
): Promise<Candidate> {
  control.enterPhase('snapshot');
  await codex.whileOpen(control.ready);
  control.enterPhase('thread', WINDOWS_PROBE_MS);
  const fault = await sandboxFault(codex, turn.access.cwd, chosen.profile.name);
  return fault ? builtIn(turn, grantRefused(fault), NO_SCRATCH, control) : chosen;
}

export async function isSandboxManaged(codex: Connection): Promise<boolean> {
  const requirements = (await codex.ask('configRequirements/read', undefined))?.requirements;
  return !!(requirements?.allowedPermissionProfiles ?? requirements?.allowedSandboxModes);
}

/** Fails where the sandbox cannot start. The image tool runs outside it, so an image task goes on. */
export async function chooseSandbox(
  codex: Connection,
  turn: Turn,
  candidates: Candidate[],
  isManaged: boolean,
  control: TurnControl,
): Promise<Profile> {
  const { cwd, isSandboxed } = turn.access;
  const widest = candidates[0] as Candidate;
  if (!isSandboxed) return widest.profile;
  const fault = await sandboxFault(codex, cwd);
  if (fault) {
    const error = sandboxUnavailable(fault);
    if (!turn.needsImageTool) throw error;
    control.emit({
      type: 'warning',
      code: 'sandbox_unavailable',
      message: `${error.message} Codex could run no command.`,
    });
  }
  let chosen: Candidate;
  try {
    chosen = fault ? widest : await firstThatStarts(codex, turn, candidates);
    // A profile that can write may be tried only after the snapshot.
    if (isManaged)
      await codex
        .whileOpen(control.ready)
        .then(() => sandboxFault(codex, cwd, chosen.profile.name));
  } catch (error) {
    if (!isManaged || !hasKind(error, 'policy_denied')) throw error;
    chosen = builtIn(turn, error, MANAGED, control);
  }
  if (process.platform === 'win32' && !fault)
    chosen = await provedOnWindows(codex, turn, chosen, control);
  if (chosen.exposed.length > 0)
    control.emit({ type: 'warning', ...exposureWarning(chosen.exposed) });
  return chosen.profile;
}
