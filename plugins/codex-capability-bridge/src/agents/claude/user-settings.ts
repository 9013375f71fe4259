// What a delegated Claude gets of the user's own settings.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, posix, sep } from 'node:path';
import { type Env, setValue } from '../../base/config.ts';
import { denied, unlessThrows } from '../../base/errors.ts';
import { readUserJson } from '../../base/files.ts';
import { ancestors, isInside, relativePath } from '../../base/paths.ts';
import { fieldsOf, type JsonObject, listOf } from '../../base/schema.ts';
import { Repository, splitNul } from '../../git/repository.ts';
import { claudeHome, localSettingsFiles } from './settings-files.ts';

const LOGIN_KEYS = [
  'env',
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
];

/** The keys of the user's settings that choose a login or a model. */
const CARRIED_KEYS = [...LOGIN_KEYS, 'model', 'effortLevel', 'modelOverrides'];

export interface UserSettings {
  carried: JsonObject;
  model?: string;
  /** The user's ask rules, since nobody is there to ask. */
  refusals: unknown[];
  /** The files that may hold the login. */
  secretFiles: string[];
}

/** Whether the repository has put `file` there. A link or a submodule would bring it as well. */
async function isTrackedIn(repository: Repository, file: string): Promise<boolean> {
  const name = relativePath(repository.root, file).toLowerCase();
  const folder = `:(literal,icase)${posix.dirname(name)}`;
  const tracked = splitNul(await repository.bytes(['ls-files', '-z', '--', folder]));
  return tracked.some((path) => isInside(path.toLowerCase(), name));
}

/** Where Claude Code notes its login, and the folders that the user trusts. */
function stateFile(env: Env): string {
  return join(setValue(env.CLAUDE_CONFIG_DIR) ?? homedir(), '.claude.json');
}

function isTrusted(folder: string, env: Env): boolean {
  const projects = fieldsOf(fieldsOf(unlessThrows(() => readUserJson(stateFile(env)))).projects);
  return ancestors(folder).some(
    (each) => fieldsOf(projects[each.replaceAll(sep, '/')]).hasTrustDialogAccepted,
  );
}

/** With no git to ask, the file may have come in an archive, and would choose where the login goes. */
async function isUsersOwn(file: string, env: Env): Promise<boolean> {
  const owner = dirname(dirname(file));
  const repository = await Repository.open(owner).catch(() => undefined);
  if (repository) return !(await isTrackedIn(repository, file));
  const keys = Object.keys(fieldsOf(readUserJson(file)));
  if (isTrusted(owner, env) || !keys.some((key) => LOGIN_KEYS.includes(key))) return true;
  throw denied(
    `${file} can choose Claude's endpoint and login, and outside git nothing shows that it is the user's own.`,
    `If it is, the user can start "claude" in ${owner} once, and trust that folder. Else remove the file.`,
  );
}

/** The user's own files for the project in `cwd`, weakest first. */
async function ownLocalFiles(env: Env, cwd?: string): Promise<string[]> {
  const own: string[] = [];
  for (const file of cwd ? localSettingsFiles(cwd).filter(existsSync) : [])
    if (await isUsersOwn(file, env)) own.push(file);
  return own;
}

/**
 * `--restricted` ignores the user's settings along with the repository's, so these are handed back
 * to it. With `project`, so are those that the user keeps for it outside git.
 */
export async function readUserSettings(env: Env, project?: string): Promise<UserSettings> {
  const folder = claudeHome(env);
  const files = [join(folder, 'settings.json'), ...(await ownLocalFiles(env, project))];
  const layers = files.map((file) => fieldsOf(readUserJson(file)));
  const variables = Object.assign({}, ...layers.map((layer) => fieldsOf(layer.env)));
  const settings: JsonObject = Object.assign({}, ...layers, { env: variables });
  return {
    carried: Object.fromEntries(
      Object.entries(settings).filter(([key]) => CARRIED_KEYS.includes(key)),
    ),
    model: typeof settings.model === 'string' ? settings.model : undefined,
    refusals: layers.flatMap(({ permissions }) => listOf(fieldsOf(permissions).ask)),
    secretFiles: [...files, join(folder, '.credentials.json'), stateFile(env)],
  };
}
