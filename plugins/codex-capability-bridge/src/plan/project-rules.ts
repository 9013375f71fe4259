// A project writes its rules for one agent or the other. Whichever agent works there gets them, once.

import { dirname, join } from 'node:path';
import { type Access, unreadablePathsOf } from '../access/access.ts';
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
import { isRepositoryRoot, repositoryAround } from '../git/repository.ts';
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
  denials: DenySettings,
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
  const isOpen: Allows = (path) =>
    !isInsideAny(denied, path) &&
    !isFileOfSecrets(path) &&
    !ruleAgainst('read', path, denials.rules);
  // A repository cannot have the user's other files sent, by an import or by a link.
  const isOpenInProject: Allows = (path) => isInside(top, path) && isOpen(path);
  const ofProject = foldersOf(access, top).flatMap((folder) =>
    rulesOf(folder, own, others, isOpenInProject),
  );
  const files: RuleFile[] = [];
  for (const file of [
    ...withImports(usersRules(own, top, isOpen), isOpen),
    ...withImports(ofProject, isOpenInProject),
  ]) {
    if (!known.has(contentOf(file))) files.push(file);
    known.add(contentOf(file));
  }
  return quote(files, access.cwd, top, promptChars);
}
