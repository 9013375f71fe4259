// What Codex tells an MCP server about itself with each call.

import { dirname, parse, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asWritable, type Limit, limitOrNothing, NO_ACCESS } from '../../access/access.ts';
import { unlessThrows } from '../../base/errors.ts';
import { targetStats } from '../../base/files.ts';
import { isInsideAny, realPath } from '../../base/paths.ts';
import { isObject, type JsonObject } from '../../base/schema.ts';
import type { CallingAgent } from '../agent.ts';

const SANDBOX_STATE = 'codex/sandbox-state-meta';
const TURN_METADATA = 'x-codex-turn-metadata';

interface SandboxEntry {
  access: string;
  path: { path?: string; pattern?: string; value?: { kind: string; subpath?: string } };
}

interface SandboxState {
  sandboxCwd: string;
  permissionProfile: {
    type: string;
    network?: string;
    file_system?: { type: string; entries: SandboxEntry[] };
  };
}

function callersFolder(state?: SandboxState): string {
  // Codex starts its servers in the thread's folder.
  const cwd = state?.sandboxCwd ?? process.cwd();
  return cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd;
}

/** The temp folders are left out: a project that lies in one is not the caller's to write for that. */
function pathOf({ path, value }: SandboxEntry['path'], cwd: string): string | undefined {
  if (value?.kind === 'root') return parse(cwd).root;
  return value?.kind === 'project_roots' ? resolve(cwd, value.subpath ?? '.') : path;
}

function exactLimit(state: SandboxState): Limit {
  const { type, network, file_system: files } = state.permissionProfile;
  const cwd = callersFolder(state);
  const limit: Limit = { writable: [], readOnly: [], network: network === 'enabled' };
  if (type === 'external' || files?.type === 'unrestricted') {
    return { ...limit, writable: [asWritable(parse(cwd).root)] };
  }
  const patternFolders: string[] = [];
  for (const { access, path } of files?.entries ?? []) {
    if (path.pattern)
      patternFolders.push(realPath(resolve(cwd, path.pattern.replace(/[^\\/]*[*?[{].*/s, ''))));
    const named = pathOf(path, cwd);
    // The entries below a granted file are a workaround, and name nothing.
    if (!named || targetStats(dirname(named))?.isFile()) continue;
    if (access === 'write') limit.writable.push(asWritable(named));
    else if (named !== parse(cwd).root) limit.readOnly.push(realPath(named));
  }
  // A grant holds no patterns, so a denied one closes all of the folder in which it could match.
  const writable = limit.writable.filter(({ path }) => !isInsideAny(patternFolders, path));
  return { ...limit, writable, readOnly: [...limit.readOnly, ...patternFolders] };
}

/**
 * Codex sends its sandbox twice: as a list of paths, which may still be that of its previous turn,
 * and as a mode such as "read-only", which is always current. The narrower of the two counts.
 */
function codexLimit(meta: JsonObject): Limit | undefined {
  const state = meta[SANDBOX_STATE] as SandboxState | undefined;
  const turn = meta[TURN_METADATA];
  const mode = isObject(turn) ? turn.sandbox_mode : undefined;
  const exact =
    state && state.permissionProfile?.type !== 'disabled'
      ? limitOrNothing(() => exactLimit(state))
      : undefined;
  if (mode === 'read-only') return { ...NO_ACCESS, network: !!exact?.network };
  if (exact || mode !== 'workspace-write') return exact;
  return limitOrNothing(() => ({ ...NO_ACCESS, writable: [asWritable(callersFolder(state))] }));
}

export function callingCodex(meta: JsonObject): CallingAgent {
  const turn = meta[TURN_METADATA];
  // A sub-agent has a thread of its own, in the session of the task's thread.
  const threadIds = [meta.threadId, isObject(turn) && turn.session_id].filter(
    (id): id is string => typeof id === 'string' && id !== '',
  );
  const state = meta[SANDBOX_STATE] as SandboxState | undefined;
  const cwd = state?.sandboxCwd ? unlessThrows(() => callersFolder(state)) : undefined;
  // On Windows, Codex keeps each server in a job object that no child can leave.
  const endsWorkers = process.platform === 'win32' && threadIds.length > 0;
  return { threadIds, cwd, limit: codexLimit(meta), endsWorkers };
}
