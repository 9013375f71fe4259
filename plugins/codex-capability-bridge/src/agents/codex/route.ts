import { invalid } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { type Command, withArgs } from '../../base/process.ts';
import type { Turn } from '../agent.ts';
import { codexEnv } from '../environment.ts';
import type { Transport } from './connection.ts';
import type { HeldThread } from './held-thread.ts';
import { locateCodex, refuseIfTooOld } from './locate.ts';
import { profileArgs } from './profile.ts';
import { sandboxArgs } from './questions.ts';
import { type Candidate, candidatesFor } from './sandbox-choice.ts';

export interface Route {
  transport: Transport;
  commands: Record<Transport, Command>;
  candidates: Candidate[];
}

function fixedTermsOf({ access, model, effort, serviceTier }: Turn): string {
  return JSON.stringify([
    access.cwd,
    access.writable,
    access.network,
    access.isSandboxed,
    access.denied,
    model,
    effort,
    serviceTier,
  ]);
}

/** What in this turn mcp-server cannot do, if anything. */
function beyondMcpServer(turn: Turn, held?: HeldThread): string | undefined {
  if (turn.images.length > 0) return 'it takes no reference images';
  if (turn.conversation) return 'it takes no conversation';
  if (turn.outputSchema) return 'it takes no output schema';
  if (turn.tuning.approvalPolicy === 'untrusted') return 'it lacks that approval policy';
  if (!turn.threadId) return undefined;
  if (!held?.codex.isOpen) return 'the process that held this thread has ended';

  if (fixedTermsOf(held.firstTurn) === fixedTermsOf(turn)) return undefined;
  return 'a follow-up cannot change the grant, the model or the effort';
}

/** How to reach Codex for one turn. `held` is the process that has its thread open, if any. */
export async function routeFor(
  turn: Turn,
  held: HeldThread | undefined,
  signal: AbortSignal,
): Promise<Route> {
  const { command, version, hasMcpServer } = await locateCodex(turn.settings, codexEnv(), signal);
  if (turn.access.isSandboxed) refuseIfTooOld(version);
  const wanted = turn.settings.transport;
  const obstacle = hasMcpServer ? beyondMcpServer(turn, held) : `Codex ${version} no longer has it`;
  if (wanted === 'mcp-server' && obstacle) {
    throw invalid(
      `The transport is set to mcp-server, which cannot serve this: ${obstacle}.`,
      'Set "transport" (CODEX_BRIDGE_TRANSPORT) to "auto".',
    );
  }
  const candidates = candidatesFor(turn, hasMcpServer);
  const profiles = candidates.flatMap(({ profile, probe }) =>
    probe ? [profile, probe] : [profile],
  );
  // A preview has no worktree yet.
  const cwd = isFolder(turn.access.cwd) ? turn.access.cwd : turn.projectRoot;
  const sandbox = turn.access.isSandboxed ? await sandboxArgs(turn.settings, cwd, signal) : [];
  // Only app-server can be steered, or keep a thread out of the history.
  const prefersAppServer =
    wanted === 'app-server' || (wanted !== 'mcp-server' && (turn.isBackground || turn.isEphemeral));
  return {
    transport: prefersAppServer || obstacle ? 'app-server' : 'mcp-server',
    commands: {
      'app-server': withArgs(command, 'app-server', ...sandbox, ...profileArgs(...profiles)),
      'mcp-server': withArgs(command, 'mcp-server'),
    },
    candidates,
  };
}
