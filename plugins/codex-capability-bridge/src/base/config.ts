import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { type Config, configSchema, type PolicyLayer } from './config-schema.ts';
import { BridgeError, denied, invalid, type Warning } from './errors.ts';
import { readUserJson } from './files.ts';
import { AGENT_NAMES, type AgentName } from './product.ts';

export type Env = Record<string, string | undefined>;

/** The flags that the bridge was started with, by their names with dashes. */
export type Flags = Env;

interface Policy {
  /** Each list limits the grant by itself; no list means the whole project. */
  writableLists: string[][];
  readonly: boolean;
  /** Where it is unset, the user is asked for each task. */
  allowNetwork?: boolean;
  requireApproval: boolean;
  maxDepth: number;
}

type Defaulted =
  'agents' | 'tools' | 'codexArgs' | 'allowedRoots' | 'transport' | 'checks' | 'maxBackgroundTasks';

export interface Settings
  extends Omit<Config, 'policy' | Defaulted>,
    Required<Pick<Config, Defaulted>> {
  /** Those that may be named as an attempt or a reviewer. Where `agents` is unset, that is all. */
  allowedAgents: AgentName[];
  home: string;
  codexHome: string;
  /** `projectDir` of config.json. All hosts share it, so it ranks below the folder that a host starts in. */
  sharedProjectDir?: string;
  /** The folder of the agent that makes this call. It stands for the one that the bridge started in. */
  callersFolder?: string;
  policy: Policy;
  /** What every task's result should say about these settings. */
  warnings: Warning[];
}

/** Hosts pass an unset option as "" or as a literal `${…}`. */
export function setValue(value: string | undefined): string | undefined {
  return value?.trim() && !/\$\{[^}]*\}/.test(value) ? value : undefined;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** The absolute path that a setting names, if it is set. */
export function settingPath(value: string | undefined): string | undefined {
  const path = setValue(value);
  return path && resolve(expandHome(path));
}

export function bridgeHome(env: Env): string {
  return resolve(expandHome(setValue(env.CODEX_BRIDGE_HOME) ?? '~/.codex-bridge'));
}

/** Runs `parse`, and names `source` in its error. */
export function parseFrom<T>(source: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof BridgeError)) throw error;
    throw new BridgeError(error.kind, `${source}: ${error.message}`, error.next);
  }
}

export function configFileIn(home: string): string {
  return join(home, 'config.json');
}

export function readConfigFile(home: string): Config {
  const path = configFileIn(home);
  const stored = readUserJson(path) ?? {};
  return parseFrom(path, () => {
    const config = configSchema.parse(stored, '');
    // Each host starts the bridge in another folder, so a relative path would mean something else in each.
    const paths = [config.projectDir, config.auditLog, ...(config.allowedRoots ?? [])];
    const relative = paths.find(
      (entry) => entry && setValue(entry) && !isAbsolute(expandHome(entry)),
    );
    if (relative) throw invalid(`"${relative}" is relative.`, 'Use an absolute path.');
    return config;
  });
}

function intersectPolicies(layers: PolicyLayer[]): Policy {
  const valuesOf = <K extends keyof PolicyLayer>(key: K) =>
    layers.map((layer) => layer[key]).filter((value) => value !== undefined) as NonNullable<
      PolicyLayer[K]
    >[];
  const network = valuesOf('allowNetwork');
  const depths = valuesOf('maxDepth');
  return {
    writableLists: valuesOf('writablePaths'),
    readonly: valuesOf('readonly').includes(true),
    allowNetwork: network.length > 0 ? !network.includes(false) : undefined,
    requireApproval: valuesOf('requireApproval').includes(true),
    maxDepth: depths.length > 0 ? Math.min(...depths) : 3,
  };
}

/** Merges config.json with `layers`, each stronger than the one before. Policies intersect instead. */
export function resolveSettings(
  env: Env,
  layers: Config[],
  warnings: Warning[] = [],
  stored = readConfigFile(bridgeHome(env)),
): Settings {
  const home = bridgeHome(env);
  const { projectDir: sharedProjectDir, ...file } = stored;
  const merged: Config = Object.assign({}, file, ...layers);
  const expanded = (value: string | undefined): string | undefined =>
    setValue(value) && expandHome(value ?? '');
  return {
    agents: ['codex'],
    tools: ['core'],
    codexArgs: [],
    transport: 'auto',
    checks: {},
    maxBackgroundTasks: 16,
    ...merged,
    allowedAgents: merged.agents ?? [...AGENT_NAMES],
    home,
    codexHome: settingPath(env.CODEX_HOME) ?? join(homedir(), '.codex'),
    codexCommand: expanded(merged.codexCommand),
    claudeCommand: expanded(merged.claudeCommand),
    projectDir: settingPath(merged.projectDir),
    sharedProjectDir: settingPath(sharedProjectDir),
    auditLog: settingPath(merged.auditLog),
    allowedRoots: (merged.allowedRoots ?? []).flatMap((root) => settingPath(root) ?? []),
    policy: intersectPolicies([file, ...layers].map((layer) => layer.policy ?? {})),
    warnings,
  };
}

export function needsAllowUnsafe(what: string): BridgeError {
  return denied(
    `"${what}" needs the user's consent.`,
    'Leave it out, or ask the user to set "allowUnsafe" (CODEX_BRIDGE_ALLOW_UNSAFE=1).',
  );
}

export function isGateOn({ reviewGate = 'off' }: Pick<Config, 'reviewGate'>): boolean {
  return reviewGate !== 'off';
}
