import { basename } from 'node:path';
import { AGENTS } from '../../agents/registry.ts';
import type { Settings } from '../../base/config.ts';
import { denied, type Warning, warningIf } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { AGENT_NAMES } from '../../base/product.ts';
import { listSome } from '../../base/text.ts';
import {
  type Access,
  type DeniedPath,
  outermost,
  writablePathsOf,
} from '../../workspace/access.ts';
import { Denials } from '../../workspace/denials.ts';
import { isDependencyFolder } from '../../workspace/dependencies.ts';
import { hasKnownName } from '../../workspace/scratch/known.ts';

/** What the user denies to either agent is denied to both: else one could read it through the other. */
export function denialsFor(settings: Settings, projectRoot: string, cwd: string): Denials {
  const found = Object.values(AGENTS).map((agent) => agent.denyRules(settings, projectRoot, cwd));
  const rules = found.flatMap((each) => each.rules);
  const faults = found.flatMap((each) => each.faults);
  return new Denials(rules, projectRoot, faults);
}

function isBuildFolder(path: string): boolean {
  return (
    isDependencyFolder(path) || hasKnownName(path) || ['build', 'dist'].includes(basename(path))
  );
}

/** The paths to hide from a task that has `access`. */
export async function planDenials(
  denials: Denials,
  access: Access,
): Promise<{ paths: DeniedPath[]; globs: string[]; warnings: Warning[] }> {
  for (const path of writablePathsOf(access)) {
    const rule = denials.ruleFor(path);
    if (!rule) continue;
    throw denied(
      `${path} cannot be granted, as ${AGENTS[rule.by].product}'s settings deny ${rule.text}.`,
      'Leave it out. The user can make that change by hand, or remove the rule.',
    );
  }
  const { denied: all, unsure } = await denials.find();
  // People deny these to a model's file tools to save its context, and no build or test runs without them.
  const needed = all.filter(
    ({ by, path }) => !AGENTS[by].deniesInSandbox && isFolder(path) && isBuildFolder(path),
  );
  const found = all.filter((each) => !needed.includes(each));
  // A sandbox fails on a hidden path inside another.
  const paths = outermost(found);
  const rules = new Set([...denials.aroundProject, ...unsure].map(({ text }) => text));
  return {
    paths,
    globs: denials.globsOf(AGENT_NAMES.filter((name) => AGENTS[name].deniesInSandbox)),
    warnings: [
      ...denials.faults.map(
        (fault): Warning => ({
          code: 'denial_not_enforced',
          message: `${fault} Whatever it denies can be read.`,
        }),
      ),
      ...warningIf(
        rules.size > 0,
        'denial_not_enforced',
        `These rules of the user's cover the whole project or search beyond it, and do not hold in full: ${listSome([...rules])}.`,
      ),
      ...warningIf(
        needed.length > 0,
        'denial_not_enforced',
        `The user's settings deny ${listSome(needed.map(({ path }) => path))}. Commands need those folders, and can read them.`,
      ),
      ...warningIf(
        !access.isSandboxed && paths.length > 0,
        'denial_not_enforced',
        `With no sandbox, the agent can read ${listSome(paths.map(({ path }) => path))}.`,
      ),
    ],
  };
}
