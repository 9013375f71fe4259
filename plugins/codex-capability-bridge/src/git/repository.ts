import { copyFileSync, existsSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Env, setValue } from '../base/config.ts';
import { BridgeError, invalid } from '../base/errors.ts';
import { findCommand } from '../base/executables.ts';
import { targetStats } from '../base/files.ts';
import { ancestors, isInside, realPath } from '../base/paths.ts';
import { describeExit, type RunResult, run, withArgs } from '../base/process.ts';
import { distrustIn, INSTALL_GIT, OLDEST_GIT, tooOld } from './faults.ts';

const GIT_TIMEOUT_MS = 120_000;

/** Switches off each way in which a repository's config could make our commands start a program or write the index. */
const INERT = [
  'core.fsmonitor=false',
  `core.hooksPath=${devNull}`,
  'core.quotePath=false',
  'core.safecrlf=false',
  'diff.autoRefreshIndex=false',
  'log.showSignature=false',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

/** Else Git for Windows stops at 260 characters, which a worktree's paths soon pass. */
const LONG_PATHS = ['-c', 'core.longpaths=true'];

interface GitOptions {
  input?: string;
  env?: Env;
  maxBytes?: number;
  onOutput?: (chunk: Buffer) => void;
}

function gitEnv(extra?: Env): Env {
  // GIT_DIR, GIT_INDEX_FILE and their kin would point git at another repository.
  const kept = Object.entries(process.env).filter(
    ([name]) =>
      !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)$|EXEC_PATH$)/.test(name),
  );
  // No protocol is allowed, so a partial clone cannot fetch.
  return {
    ...Object.fromEntries(kept),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_ALLOW_PROTOCOL: 'none',
    LC_ALL: 'C',
    ...extra,
  };
}

export function runGit(
  cwd: string,
  args: string[],
  { env, ...options }: GitOptions = {},
): Promise<RunResult> {
  const chosen = setValue(process.env.CC_BRIDGE_GIT_PATH);
  const git = chosen ? { file: chosen, args: [] } : findCommand('git', process.env);
  if (!git) throw invalid('git is not on PATH.', INSTALL_GIT);
  return run(withArgs(git, ...INERT, ...LONG_PATHS, ...args), {
    cwd,
    env: gitEnv(env),
    timeoutMs: GIT_TIMEOUT_MS,
    ...options,
  });
}

export function splitNul(output: Buffer | string): string[] {
  return output.toString().split('\0').slice(0, -1);
}

export function literal(path: string): string {
  return `:(literal)${path}`;
}

/** The last arguments of a command that is to look only at `path`, from the repository's root. */
export function onlyBelow(path: string): string[] {
  return path === '.' ? [] : ['--', literal(path)];
}

/** Not fooled by the empty `.git` that a sandbox leaves in a writable folder such as /tmp. */
export function isRepositoryRoot(folder: string): boolean {
  return existsSync(join(folder, '.git', 'HEAD')) || !!targetStats(join(folder, '.git'))?.isFile();
}

/** The top of the nearest repository that holds `path`, found without git. */
export function repositoryAround(path: string): string | undefined {
  return ancestors(path).find(isRepositoryRoot);
}

export async function gitVersion(cwd: string): Promise<string> {
  const result = await runGit(cwd, ['--version']);
  if (result.code === 0) return result.stdout.toString().trim();
  throw invalid(`git ${describeExit(result)}: ${result.stderr.trim()}`, INSTALL_GIT);
}

export class Repository {
  private constructor(
    readonly root: string,
    readonly indexFile: string,
    private readonly config: Map<string, string>,
  ) {}

  /** The repository whose working tree holds `folder`, if there is one that git will open. */
  static async open(folder: string): Promise<Repository | undefined> {
    const found = await Repository.find(folder);
    return found instanceof Repository ? found : undefined;
  }

  /** As `open`, but with the reason where there is a repository that this git cannot serve. */
  static async find(folder: string): Promise<Repository | BridgeError | undefined> {
    if (!ancestors(folder).some(isRepositoryRoot)) return undefined;
    const [places, config] = await Promise.all([
      runGit(folder, ['rev-parse', '--show-toplevel', '--git-path', 'index']),
      runGit(folder, [
        'config',
        '-z',
        '--get-regexp',
        '^(filter\\.|core\\.(autocrlf|ignorecase|sparsecheckout)$)',
      ]),
    ]);
    const [top, index] = places.stdout.toString().split('\n');
    if (places.code !== 0) return distrustIn(places.stderr);
    if (!top || !index || !isInside(realPath(top), folder)) return undefined;
    const entries = splitNul(config.stdout).map((entry): [string, string] => {
      const [key = '', value = 'true'] = entry.split('\n');
      return [key, value];
    });
    // Filters are emptied with --config-env, which an older git lacks.
    const hasFilters = entries.some(([key]) => key.startsWith('filter.'));
    const fault = hasFilters ? tooOld(await gitVersion(folder)) : undefined;
    return fault ?? new Repository(realPath(top), resolve(folder, index), new Map(entries));
  }

  get convertsLineEnds(): boolean {
    return !/^(false|no|off|0|)$/i.test(this.config.get('core.autocrlf') ?? '');
  }

  get ignoresCase(): boolean {
    return this.isOn('core.ignorecase');
  }

  get isSparse(): boolean {
    return this.isOn('core.sparsecheckout');
  }

  /** The names of the filters that its config defines. */
  get filters(): string[] {
    const names = [...this.config.keys()].flatMap(
      (key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? [],
    );
    return [...new Set(names)];
  }

  private isOn(key: string): boolean {
    return /^(true|yes|on|1)$/i.test(this.config.get(key) ?? '');
  }

  /** Runs git at the root, with every configured filter emptied. */
  attempt(args: string[], options: GitOptions = {}): Promise<RunResult> {
    const filters = [...this.config.keys()].filter((key) => key.startsWith('filter.'));
    // Unlike -c, --config-env also takes a filter whose name holds "=".
    const emptied = filters.map((key) => `--config-env=${key}=CODEX_BRIDGE_EMPTY`);
    return runGit(this.root, [...emptied, ...args], {
      ...options,
      env: { ...options.env, CODEX_BRIDGE_EMPTY: '' },
    });
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.code === 0 || result.stoppedBy === 'size') return result.stdout;
    const next = `Check that "git status" works in ${this.root}, with git ${OLDEST_GIT} or later.`;
    if (result.stoppedBy) {
      throw new BridgeError(
        'timeout',
        `git ${args[0]} ran for over ${GIT_TIMEOUT_MS / 1000} s.`,
        next,
      );
    }
    throw new BridgeError(
      'crashed',
      `git ${args[0]} ${describeExit(result)}: ${result.stderr.trim()}`,
      next,
    );
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trim();
  }

  /** The lines that git prints. There are none where it fails. */
  async lines(...args: string[]): Promise<string[]> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.toString().split('\n').filter(Boolean) : [];
  }

  /** The id of the tree that holds nothing. */
  emptyTree(): Promise<string> {
    return this.text(['hash-object', '-t', 'tree', '--stdin']);
  }

  /** Lets a build in `copy`, a copy of the working tree, ask git for its version.  */
  linkFrom(copy: string): void {
    writeFileSync(join(copy, '.git'), `gitdir: ${dirname(this.indexFile)}\n`);
  }

  /** The folders of all its worktrees, the main one included. */
  async worktrees(): Promise<string[]> {
    const listing = await this.text(['worktree', 'list', '--porcelain']);
    return Array.from(listing.matchAll(/^worktree (.+)$/gm), ([, folder = '']) => realPath(folder));
  }

  /** The commit that `name` means, or undefined. */
  async commit(name: string): Promise<string | undefined> {
    const { code, stdout } = await this.attempt([
      'rev-parse',
      '--verify',
      '--quiet',
      '--end-of-options',
      `${name}^{commit}`,
    ]);
    const id = stdout.toString().trim();
    return code === 0 && /^[0-9a-f]+$/.test(id) ? id : undefined;
  }

  /** The stored bytes of each object that exists. */
  async objects(ids: string[]): Promise<Map<string, Buffer>> {
    const found = new Map<string, Buffer>();
    if (ids.length === 0) return found;
    const { stdout } = await this.attempt(['cat-file', '--batch'], {
      input: `${ids.join('\n')}\n`,
    });
    for (let at = 0, end = stdout.indexOf('\n'); end !== -1; end = stdout.indexOf('\n', at)) {
      const [id = '', , size] = stdout.toString('latin1', at, end).split(' ');
      at = end + 1;
      if (size === undefined || at + Number(size) > stdout.length) continue;
      found.set(id, stdout.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return found;
  }
}

/** Git rereads a file that is no older than its index, so the copy must not be younger than the original. */
export function copyIndex(original: string, copy: string): void {
  const { atime, mtimeMs } = statSync(original);
  copyFileSync(original, copy);
  utimesSync(copy, atime, Math.floor(mtimeMs) / 1000);
}
