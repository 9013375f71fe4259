import { homedir } from 'node:os';
import {
  imageToolObstacle,
  listSkills,
  readConfig,
  readLogin,
  withAppServer,
} from '../agents/codex/questions.ts';
import type { Settings } from '../base/config.ts';
import { type BridgeError, toBridgeError, type Warning } from '../base/errors.ts';
import { realPath } from '../base/paths.ts';
import { missingPrograms, serversFor } from './backends.ts';
import { type Capability, type CodexView, mergeCapabilities } from './capabilities.ts';
import { catalogFingerprint } from './disk/fingerprint.ts';
import type { Problem } from './disk/pass.ts';
import { scanSkills } from './disk/scan.ts';
import { buildIndex, type SearchIndex } from './search/search-index.ts';

/** A login in the keychain, or a plugin of the account, changes nothing on disk. */
const KEEP_MS = 5 * 60_000;
const KEEP_FAILURE_MS = 5000;
const KEPT_FOLDERS = 8;

export class Catalog {
  private built?: SearchIndex<Capability>;

  constructor(
    readonly capabilities: Capability[],
    readonly problems: Problem[],
    readonly lacksImageTool: boolean,
    /** Why Codex could not be asked. */
    readonly codexError?: BridgeError,
  ) {}

  get index(): SearchIndex<Capability> {
    this.built ??= buildIndex(this.capabilities);
    return this.built;
  }

  get warnings(): Warning[] {
    const broken = this.problems.map(
      ({ path, message }): Warning => ({ code: 'broken_skill', message: `${path}: ${message}` }),
    );
    if (!this.codexError) return broken;
    const { message, next } = this.codexError;
    return [
      {
        code: 'codex_unavailable',
        message: `This list comes from the disk alone. ${message}`,
        next,
      },
      ...broken,
    ];
  }
}

const kept = new Map<string, { catalog: Catalog; isCurrent(): boolean }>();

/** The capabilities that Codex has in `cwd`. While nothing on disk has changed, it starts no process. */
export async function discover(
  settings: Settings,
  cwd: string,
  signal: AbortSignal,
): Promise<Catalog> {
  const places = { codexHome: settings.codexHome, userHome: homedir(), cwd };
  const key = JSON.stringify([cwd, settings.codexCommand, settings.codexArgs]);
  const earlier = kept.get(key);
  if (earlier?.isCurrent()) return earlier.catalog;

  let fingerprint: string | undefined;
  let view: (CodexView & { errors: Problem[] }) | undefined;
  let codexError: BridgeError | undefined;
  try {
    view = await withAppServer(settings, cwd, signal, async (codex) => {
      // Not sooner: Codex writes its built-in skills as it starts.
      fingerprint = catalogFingerprint(places);
      const [{ skills, errors }, config, login] = await Promise.all([
        listSkills(codex, cwd),
        readConfig(codex, cwd),
        readLogin(codex, true),
      ]);
      return {
        skills,
        errors,
        servers: serversFor(skills, config.mcp_servers ?? {}, realPath(settings.codexHome)),
        imageObstacle: await imageToolObstacle(codex, login, config.model),
      };
    });
  } catch (error) {
    signal.throwIfAborted();
    codexError = toBridgeError(error);
  }
  fingerprint ??= catalogFingerprint(places);
  const disk = scanSkills(places);
  // Where both found a fault, the scan's message is the one that names the fix.
  const explained = new Map(disk.problems.map((problem) => [problem.path, problem]));
  const problems = view
    ? view.errors.map((error) => explained.get(error.path) ?? error)
    : disk.problems;
  const catalog = new Catalog(
    mergeCapabilities(view, disk.skills),
    problems,
    !!view?.imageObstacle,
    codexError,
  );
  const until = Date.now() + (codexError ? KEEP_FAILURE_MS : KEEP_MS);
  const missingNow = (): string => missingPrograms(view?.servers ?? {}).join('\0');
  const missing = missingNow();
  const isCurrent = (): boolean =>
    Date.now() < until && fingerprint === catalogFingerprint(places) && missing === missingNow();
  kept.delete(key);
  kept.set(key, { catalog, isCurrent });
  for (const oldest of [...kept.keys()].slice(0, -KEPT_FOLDERS)) kept.delete(oldest);
  return catalog;
}
