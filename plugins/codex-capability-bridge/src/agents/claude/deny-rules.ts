// What Claude Code's settings deny, in every file that it obeys.

import { type Pattern, plainPaths } from '../../access/denials/pattern.ts';
import { type DenyRule, type DenySettings, mayHoldDenials } from '../../access/denials/rules.ts';
import { messageOf } from '../../base/errors.ts';
import { readUserJson } from '../../base/files.ts';
import { fieldsOf, type JsonObject, listOf } from '../../base/schema.ts';
import {
  isRelative,
  parseRule,
  patternsOfNegation,
  patternsOfRule,
  patternsOfSandboxPath,
} from './rule-syntax.ts';
import { type SettingsFile, settingsFiles } from './settings-files.ts';

const ACTS: Record<string, DenyRule['act']> = { Read: 'read', Edit: 'edit' };
const SHELL_TOOLS = ['Bash', 'PowerShell'];

interface Source {
  file: SettingsFile;
  /** The rules under `permissions.deny`. */
  denials: string[];
  sandbox: JsonObject;
}

function textsIn(value: unknown): string[] {
  return listOf(value).filter((each) => typeof each === 'string');
}

function readSource(file: SettingsFile): Source {
  const { permissions, sandbox } = fieldsOf(readUserJson(file.path));
  return { file, denials: textsIn(fieldsOf(permissions).deny), sandbox: fieldsOf(sandbox) };
}

/** A `!` takes back only relative rules that stand before it in the same file. */
function negationsAmong(later: string[], tool: string, file: SettingsFile): Pattern[] {
  return later.map(parseRule).flatMap(({ tool: other, content }) => {
    const isNegation = other === tool && content?.startsWith('!');
    return isNegation && content ? patternsOfNegation(content.slice(1), file) : [];
  });
}

function toolRulesOf({ file, denials }: Source): DenyRule[] {
  return denials.flatMap((text, index): DenyRule[] => {
    const { tool, content = '//**' } = parseRule(text);
    const act = ACTS[tool];
    if (!act || content.startsWith('!')) return [];
    const later = isRelative(content) ? denials.slice(index + 1) : [];
    const negations = negationsAmong(later, tool, file);
    const patterns = patternsOfRule(content, file);
    // Claude Code's tools match nothing by "..". Its author meant what lies around the project.
    const openings = /^(\.\/)?\.\.(\/|$)/.test(content) ? file.folders : undefined;
    return [{ by: 'claude', text, act, patterns, negations, openings }];
  });
}

function sandboxRulesOf({ file, sandbox }: Source, openings: string[]): DenyRule[] {
  const { denyRead, denyWrite } = fieldsOf(sandbox.filesystem);
  const credentials = listOf(fieldsOf(sandbox.credentials).files).map(
    (each) => fieldsOf(each).path,
  );
  const rulesOf = (list: unknown, key: string, act: DenyRule['act']): DenyRule[] =>
    textsIn(list).map((path) => ({
      by: 'claude',
      text: `${path} (sandbox.${key})`,
      act,
      isOfSandbox: true,
      patterns: patternsOfSandboxPath(path, file),
    }));
  return [
    ...rulesOf(denyRead, 'filesystem.denyRead', 'read').map((rule) => ({ ...rule, openings })),
    ...rulesOf(credentials, 'credentials.files', 'read'),
    ...rulesOf(denyWrite, 'filesystem.denyWrite', 'edit'),
  ];
}

/** The paths under `allowRead`. An organisation can keep that list to itself. */
function openingsIn(sources: Source[]): string[] {
  const managed = sources.filter(({ file }) => file.isManaged);
  const isLocked = managed.some(
    ({ sandbox }) => fieldsOf(sandbox.filesystem).allowManagedReadPathsOnly,
  );
  const patterns = (isLocked ? managed : sources).flatMap(({ file, sandbox }) => {
    const paths = textsIn(fieldsOf(sandbox.filesystem).allowRead);
    return paths.flatMap((path) => patternsOfSandboxPath(path, file));
  });
  return plainPaths(patterns);
}

/** The denials that a session in any of `folders` obeys. */
export function claudeDenyRules(folders: string[]): DenySettings {
  const sources: Source[] = [];
  const faults: string[] = [];
  for (const file of settingsFiles(folders)) {
    try {
      sources.push(readSource(file));
    } catch (error) {
      if (mayHoldDenials(file.path)) faults.push(messageOf(error));
    }
  }
  const openings = openingsIn(sources);
  const ofOtherTools = sources
    .flatMap(({ denials }) => denials)
    .filter((text) => !ACTS[parseRule(text).tool]);
  return {
    rules: sources.flatMap((source) => [
      ...toolRulesOf(source),
      ...sandboxRulesOf(source, openings),
    ]),
    commands: ofOtherTools.filter((text) => SHELL_TOOLS.includes(parseRule(text).tool)),
    ofOtherTools,
    faults,
  };
}
