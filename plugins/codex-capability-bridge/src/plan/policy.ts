import { existsSync } from 'node:fs';
import { basename, isAbsolute, parse, resolve, win32 } from 'node:path';
import {
  intersect,
  mayWrite,
  outermost,
  protectedNameIn,
  protectedPathsOf,
  type WritablePath,
  writablePathsOf,
} from '../access/access.ts';
import { withTargets } from '../access/protected.ts';
import type { Roots } from '../access/roots.ts';
import { AGENTS } from '../agents/registry.ts';
import { configFileIn, needsAllowUnsafe } from '../base/config.ts';
import { type BridgeError, denied, type Warning } from '../base/errors.ts';
import { ASK_USER, advise } from '../base/next.ts';
import { ancestors, isInside, isInsideAny, realPath, relativePath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { isRepositoryRoot, repositoryAround } from '../git/repository.ts';
import type { Caller } from '../kinds/request.ts';
import type { ApprovalNeed } from './approval.ts';
import { type Inherited, inheritedBy } from './inheritance.ts';
import { refuseAmbiguous, refuseGlob, writablePathOf } from './path-names.ts';

/** The most that anyone may write in a project: the local policy, intersected with what the caller has. */
interface Ceiling {
  writable: WritablePath[];
  readOnly: string[];
}

/** The repository that holds a task's folder, and whether the user has allowed all of it. */
interface Surroundings {
  root: string;
  isAllowed: boolean;
}

export async function surroundingsOf(cwd: string, roots: Roots): Promise<Surroundings | undefined> {
  const root = repositoryAround(cwd);
  if (!root) return undefined;
  const isAllowed = await roots.rootOf(root, 'The repository').then(
    () => true,
    () => false,
  );
  return { root, isAllowed };
}

/** Decides what may be written in one folder. Every write, an agent's or the bridge's own, passes here. */
export class Authority {
  readonly inherited: Inherited;
  readonly ceiling: Ceiling;
  private readonly neverWritable: string[];

  constructor(
    private readonly caller: Caller,
    readonly cwd: string,
    readonly projectRoot: string,
    /** The repository around the folder. Absent where no path leads out of the folder. */
    private readonly repository?: Surroundings,
  ) {
    const { settings, store, host } = caller;
    this.inherited = inheritedBy(host.meta, projectRoot, store);
    const { limit } = this.inherited;
    const lists = settings.policy.writableLists.map((paths) =>
      paths.map((path) => writablePathOf(projectRoot, path)),
    );
    const everything = settings.policy.readonly ? [] : [{ path: parse(cwd).root, isFile: false }];
    // A task that is nested in an isolated one works in that one's worktree.
    const isInOwnWorktree =
      this.inherited.parents.length > 0 && isInside(store.worktreesFolder, cwd);
    const bridgeHome = isInOwnWorktree ? [] : [store.home];
    const agentHomes = Object.values(AGENTS).flatMap((agent) => agent.homes(settings));
    const homes = [...bridgeHome, ...agentHomes.map(realPath)];
    const projects = ancestors(cwd).filter(
      (folder) => isInside(projectRoot, folder) || isRepositoryRoot(folder),
    );
    // Codex and Claude Code keep worktrees in their own folders, and a project that lies there is the user's to grant.
    const closed = [
      ...withTargets(projects.flatMap(protectedPathsOf)),
      ...homes.filter(existsSync),
    ];
    this.neverWritable = [
      ...new Set([...closed.filter((path) => !isInside(path, projectRoot)), ...bridgeHome]),
    ];
    this.ceiling = {
      writable: [...lists, ...(limit ? [limit.writable] : [])]
        .reduce(intersect, everything)
        .filter(({ path }) => this.isOpenToCaller(path)),
      readOnly: [...new Set([...this.neverWritable, ...(limit?.readOnly ?? [])])],
    };
  }

  /** Whether a task has nothing between it and the whole folder. */
  get isUnlimited(): boolean {
    return !this.inherited.limit && this.caller.settings.policy.writableLists.length === 0;
  }

  checkDepth(): void {
    const { depth } = this.inherited;
    const { maxDepth } = this.caller.settings.policy;
    if (depth < maxDepth) return;
    throw denied(
      `This call is ${depth} tasks deep, and policy.maxDepth is ${maxDepth}.`,
      'Do the work yourself instead of delegating it.',
    );
  }

  /** The requested paths, as far as the ceiling allows them. */
  grant(requested: string[]): { writable: WritablePath[]; warnings: Warning[] } {
    const wanted = outermost(requested.map((path) => this.resolveRequested(path, 'writablePaths')));
    const writable = intersect(wanted, this.ceiling.writable).filter(({ path }) =>
      this.allows(path),
    );
    if (wanted.length > 0 && writable.length === 0) throw this.beyondCeiling(requested);
    const warnings: Warning[] = [];
    if (!wanted.every(({ path }) => writable.some((granted) => granted.path === path))) {
      const message = `Asked to write ${listSome(requested)}; granted ${this.show(writable)}. ${this.describeCeiling()}`;
      warnings.push({ code: 'grant_narrowed', message });
    }

    const likeFolders = writable.filter(
      ({ path, isFile }) => isFile && !/[.*]/.test(basename(path)) && !existsSync(path),
    );
    if (likeFolders.length > 0) {
      const message = `${this.show(likeFolders)} does not exist, and is granted as one new file. End a new folder with "/".`;
      warnings.push({ code: 'granted_as_file', message });
    }
    return { writable, warnings };
  }

  checkNetwork(): void {
    if (this.inherited.limit?.network === false) {
      throw denied('The caller has no network, so its task gets none.', 'Leave "network" out.');
    }
    if (this.caller.settings.policy.allowNetwork !== false) return;
    throw denied(
      'The policy does not allow "network".',
      'Leave it out. The user has set policy.allowNetwork to false.',
    );
  }

  /** Whether a request for the network could succeed. */
  get mayGetNetwork(): boolean {
    const { settings, host } = this.caller;
    return this.inherited.limit?.network !== false && (settings.policy.allowNetwork ?? !!host.ask);
  }

  approvalOfNetwork(): ApprovalNeed | undefined {
    const { policy, home } = this.caller.settings;
    if (policy.allowNetwork) return undefined;
    return {
      what: 'this task to use the network',
      cwd: this.cwd,
      ifUnanswered: denied(
        'The user must allow "network", and nobody could be asked here.',
        advise`${ASK_USER} add "policy": {"allowNetwork": true} to ${configFileIn(home)}.`,
      ),
    };
  }

  checkFullAccess(): void {
    if (!this.caller.settings.allowUnsafe) throw needsAllowUnsafe('danger-full-access');
    if (!this.isUnlimited) {
      throw denied(
        `Full access would pass a limit. ${this.describeCeiling()}`,
        'Ask for "writablePaths" instead.',
      );
    }
  }

  allows(path: string): boolean {
    return mayWrite(this.ceiling, path) && !this.protectedName(path);
  }

  /** Outside the project the policy has no say, but the caller's own sandbox has. */
  allowsAsScratch(path: string): boolean {
    return isInside(this.projectRoot, path) ? this.allows(path) : this.isOpenToCaller(path);
  }

  isNeverWritable(path: string): boolean {
    return this.protectedName(path) !== undefined;
  }

  /** The folder that holds all of `paths`, where the working folder does not. */
  reachOf(paths: string[]): string | undefined {
    return paths.every((path) => isInside(this.cwd, path)) ? undefined : this.repository?.root;
  }

  /** For what the bridge itself is about to write, by real path. */
  checkOwnWrites(paths: string[]): void {
    const refused = paths.filter(
      (path) => !isInsideAny(writablePathsOf(this.ceiling), path) || !this.isOpenToCaller(path),
    );
    if (refused.length > 0)
      throw this.beyondCeiling(refused.map((path) => relativePath(this.cwd, path)));
  }

  /** Refuses `path`, which the caller called `name`, if it leads out of the folder or is never writable. */
  checkPlace(name: string, path: string): void {
    if (/^~([\\/]|$)/.test(name)) {
      throw denied(
        `"${name}" starts at the home folder, and a task writes only inside ${this.cwd}.`,
        'Give a path relative to that folder. For a folder that is really named "~", start with "./".',
      );
    }
    const isSibling =
      name.startsWith('..') && this.repository && isInside(this.repository.root, path);
    if (isSibling) this.checkRepositoryAllowed(name);
    else if (!isInside(this.cwd, path)) {
      throw denied(
        `"${name}" leads out of the working folder ${this.cwd}, to ${path}.`,
        'Use a path inside that folder, or give another "cwd".',
      );
    }
    const part = this.protectedName(path) ?? this.protectedName(resolve(this.cwd, name));
    if (part) {
      throw denied(
        `"${name}" lies in ${part}, which a task may never write.`,
        'Leave it out. The user can make that change by hand.',
      );
    }
    if (process.platform === 'win32') refuseAmbiguous(name, relativePath(this.cwd, path));
  }

  /** What the user must be asked before `what` is written, if the policy wants that. */
  approvalFor(what: string): ApprovalNeed | undefined {
    return this.caller.settings.policy.requireApproval ? { what, cwd: this.cwd } : undefined;
  }

  show(paths: WritablePath[]): string {
    return listSome(paths.map(({ path }) => relativePath(this.cwd, path))) || 'nothing';
  }

  private isOpenToCaller(path: string): boolean {
    return !this.inherited.limit || mayWrite(this.inherited.limit, path);
  }

  private protectedName(path: string): string | undefined {
    const top = [this.projectRoot, this.repository?.root].find(
      (root) => root && isInside(root, path),
    );
    const named = top ? protectedNameIn(top, path) : undefined;
    return named ?? this.neverWritable.find((closed) => isInside(closed, path));
  }

  resolveRequested(name: string, list: 'writablePaths' | 'scratchPaths'): WritablePath {
    // Only a sibling in the same repository may be named, and only by a leading "..".
    const inner = this.repository ? name.replace(/^(\.\.([\\/]|$))+/, '') : name;
    if (isAbsolute(name) || win32.isAbsolute(name) || inner.split(/[\\/]/).includes('..')) {
      throw denied(
        `"${name}" in ${list} is absolute or holds "..".`,
        `Give it relative to ${this.cwd}, with no "..".`,
      );
    }
    const wanted = writablePathOf(this.cwd, name);
    refuseGlob(name, wanted.path, list);
    this.checkPlace(name, wanted.path);
    return wanted;
  }

  private checkRepositoryAllowed(name: string): void {
    if (!this.repository || this.repository.isAllowed) return;
    const { root } = this.repository;
    throw denied(
      `"${name}" lies outside ${this.projectRoot}, and the rest of its repository is not an allowed root.`,
      advise`${ASK_USER} add ${root} to "allowedRoots" in ${configFileIn(this.caller.settings.home)}, or start the session there.`,
    );
  }

  private describeCeiling(): string {
    if (this.caller.settings.policy.readonly) return 'The policy is read-only.';
    const inFolder = intersect([{ path: this.cwd, isFile: false }], this.ceiling.writable);
    return `${this.inherited.limit ? "The caller's own sandbox and the policy allow" : 'The policy allows'} ${this.show(inFolder)} here.`;
  }

  private beyondCeiling(names: string[]): BridgeError {
    const whose = this.inherited.limit
      ? "the caller's sandbox or the bridge's policy"
      : '"policy" in the bridge\'s config.json';
    return denied(
      `Writing ${listSome(names)} is not allowed. ${this.describeCeiling()}`,
      `Stay inside what is allowed, or ask the user to change ${whose}.`,
    );
  }
}
