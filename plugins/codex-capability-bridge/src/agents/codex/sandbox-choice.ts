// Which sandbox a turn runs in. It is proved before any thread is opened, at no usage.

import { onlyReading } from '../../access/access.ts';
import type { DenialGap, DeniedPath } from '../../access/denials/rules.ts';
import { BridgeError, hasKind, type Warning } from '../../base/errors.ts';
import { advise, option } from '../../base/next.ts';
import type { Turn, TurnControl } from '../agent.ts';
import type { Connection } from './connection.ts';
import { sandboxUnavailable } from './failures.ts';
import { gapOf, hidesAnything, hidingsOf } from './hiding.ts';
import { type Profile, profileFor, READ_ONLY } from './profile.ts';
import { sandboxFault } from './questions.ts';
import { grantRefused } from './windows-sandbox.ts';

/** A way to run the turn, and a read-only profile that hides the same paths and so can be tried at once. */
export interface Candidate {
  profile: Profile;
  probe?: Profile;
  /** The denied paths that it leaves readable. */
  exposed: DeniedPath[];
  /** Why it does, once that is known. */
  gap?: DenialGap;
}

const MANAGED: Warning = {
  code: 'managed_sandbox',
  message: "Codex's managed policy allows no sandbox of the bridge's own",
};
const NO_SCRATCH: Warning = {
  code: 'scratch_narrowed',
  message: "This Codex's Windows sandbox cannot open the task's own folders",
};

/** On Windows, the first command under a grant sets the permissions of all that it opens. */
const PROBE_MS = 120_000;

export function candidatesFor({ taskId, access: wanted }: Turn, isOldCodex: boolean): Candidate[] {
  return hidingsOf(wanted, isOldCodex).map(({ access, exposed }, index) => {
    const id = index === 0 ? taskId : `${taskId}-${index}`;
    const probe = hidesAnything(access)
      ? profileFor(`${id}-probe`, onlyReading(access))
      : undefined;
    return { profile: profileFor(id, access), probe, exposed };
  });
}

/** The image tool needs no command. So an image task keeps every denial, even if no command starts under them. */
async function firstThatStarts(
  codex: Connection,
  { access, needsImageTool }: Turn,
  candidates: Candidate[],
  { emit }: TurnControl,
): Promise<Candidate> {
  const widest = candidates[0] as Candidate;
  let fault: string | undefined;
  for (const candidate of candidates) {
    if (needsImageTool && fault && candidate.exposed.length > widest.exposed.length) {
      const message = `${gapOf(candidate.exposed, fault).message} So Codex could run no command, and read no AGENTS.md.`;
      emit({ type: 'warning', code: 'sandbox_unavailable', message });
      // Codex reads that file inside the sandbox, and would not start.
      return { ...widest, profile: { ...widest.profile, config: { project_doc_max_bytes: 0 } } };
    }
    const found = candidate.probe && (await sandboxFault(codex, access.cwd, candidate.probe.name));
    if (!found) return { ...candidate, gap: gapOf(candidate.exposed, fault) };
    fault = found;
  }
  return widest;
}

/** Codex's built-in profile for writing leaves `.claude` and `.mcp.json` open, so it is wider than any grant. */
function builtIn(
  { access, needsImageTool }: Turn,
  refusal: Error,
  why: Warning,
  { emit }: TurnControl,
): Candidate {
  const onlyReads = access.writable.length === 0 || needsImageTool;
  if (!onlyReads) throw refusal;
  const message = `${why.message}, so it ran in "${READ_ONLY}": with no scratch, no network and nothing to write.`;
  emit({ type: 'warning', code: why.code, message });
  const exposed = access.denied ?? [];
  const gap = { ...gapOf(exposed, `${why.message}.`), cure: 'Use Claude for this task.' };
  return { profile: { name: READ_ONLY }, exposed, gap };
}

/** A profile that can write is tried only after the snapshot. */
async function ownFault(
  codex: Connection,
  turn: Turn,
  { profile }: Candidate,
  control: TurnControl,
): Promise<string | undefined> {
  await codex.whileOpen(control.ready);
  if (process.platform === 'win32') control.enterPhase('thread', PROBE_MS);
  return sandboxFault(codex, turn.access.cwd, profile.name);
}

/** A sandbox that starts may still refuse a grant, and with it every command of the turn. */
async function proved(
  codex: Connection,
  turn: Turn,
  chosen: Candidate,
  control: TurnControl,
): Promise<Candidate> {
  const fault = await ownFault(codex, turn, chosen, control);
  if (!fault) return chosen;
  if (process.platform === 'win32') return builtIn(turn, grantRefused(fault), NO_SCRATCH, control);
  if (turn.needsImageTool) return chosen;
  throw new BridgeError(
    'agent_unavailable',
    `Codex's sandbox cannot enforce this grant, so no turn was started: ${fault}`,
    advise`Grant the folders above those paths in ${option('writablePaths')}, or update Codex.`,
  );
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
  // The usual case takes one command to prove.
  const isUsual = !isManaged && process.platform !== 'win32' && widest.exposed.length === 0;
  if (isUsual && !(await ownFault(codex, turn, widest, control))) return widest.profile;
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
    chosen = fault ? widest : await firstThatStarts(codex, turn, candidates, control);
    if (isManaged) await ownFault(codex, turn, chosen, control);
  } catch (error) {
    if (!isManaged || !hasKind(error, 'policy_denied')) throw error;
    chosen = builtIn(turn, error, MANAGED, control);
  }
  if (!fault) chosen = await proved(codex, turn, chosen, control);
  if (chosen.exposed.length > 0)
    await control.acceptUnenforced(chosen.gap ?? gapOf(chosen.exposed));
  return chosen.profile;
}
