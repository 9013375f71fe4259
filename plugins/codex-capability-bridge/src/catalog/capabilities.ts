import { IMAGE_SKILL } from '../agents/agent.ts';
import type { Dependency, ListedSkill } from '../agents/codex/protocol.ts';
import type { Obstacle } from '../agents/codex/questions.ts';
import { missingBackend, type Servers } from './backends.ts';
import type { DiskSkill } from './disk/scan.ts';
import type { SkillSource } from './disk/skill-files.ts';

const SOURCES: SkillSource[] = ['system', 'user', 'repo', 'admin', 'plugin'];

export interface Capability {
  id: string;
  name: string;
  description: string;
  shortDescription?: string;
  source: SkillSource;
  path: string;
  plugin?: string;
  enabled: boolean;
  executable: boolean;
  /** Why it is not executable, and what to do. */
  reason?: string;
  mode: 'host-tool' | 'skill';
  tools: string[];
}

export interface CodexView {
  skills: ListedSkill[];
  servers: Servers;
  imageObstacle?: Obstacle;
}

type Candidate = Omit<Capability, 'id' | 'executable' | 'mode' | 'tools'> & {
  dependencies: Dependency[];
};

const skillIsOff = (path: string): string =>
  `Skill disabled: remove its [[skills.config]] entry (${path}) from Codex's config.toml.`;

function fromDisk({ pluginState, ...skill }: DiskSkill, fallbackReason: string): Candidate {
  const reasons = {
    disabled: `Plugin disabled: set enabled = true under [plugins."${skill.plugin}"] in Codex's config.toml.`,
    'not-installed': `Plugin not installed, only cached: run "codex plugin add ${skill.plugin}".`,
    enabled: skill.enabled ? fallbackReason : skillIsOff(skill.path),
  };
  const state = pluginState ?? 'enabled';
  return {
    ...skill,
    enabled: skill.enabled && state === 'enabled',
    reason: reasons[state],
    dependencies: [],
  };
}

function obstacleTo(
  { name, path, enabled, dependencies }: ListedSkill,
  view: CodexView,
): string | undefined {
  if (!enabled) return skillIsOff(path);
  const backend = missingBackend(dependencies?.tools ?? [], view.servers);
  if (backend) return `Backend missing: ${backend}`;
  const image = name === IMAGE_SKILL ? view.imageObstacle : undefined;
  return image && `Image tool unavailable: ${image.reason}. ${image.fix}`;
}

function fromCodex(view: CodexView): Candidate[] {
  return view.skills.map((skill) => {
    const { name, description, path, enabled } = skill;
    const dependencies = skill.dependencies?.tools ?? [];
    const reason = obstacleTo(skill, view);
    const shortDescription =
      skill.shortDescription ?? skill.interface?.shortDescription ?? undefined;
    const origin = {
      source: skill.pluginId ? 'plugin' : skill.scope,
      plugin: skill.pluginId ?? undefined,
    } as const;
    return { name, description, shortDescription, path, enabled, reason, dependencies, ...origin };
  });
}

/** Codex's list is the authority. The disk adds what Codex leaves out of it, and serves alone without `view`. */
export function mergeCapabilities(view: CodexView | undefined, onDisk: DiskSkill[]): Capability[] {
  const listed = view ? fromCodex(view) : [];
  const known = new Set(listed.flatMap(({ path, plugin, name }) => [path, `${plugin} ${name}`]));
  const unlisted = onDisk.filter(
    ({ path, plugin, name }) =>
      !known.has(path) && (!view || (plugin && !known.has(`${plugin} ${name}`))),
  );
  const fallbackReason = view
    ? 'Plugin disabled: Codex does not load it. Look at "codex plugin list", and at the feature "plugins".'
    : "Codex cannot start: the bridge's doctor says why.";
  const candidates = [...listed, ...unlisted.map((skill) => fromDisk(skill, fallbackReason))];
  const order = ({ source, enabled }: Candidate): number =>
    SOURCES.indexOf(source) * 2 + Number(!enabled);
  const taken = new Set<string>();
  return candidates
    .sort((one, other) => order(one) - order(other) || (one.path < other.path ? -1 : 1))
    .map(({ dependencies, ...candidate }) => {
      const { name, source, reason } = candidate;
      let id = name;
      for (let count = 1; taken.has(id); count++)
        id = `${name}@${source}${count > 1 ? `-${count}` : ''}`;
      taken.add(id);
      const isHostTool = name === IMAGE_SKILL;
      const tools = [
        ...(isHostTool ? ['image_gen'] : []),
        ...dependencies.map(({ type, value }) => `${type}:${value}`),
      ];
      return {
        id,
        ...candidate,
        executable: !reason,
        mode: isHostTool ? 'host-tool' : 'skill',
        tools,
      };
    });
}
