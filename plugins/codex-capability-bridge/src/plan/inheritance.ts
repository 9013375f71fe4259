import { resolve } from 'node:path';
import {
  type Access,
  asWritable,
  intersect,
  type Limit,
  limitOrNothing,
  mayWrite,
  NO_ACCESS,
  type WritablePath,
} from '../access/access.ts';
import type { Terms } from '../agents/agent.ts';
import { callersIn } from '../agents/registry.ts';
import { type Env, setValue } from '../base/config.ts';
import { readText, writeWhole } from '../base/files.ts';
import { relativePath } from '../base/paths.ts';
import { flag, type Infer, type JsonObject, list, number, object, word } from '../base/schema.ts';
import { Store } from '../tasks/store.ts';
import { latestTaskOf } from '../tasks/threads.ts';

const chainSchema = object({
  depth: number({ min: 0, whole: true }),
  writable: list(object({ path: word(), isFile: flag() })),
  readOnly: list(word()),
  network: flag(),
  /** The tasks above this one, nearest last. */
  parents: list(object({ home: word(), taskId: word() })),
});

type Chain = Infer<typeof chainSchema>;

type Parent = Chain['parents'][number];

export interface Inherited extends Pick<Chain, 'depth' | 'parents'> {
  /** What the caller itself may do. Absent where nothing is known to confine it. */
  limit?: Limit;
}

function parseChain(text: string | undefined): Chain | undefined {
  try {
    return text ? chainSchema.parse(JSON.parse(text), '') : undefined;
  } catch {
    return { ...NO_ACCESS, depth: 1, parents: [] };
  }
}

/** The chain of the running task whose agent makes this call. No variable reaches a plugin's server. */
function chainOfThread(threadIds: string[], stores: Store[]): Chain | undefined {
  const files = stores.flatMap((store) => {
    const taskIds = threadIds.flatMap((threadId) => latestTaskOf(store, threadId) ?? []);
    return taskIds.map((taskId) => store.taskFile(taskId, 'chain'));
  });
  return parseChain(files.map((file) => readText(file)).find(Boolean));
}

/** Leaves the chain where `chainOfThread` finds it, for as long as the task runs. */
export function saveChain(store: Store, { taskId, chain }: Terms): void {
  writeWhole(store.taskFile(taskId, 'chain'), chain.CODEX_BRIDGE_CHAIN ?? '');
}

function ccBridgeLimit(projectRoot: string): Limit | undefined {
  const text = setValue(process.env.CC_BRIDGE_CHAIN_SCOPE);
  if (!text) return undefined;
  return limitOrNothing(() => {
    const { writable_paths: paths, network } = JSON.parse(text);
    const writable = list(word())
      .parse(paths, '')
      .map((path) => asWritable(resolve(projectRoot, path)));
    return { writable, readOnly: [], network: [true, 'granted', 'request'].includes(network) };
  });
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

/** The chain that the variables pass on, the one that the caller's thread leads to, and cc-bridge's depth. */
function chainsAbove(
  meta: JsonObject,
  store: Store,
): { passed?: Chain; found?: Chain; ccDepth: number } {
  const passed = parseChain(setValue(process.env.CODEX_BRIDGE_CHAIN));
  const parentStores = (passed?.parents ?? []).map(({ home }) => new Store(home));
  const threadIds = callersIn(meta).flatMap((caller) => caller.threadIds);
  const found = chainOfThread(threadIds, [store, ...parentStores]);
  return { passed, found, ccDepth: Number(process.env.CC_BRIDGE_CHAIN_DEPTH) || 0 };
}

/** Whether the call comes from inside a task. */
export function isDelegated(store: Store, meta: JsonObject = {}): boolean {
  const { passed, found, ccDepth } = chainsAbove(meta, store);
  return !!(found ?? passed) || ccDepth > 0;
}

/** What reaches a call from above: a parent task's depth and grant, and the sandbox of an agent that calls. */
export function inheritedBy(meta: JsonObject, projectRoot: string, store: Store): Inherited {
  const { passed, found, ccDepth } = chainsAbove(meta, store);
  const chain = found ?? passed;
  // cc-bridge's variables only repeat the chain, unless a cc-bridge has added a link since.
  const ccLimit = !chain || ccDepth > chain.depth ? ccBridgeLimit(projectRoot) : undefined;
  // A task's thread opens read-only, and Codex goes on reporting that. Its real sandbox is the task's grant.
  const sandboxes = found ? [] : callersIn(meta).map(({ limit }) => limit);
  const limits = [chain, ccLimit, ...sandboxes].filter((limit) => limit !== undefined);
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
