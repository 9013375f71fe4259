import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { configFileIn, type Settings, setValue } from '../base/config.ts';
import { type BridgeError, denied, invalid } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { ancestors, isInside, isInsideAny, realPath, relativePath } from '../base/paths.ts';
import { PLUGIN_DIR } from '../base/product.ts';
import { isRepositoryRoot, Repository } from '../git/repository.ts';
import { protectedNameIn } from './access.ts';

/** The default folder, where anything names one. */
export function projectFolder(settings: Settings): string | undefined {
  const cwd = realPath(settings.callersFolder ?? process.cwd());
  const isMeaningless =
    cwd === dirname(cwd) || cwd === realPath(homedir()) || isInside(realPath(PLUGIN_DIR), cwd);
  const named = settings.projectDir ?? setValue(process.env.CLAUDE_PROJECT_DIR);
  const folder = named ?? (isMeaningless ? settings.sharedProjectDir : cwd);
  return folder && realPath(resolve(folder));
}

/** The folders that a call may reach. */
export class Roots {
  private readonly project?: string;
  private linked?: Promise<string[]>;

  constructor(
    private readonly settings: Settings,
    private readonly hostRoots: () => Promise<string[]>,
  ) {
    this.project = projectFolder(settings);
  }

  /** The folder to work in, and the project root to which the policy's paths are relative. */
  async workingFolder(requested?: string): Promise<{ cwd: string; projectRoot: string }> {
    const base = this.project ?? (await this.otherRoots())[0];
    if (!base) {
      throw invalid(
        'The bridge has no project folder.',
        `Start it in the project or with --project-dir, or set "projectDir" in ${configFileIn(this.settings.home)}.`,
      );
    }
    const cwd = realPath(resolve(base, requested ?? '.'));
    const projectRoot = await this.rootOf(cwd, 'The folder');
    if (isFolder(cwd)) return { cwd, projectRoot };
    throw invalid(`${cwd} is not an existing folder.`, 'Create it, or give another folder.');
  }

  /** The real path of `path`, which must lie inside the roots. */
  async resolveInside(cwd: string, path: string, what: string): Promise<string> {
    const real = realPath(resolve(cwd, path));
    await this.rootOf(real, what);
    return real;
  }

  async rootOf(path: string, what: string): Promise<string> {
    const root = await this.find(path);
    if (root) return root;
    const known = [this.project, ...(await this.linkedWorktrees()), ...(await this.otherRoots())];
    const all = known.filter((folder) => folder !== undefined);
    throw denied(
      `${what} ${path} is outside the allowed roots: ${[...new Set(all)].join(', ') || 'there are none'}.${this.describeGone()}`,
      `Use a path inside them. The user can add a root with CODEX_BRIDGE_ALLOWED_ROOTS, or "allowedRoots" in ${configFileIn(this.settings.home)}.`,
    );
  }

  /** Other bridges take their list of roots as a limit, where ours adds to the project. */
  async requireListed(folder: string, whereListed: string): Promise<void> {
    const listed = this.settings.allowedRoots;
    const refuse = (message: string): BridgeError =>
      denied(message, `The user can list the project's folder in ${whereListed}.`);
    if (listed.length === 0) throw refuse('There is no allowed root, so every call is refused.');
    const { cwd } = await this.workingFolder(folder);
    const present = listed.filter(isFolder);
    if (isInsideAny(present.map(realPath), cwd)) return;
    throw refuse(
      `The folder ${cwd} is outside the allowed roots: ${present.join(', ') || 'none is left'}.${this.describeGone()}`,
    );
  }

  private describeGone(): string {
    const gone = this.settings.allowedRoots.filter((root) => !isFolder(root));
    return gone.length > 0 ? ` These roots no longer exist: ${gone.join(', ')}.` : '';
  }

  /** Whether `path` belongs to this project. With no project, any root counts. */
  async isInProject(path: string): Promise<boolean> {
    if (!this.project) return (await this.find(path)) !== undefined;
    // A task of a folder above the project works on the project too.
    if (isInside(path, this.project) && (await this.find(path))) return true;
    return isInside(this.project, path) || isInsideAny(await this.linkedWorktrees(), path);
  }

  private async find(path: string): Promise<string | undefined> {
    const project = this.project && isInside(this.project, path) ? this.project : undefined;
    // Claude Code keeps linked worktrees under .claude/, and each is a project of its own.
    if (project && !protectedNameIn(project, path)) return project;
    const linked = (await this.linkedWorktrees()).filter((root) => isInside(root, path));
    const own = linked.sort((one, other) => other.length - one.length)[0] ?? project;
    if (own) return own;
    const root = (await this.otherRoots()).find((other) => isInside(other, path));
    // A root may hold many projects, each a repository.
    return (
      root &&
      (ancestors(path).findLast((folder) => isInside(root, folder) && isRepositoryRoot(folder)) ??
        root)
    );
  }

  private async otherRoots(): Promise<string[]> {
    return [...this.settings.allowedRoots, ...(await this.hostRoots())]
      .filter(isFolder)
      .map(realPath);
  }

  private linkedWorktrees(): Promise<string[]> {
    const list = async (project: string): Promise<string[]> => {
      const repository = await Repository.open(project);
      if (!repository) return [];
      const inside = relativePath(repository.root, project);
      const worktrees = await repository.worktrees();
      const folders = worktrees.map((folder) => realPath(join(folder, inside)));
      return folders.filter(
        (folder) => isFolder(folder) && !isInside(realPath(this.settings.home), folder),
      );
    };
    this.linked ??= this.project ? list(this.project).catch(() => []) : Promise.resolve([]);
    return this.linked;
  }
}
