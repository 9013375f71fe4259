import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Env, setValue } from '../base/config.ts';
import { targetStats } from '../base/files.ts';
import { realPath, relativePath } from '../base/paths.ts';
import { flag, type Infer, isObject, type JsonObject, list, number, object, word } from '../base/schema.ts';
import { type Access, intersect, type WritablePath } from '../workspace/access.ts';

const chainSchema = object({
  depth: number({ min: 0, whole: true }),
  writable: list(object({ path: word(), isFile: flag() })),
  readOnly: list(word()),
  network: flag(),
  /** The tasks above this one, nearest last. */
  parents: list(object({ home: word(), taskId: word() })),
});

type Chain = Infer<typeof chainSchema>;
type Limit = Pick<Chain, 'writable' | 'readOnly' | 'network'>;
export type Parent = Chain['parents'][number];

export interface Inherited extends Pick<Chain, 'depth' | 'parents'> {
  /** What the caller itself may do. Absent where nothing is known to confine it. */
  limit?: Limit;
}

const NOTHING: Limit = { writable: [], readOnly: [], network: false };

/** A limit that is there but cannot be read grants nothing. */
function orNothing(read: () => Limit): Limit {
  try {
    return read();
  } catch {
    return NOTHING;
  }
}

export function asWritable(path: string): WritablePath {
  const real = realPath(path);
  return { path: real, isFile: !!targetStats(real)?.isFile() };
}

function readChain(): Chain | undefined {
  const text = setValue(process.env.CODEX_BRIDGE_CHAIN);
  try {
    return text ? chainSchema.parse(JSON.parse(text), '') : undefined;
  } catch {
    return { ...NOTHING, depth: 1, parents: [] };
  }
}

function ccBridgeLimit(projectRoot: string): Limit | undefined {
  const text = setValue(process.env.CC_BRIDGE_CHAIN_SCOPE);
  if (!text) return undefined;
  return orNothing(() => {
    const { writable_paths: paths, network } = JSON.parse(text);
    const writable = list(word())
      .parse(paths, '')
      .map((path) => asWritable(resolve(projectRoot, path)));
    return { writable, readOnly: [], network: [true, 'granted', 'request'].includes(network) };
  });
}

interface SandboxState {
  sandboxCwd: string;
  permissionProfile: {
    type: string;
    network?: string;
    file_system?: {
      type: string;
      entries: { access: string; path: { path?: string; value?: { kind: string; subpath?: string } } }[];
    };
  };
}

function sandboxStateLimit({
  sandboxCwd,
  permissionProfile: { type, network, file_system: files },
}: SandboxState): Limit {
  const cwd = sandboxCwd.startsWith('file:') ? fileURLToPath(sandboxCwd) : sandboxCwd;
  if (type === 'external' || files?.type === 'unrestricted')
    return { writable: [asWritable(resolve('/'))], readOnly: [], network: network === 'enabled' };
  const limit: Limit = { writable: [], readOnly: [], network: network === 'enabled' };
  for (const {
    access,
    path: { path, value },
  } of files?.entries ?? []) {
    // The temp folders are left out: a project that lies in one is not the caller's to write for that.
    const named = value?.kind === 'project_roots' ? resolve(cwd, value.subpath ?? '.') : path;
    // The entries below a granted file are a workaround, and name nothing.
    if (!named || targetStats(resolve(named, '..'))?.isFile()) continue;
    if (access === 'write') limit.writable.push(asWritable(named));
    else limit.readOnly.push(realPath(named));
  }
  return limit;
}

/** Codex tells its sandbox in two forms. The exact one can be a turn out of date; the coarse one is current. */
function codexLimits(meta: JsonObject, projectRoot: string): Limit[] {
  const state = meta['codex/sandbox-state-meta'] as SandboxState | undefined;
  const turn = meta['x-codex-turn-metadata'];
  const mode = isObject(turn) ? turn.sandbox_mode : undefined;
  const exact =
    state && state.permissionProfile?.type !== 'disabled' ? [orNothing(() => sandboxStateLimit(state))] : [];
  if (mode === 'read-only') return [...exact, NOTHING];
  const isConfinedSince = mode === 'workspace-write' && exact.length === 0;
  return isConfinedSince ? [{ ...NOTHING, writable: [asWritable(projectRoot)] }] : exact;
}

/** What reaches a call from above: a parent task's variables, and the sandbox of a Codex that calls. */
export function inheritedBy(meta: JsonObject, projectRoot: string): Inherited {
  const chain = readChain();
  const limits = [chain ?? ccBridgeLimit(projectRoot) ?? [], codexLimits(meta, projectRoot)].flat();
  const narrower = (one: Limit, other: Limit): Limit => ({
    writable: intersect(one.writable, other.writable),
    readOnly: [...one.readOnly, ...other.readOnly],
    network: one.network && other.network,
  });
  return {
    depth: Math.max(chain?.depth ?? 0, Number(process.env.CC_BRIDGE_CHAIN_DEPTH) || 0),
    parents: chain?.parents ?? [],
    limit: limits.length > 0 ? limits.reduce(narrower) : undefined,
  };
}

/** The variables that carry a task's depth and grant down to any bridge below it. */
export function chainVariables(
  { depth, parents }: Inherited,
  task: Parent,
  { cwd, writable, readOnly, network }: Access,
): Env {
  const chain: Chain = { depth: depth + 1, writable, readOnly, network, parents: [...parents, task] };
  const paths = writable.map(({ path }) => relativePath(cwd, path));
  return {
    CODEX_BRIDGE_CHAIN: JSON.stringify(chain),
    CC_BRIDGE_CHAIN_DEPTH: String(chain.depth),
    CC_BRIDGE_CHAIN_SCOPE: JSON.stringify({ writable_paths: paths, network: network ? 'granted' : 'deny' }),
  };
}
