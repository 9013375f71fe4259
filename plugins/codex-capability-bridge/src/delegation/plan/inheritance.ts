import { dirname, join, parse, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Turn } from '../../agents/agent.ts';
import { type Env, setValue } from '../../base/config.ts';
import { unlessThrows } from '../../base/errors.ts';
import { readText, targetStats, writeAtomic } from '../../base/files.ts';
import { isInsideAny, realPath, relativePath } from '../../base/paths.ts';
import {
  flag,
  type Infer,
  isObject,
  type JsonObject,
  list,
  number,
  object,
  word,
} from '../../base/schema.ts';
import { Store } from '../../tasks/store.ts';
import { type Access, intersect, mayWrite, type WritablePath } from '../../workspace/access.ts';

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
type Parent = Chain['parents'][number];

export interface Inherited extends Pick<Chain, 'depth' | 'parents'> {
  /** What the caller itself may do. Absent where nothing is known to confine it. */
  limit?: Limit;
}

const TURN_METADATA = 'x-codex-turn-metadata';
const CHAIN_FILE = 'chain.json';
const NOTHING: Limit = { writable: [], readOnly: [], network: false };

/** A limit that is there but cannot be read grants nothing. */
function orNothing(read: () => Limit): Limit {
  return unlessThrows(read) ?? NOTHING;
}

function asWritable(path: string): WritablePath {
  const real = realPath(path);
  return { path: real, isFile: !!targetStats(real)?.isFile() };
}

function parseChain(text: string | undefined): Chain | undefined {
  try {
    return text ? chainSchema.parse(JSON.parse(text), '') : undefined;
  } catch {
    return { ...NOTHING, depth: 1, parents: [] };
  }
}

/** The chain of the running task whose own Codex makes this call. No variable reaches the server of a Codex plugin. */
function chainOfThread(meta: JsonObject, stores: Store[]): Chain | undefined {
  const turn = meta[TURN_METADATA];
  // A sub-agent has a thread of its own, in the session of the task's thread.
  const threads = [meta.threadId, isObject(turn) && turn.session_id].filter(
    (id): id is string => typeof id === 'string' && id !== '',
  );
  const files = stores.flatMap((store) =>
    threads
      .flatMap((id) => store.latestTaskOf(id) ?? [])
      .map((taskId) => store.scratch(taskId, CHAIN_FILE)),
  );
  return parseChain(files.map((file) => readText(file)).find(Boolean));
}

/** Leaves the chain where `chainOfThread` finds it, for as long as the task runs. */
export function saveChain({ scratch, chain }: Turn): void {
  writeAtomic(join(scratch, CHAIN_FILE), chain.CODEX_BRIDGE_CHAIN ?? '');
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

/** Codex tells its sandbox in two forms. The exact one can be a turn out of date; the coarse one is current. */
function codexLimit(meta: JsonObject): Limit | undefined {
  const state = meta['codex/sandbox-state-meta'] as SandboxState | undefined;
  const turn = meta[TURN_METADATA];
  const mode = isObject(turn) ? turn.sandbox_mode : undefined;
  const exact =
    state && state.permissionProfile?.type !== 'disabled'
      ? orNothing(() => exactLimit(state))
      : undefined;
  if (mode === 'read-only') return { ...NOTHING, network: !!exact?.network };
  if (exact || mode !== 'workspace-write') return exact;
  return orNothing(() => ({ ...NOTHING, writable: [asWritable(callersFolder(state))] }));
}

function narrower(one: Limit, other: Limit): Limit {
  // What one limit grants may lie in a folder that the other has closed.
  const isOpen = ({ path }: WritablePath): boolean => mayWrite(one, path) && mayWrite(other, path);
  return {
    writable: intersect(one.writable, other.writable).filter(isOpen),
    readOnly: [...one.readOnly, ...other.readOnly],
    network: one.network && other.network,
  };
}

/** What reaches a call from above: a parent task's depth and grant, and the sandbox of a Codex that calls. */
export function inheritedBy(meta: JsonObject, projectRoot: string, store: Store): Inherited {
  const passed = parseChain(setValue(process.env.CODEX_BRIDGE_CHAIN));
  const parentStores = (passed?.parents ?? []).map(({ home }) => new Store(home));
  const found = chainOfThread(meta, [store, ...parentStores]);
  const chain = found ?? passed;
  const ccDepth = Number(process.env.CC_BRIDGE_CHAIN_DEPTH) || 0;
  // cc-bridge's variables only repeat the chain, unless a cc-bridge has added a link since.
  const ccLimit = !chain || ccDepth > chain.depth ? ccBridgeLimit(projectRoot) : undefined;
  // A task's thread opens read-only, and Codex goes on reporting that. Its real sandbox is the task's grant.
  const sandbox = found ? undefined : codexLimit(meta);
  const limits = [chain, ccLimit, sandbox].filter((limit) => limit !== undefined);
  return {
    depth: Math.max(chain?.depth ?? 0, ccDepth),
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
  const chain: Chain = {
    depth: depth + 1,
    writable,
    readOnly,
    network,
    parents: [...parents, task],
  };
  const paths = writable.map(({ path }) => relativePath(cwd, path));
  return {
    CODEX_BRIDGE_CHAIN: JSON.stringify(chain),
    CC_BRIDGE_CHAIN_DEPTH: String(chain.depth),
    CC_BRIDGE_CHAIN_SCOPE: JSON.stringify({
      writable_paths: paths,
      network: network ? 'granted' : 'deny',
    }),
  };
}
