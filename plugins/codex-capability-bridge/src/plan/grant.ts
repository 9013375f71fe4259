import { type Access, outermost, type WritablePath, writablePathsOf } from '../access/access.ts';
import { pathsOfInstall } from '../access/package-managers.ts';
import { foldersOfProject, protectedPathsBelow } from '../access/protected.ts';
import { AGENTS } from '../agents/registry.ts';
import type { Settings } from '../base/config.ts';
import { hasKind, type Warning, warningIf } from '../base/errors.ts';
import { realPath, relativePath } from '../base/paths.ts';
import type { TaskRequest } from '../kinds/request.ts';
import type { ThreadDefaults } from '../tasks/record.ts';
import type { Authority } from './policy.ts';

interface Grant {
  access: Access;
  /** As a follow-up would ask for it again: without what the network has added. */
  asRequested: string[];
  warnings: Warning[];
}

function grantedPaths(
  request: TaskRequest,
  defaults: ThreadDefaults | undefined,
  authority: Authority,
): ReturnType<Authority['grant']> {
  const usual = request.capability ? ['.'] : [];
  try {
    return authority.grant(request.writablePaths ?? defaults?.writablePaths ?? usual);
  } catch (error) {
    if (!request.readsIfDenied || !hasKind(error, 'policy_denied')) throw error;
    const message = `The task ran read-only. ${error.message}`;
    return { writable: [], warnings: [{ code: 'ran_read_only', message }] };
  }
}

/** What the agent may touch in the user's folder: requested ∩ inherited ∩ local policy. */
export function grantFor(
  request: TaskRequest,
  defaults: ThreadDefaults | undefined,
  authority: Authority,
  settings: Settings,
): Grant {
  const { cwd, projectRoot, ceiling } = authority;
  const { fullAccess = false, tuning = {} } = request;
  const agent = AGENTS[request.agent];
  const { writable: asked, warnings } = grantedPaths(request, defaults, authority);
  const network = request.network ?? defaults?.network ?? false;
  const forInstall = network ? pathsOfInstall(asked, cwd) : [];
  const isOwn = ({ path }: WritablePath): boolean =>
    realPath(path) === path && authority.allows(path);
  const writable = outermost([...asked, ...forInstall.filter(isOwn)]);
  if (fullAccess) authority.checkFullAccess();
  else if (network) authority.checkNetwork();

  const isSandboxed = !fullAccess && agent.hasSandbox(settings);
  const why = fullAccess
    ? 'full access was asked for'
    : '"unsandboxed" is set, so the grant is only checked afterwards';
  const closed = [
    ...ceiling.readOnly,
    ...(agent.readOnlyPaths?.(settings, projectRoot, cwd) ?? []),
    ...foldersOfProject(projectRoot),
    ...protectedPathsBelow(writable),
  ];
  const readOnly = [...new Set(closed)].filter(
    (path) => !writablePathsOf({ writable }).includes(path),
  );
  const access = {
    cwd,
    writable,
    readOnly,
    network: network || fullAccess,
    isSandboxed,
    reach: authority.reachOf(writablePathsOf({ writable })),
  };
  agent.vet(access, tuning, settings);
  return {
    access,
    asRequested: asked.map(({ path, isFile }) => relativePath(cwd, path) + (isFile ? '' : '/')),
    warnings: [
      ...warnings,
      ...warningIf(!isSandboxed, 'unsandboxed', `${agent.label} runs with no sandbox: ${why}.`),
    ],
  };
}
