// A project writes its rules for one agent or the other. Whichever agent works there gets them, once.

import { dirname, join } from 'node:path';
import { type Access, unreadablePathsOf } from '../access/access.ts';
import type { RuleFiles } from '../agents/agent.ts';
import { AGENTS } from '../agents/registry.ts';
import type { Settings } from '../base/config.ts';
import { unlessThrows, type Warning, warningIf } from '../base/errors.ts';
import { readText, targetStats } from '../base/files.ts';
import { LIMITS, MIB } from '../base/limits.ts';
import { ancestors, isInside, isInsideAny, realPath, relativePath } from '../base/paths.ts';
import type { AgentName } from '../base/product.ts';
import { listSome, paragraphs } from '../base/text.ts';
import { isRepositoryRoot, repositoryAround } from '../git/repository.ts';

/** For all the quoted files together. */
const BUDGET_BYTES = MIB / 4;
/** Room in a prompt for the bridge's own words around the task. */
const SPARE_CHARS = 20_000;

/** How one agent's file takes in the other's. */
const IMPORT = /(?<!\w)@(?:\.\/)?((?:AGENTS|CLAUDE)\.md)\b/g;

interface RuleFile {
  path: string;
  /** Absent where the file is too long to be read. */
  text?: string;
}

/** A file that is blank or cannot be read holds no rules. One that links out of the project stays out. */
function readRules(path: string, top: string): RuleFile | undefined {
  return unlessThrows(() => {
    const stats = targetStats(path);
    if (!stats?.isFile() || !isInside(top, realPath(path))) return undefined;
    if (stats.size > BUDGET_BYTES) return { path };
    const text = readText(path)?.replaceAll('\r\n', '\n').trim();
    return text ? { path, text } : undefined;
  });
}

function filesIn(folder: string, { names, readsAll }: RuleFiles, top: string): RuleFile[] {
  const found = names.flatMap((name) => readRules(join(folder, name), top) ?? []);
  return readsAll ? found : found.slice(0, 1);
}

/** The agent's own files, and those of the others where it has none, or where its own import them. */
function rulesOf(folder: string, own: RuleFiles, others: RuleFiles[], top: string): RuleFile[] {
  const mine = filesIn(folder, own, top);
  const theirs = others.flatMap((files) => filesIn(folder, files, top));
  if (mine.length === 0) return theirs;
  const isImported = mine.some(({ text }) => text?.match(IMPORT));
  return isImported ? [...mine, ...theirs] : mine;
}

/** From the top of the project down to the working folder, and on to each granted path. */
function foldersOf({ cwd, writable }: Access, top: string): string[] {
  const ends = [cwd, ...writable.map(({ path, isFile }) => (isFile ? dirname(path) : path))];
  const folders = ends.flatMap((end) => ancestors(end).reverse());
  return [...new Set(folders)].filter((folder) => isInside(top, folder));
}

/** The files that the agent will find and read by itself. Outside a repository it looks no further up. */
function loadedByAgent(cwd: string, own: RuleFiles, top: string): RuleFile[] {
  if (!own.isLoadedByAgent) return [];
  const folders = isRepositoryRoot(top) ? ancestors(cwd) : [cwd];
  return folders.flatMap((folder) => filesIn(folder, own, top));
}

function quote(files: RuleFile[], cwd: string, promptChars: number): Rules {
  let room = Math.min(BUDGET_BYTES, LIMITS.promptChars - promptChars - SPARE_CHARS);
  const tooLong: string[] = [];
  const parts = files.map(({ path, text }) => {
    const name = relativePath(cwd, path);
    if (text === undefined || text.length > room) {
      tooLong.push(name);
      return `The project's guide is too long to quote. Read what you need of ${name}.`;
    }
    room -= text.length;
    // Claude Code would attach a file that a prompt names with "@", and so have it twice.
    const quoted = text.replace(IMPORT, '$1');
    return `The project's guide, ${name}:\n<guide>\n${quoted}\n</guide>`;
  });
  const message = `Too long to quote: ${listSome(tooLong)}. The agent was told to read these rules itself.`;
  return {
    text: paragraphs(parts),
    warnings: warningIf(tooLong.length > 0, 'rules_not_quoted', message),
  };
}

interface Rules {
  text: string;
  warnings: Warning[];
}

/**
 * The rules that the agent would not see by itself, for the first turn of a thread. They are read
 * in the user's folder, of which a worktree is a copy. `promptChars` counts the rest of the prompt.
 */
export function projectRules(
  agent: AgentName,
  settings: Settings,
  access: Access,
  projectRoot: string,
  promptChars: number,
): Rules {
  const top = repositoryAround(projectRoot) ?? projectRoot;
  const own = AGENTS[agent].ruleFiles(settings);
  const others = Object.values(AGENTS)
    .filter((other) => other !== AGENTS[agent])
    .map((other) => other.ruleFiles(settings));
  // A link or a copy says nothing new.
  const contentOf = ({ path, text }: RuleFile): string => text ?? realPath(path);
  const known = new Set(loadedByAgent(access.cwd, own, top).map(contentOf));
  const denied = unreadablePathsOf(access);
  const files: RuleFile[] = [];
  for (const file of foldersOf(access, top).flatMap((folder) =>
    rulesOf(folder, own, others, top),
  )) {
    if (!known.has(contentOf(file)) && !isInsideAny(denied, realPath(file.path))) files.push(file);
    known.add(contentOf(file));
  }
  return quote(files, access.cwd, promptChars);
}
