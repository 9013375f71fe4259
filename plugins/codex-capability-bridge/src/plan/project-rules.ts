// A project writes its rules for one agent or the other. Whichever agent works there gets them, once.

import { dirname, join, posix } from 'node:path';
import { type Access, unreadablePathsOf, writablePathsOf } from '../access/access.ts';
import { ruleAgainst } from '../access/denials/matcher.ts';
import type { DenySettings } from '../access/denials/rules.ts';
import { isFileOfSecrets } from '../access/secret-files.ts';
import type { RuleFiles } from '../agents/agent.ts';
import { AGENTS } from '../agents/registry.ts';
import type { Settings } from '../base/config.ts';
import { type Warning, warningIf } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { ancestors, isInside, isInsideAny, realPath, relativePath } from '../base/paths.ts';
import type { AgentName } from '../base/product.ts';
import { listSome, paragraphs } from '../base/text.ts';
import { isRepositoryRoot, repositoryAround, splitNul } from '../git/repository.ts';
import type { RepositoryLookup } from '../git/repository-lookup.ts';
import type { GivenChange } from '../kinds/request.ts';
import {
  type Allows,
  BUDGET_BYTES,
  type RuleFile,
  readAllRules,
  readRules,
  withImports,
  withoutMentions,
} from './rule-files.ts';

/** Room in a prompt for the bridge's own words around the task. */
const SPARE_CHARS = 20_000;
/** The guides below the granted folders take a part of that room. */
const NESTED_CHARS = 8000;

function filesIn(
  folder: string,
  { names, readsAll, folder: more }: RuleFiles,
  allows: Allows,
): RuleFile[] {
  const found = names.flatMap((name) => readRules(join(folder, name), allows));
  return readsAll
    ? [...found, ...(more ? readAllRules(join(folder, more), allows) : [])]
    : found.slice(0, 1);
}

/** The agent's own files, or those of the others where it has none. */
function rulesOf(folder: string, own: RuleFiles, others: RuleFiles[], allows: Allows): RuleFile[] {
  const mine = filesIn(folder, own, allows);
  const shared = mine.length > 0 ? mine : others.flatMap((files) => filesIn(folder, files, allows));
  return [
    ...shared,
    ...(own.personal ?? []).flatMap((name) => readRules(join(folder, name), allows)),
  ];
}

/** The user's own rules: those for every project, and those in the folders above this one. */
function usersRules(own: RuleFiles, top: string, allows: Allows): RuleFile[] {
  if (!own.global) return [];
  const above = ancestors(dirname(top)).reverse();
  return [
    ...own.global.flatMap((path) => readAllRules(path, allows)),
    ...above.flatMap((folder) => rulesOf(folder, own, [], allows)),
  ];
}

/** From the top of the project down to the working folder, and on to each granted path. */
function foldersOf({ cwd, writable }: Access, top: string): string[] {
  const ends = [cwd, ...writable.map(({ path, isFile }) => (isFile ? dirname(path) : path))];
  const folders = ends.flatMap((end) => ancestors(end).reverse());
  return [...new Set(folders)].filter((folder) => isInside(top, folder));
}

/** Those in which the task may come to work, and that have a tracked file of one of these names. */
async function foldersBelow(
  { cwd, writable }: Access,
  git: RepositoryLookup,
  names: string[],
): Promise<string[]> {
  const repository = await git.open().catch(() => undefined);
  if (!repository) return [];
  const patterns = names.map((name) => `*/${name}`);
  const { stdout } = await repository.attempt(['ls-files', '-z', '--', ...patterns]);
  const folders = splitNul(stdout).map((path) => dirname(join(repository.root, path)));
  const reach = writable.length > 0 ? writablePathsOf({ writable }) : [cwd];
  return [...new Set(folders)].filter((folder) => isInsideAny(reach, folder));
}

/** The files as they were before `change`. */
function asBefore(files: RuleFile[], change?: GivenChange): RuleFile[] {
  if (!change) return files;
  const { root, patch, blobs } = change;
  const states = new Map(patch.map(({ path, before }) => [join(root, path), before]));
  return files.flatMap((file) => {
    const path = [file.path, realPath(file.path)].find((each) => states.has(each));
    if (!path) return file;
    const before = states.get(path) ?? null;
    if (before?.kind !== 'file' || !before.hash || !blobs.canRestore(before)) return [];
    return readRules(blobs.intactPath(before.hash), () => true).map(({ text }) => ({
      ...file,
      text,
    }));
  });
}

/** A task seldom needs them all, so only the first few are quoted. */
function quoteNested(files: RuleFile[], cwd: string): string {
  let room = NESTED_CHARS;
  const unquoted: string[] = [];
  const parts = files.flatMap(({ path, text }) => {
    const name = relativePath(cwd, path);
    if (text === undefined || text.length > room) {
      unquoted.push(name);
      return [];
    }
    room -= text.length + name.length;
    return `The guide for one part of the project, ${name}:\n<guide>\n${withoutMentions(text, path)}\n</guide>`;
  });
  const rest = `Before you work in the folder of one of these guides, read it: ${listSome(unquoted, 50)}.`;
  return paragraphs([...parts, unquoted.length > 0 && rest]);
}

/** The files that the agent will find and read by itself. Outside a repository it looks no further up. */
function loadedByAgent(cwd: string, own: RuleFiles, top: string): RuleFile[] {
  if (!own.isLoadedByAgent) return [];
  const folders = isRepositoryRoot(top) ? ancestors(cwd) : [cwd];
  return folders.flatMap((folder) => filesIn(folder, own, (path) => isInside(top, path)));
}

function quote(files: RuleFile[], cwd: string, top: string, promptChars: number): Rules {
  let room = Math.min(BUDGET_BYTES, LIMITS.promptChars - promptChars - SPARE_CHARS);
  const tooLong: string[] = [];
  const parts = files.map(({ path, text }) => {
    const isInProject = isInside(top, path);
    const name = isInProject ? relativePath(cwd, path) : path;
    const whose = isInProject ? "The project's" : "The user's";
    if (text === undefined || text.length > room) {
      tooLong.push(name);
      return `${whose} guide is too long to quote. Read what you need of ${name}.`;
    }
    room -= text.length;
    const scope = /^---\n(.*\n)*?paths:/.test(text) ? ', for the paths that it lists' : '';
    return `${whose} guide, ${name}${scope}:\n<guide>\n${withoutMentions(text, path)}\n</guide>`;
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

interface Asked {
  agent: AgentName;
  settings: Settings;
  access: Access;
  projectRoot: string;
  git: RepositoryLookup;
  denials: DenySettings;
  /** Of the rest of the prompt. */
  promptChars: number;
  /** The work that it is to review. Its author must not write the reviewer's rules. */
  change?: GivenChange;
}

/** The rules that the agent would not see by itself, for the first turn of a thread. They are read in the user's folder. */
export async function projectRules(asked: Asked): Promise<Rules & { loadsNoRules: boolean }> {
  const { agent, settings, access, projectRoot, git, denials, promptChars, change } = asked;
  const top = repositoryAround(projectRoot) ?? projectRoot;
  const own = AGENTS[agent].ruleFiles(settings);
  const others = Object.values(AGENTS)
    .filter((other) => other !== AGENTS[agent])
    .map((other) => other.ruleFiles(settings));
  const loadsNoRules = !!change?.patch.some(({ path }) => own.names.includes(posix.basename(path)));
  // A link or a copy says nothing new.
  const contentOf = ({ path, text }: RuleFile): string => text ?? realPath(path);
  const known = new Set(loadsNoRules ? [] : loadedByAgent(access.cwd, own, top).map(contentOf));
  const isNew = (file: RuleFile): boolean => {
    const wasKnown = known.has(contentOf(file));
    known.add(contentOf(file));
    return !wasKnown;
  };
  const denied = unreadablePathsOf(access);
  const isExcluded = own.exclusions?.(projectRoot);
  const isOpen: Allows = (path) =>
    !isInsideAny(denied, path) &&
    !isFileOfSecrets(path) &&
    !ruleAgainst('read', path, denials.rules) &&
    !isExcluded?.(path);
  // A repository cannot have the user's other files sent, by an import or by a link.
  const isOpenInProject: Allows = (path) => isInside(top, path) && isOpen(path);
  const filesOf = (folders: string[]): RuleFile[] => {
    const found = folders.flatMap((folder) => rulesOf(folder, own, others, isOpenInProject));
    const imported = withImports(asBefore(found, change), isOpenInProject);
    return asBefore(imported, change).filter(isNew);
  };
  const ofUser = withImports(usersRules(own, top, isOpen), isOpen).filter(isNew);
  const { text, warnings } = quote(
    [...ofUser, ...filesOf(foldersOf(access, top))],
    access.cwd,
    top,
    promptChars,
  );
  const names = [own, ...others].flatMap((files) => files.names);
  const below = filesOf(await foldersBelow(access, git, names));
  return { text: paragraphs([text, quoteNested(below, access.cwd)]), warnings, loadsNoRules };
}
