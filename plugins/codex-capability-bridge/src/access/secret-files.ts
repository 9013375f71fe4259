// The files that hold a user's secrets, and the values in them.

import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { isFolder, readText, targetStats } from '../base/files.ts';
import { MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import { isPackageFolder } from '../base/package-folders.ts';
import { secretValuesIn } from '../base/secret-values.ts';
import { isBuildFolder } from '../base/tool-folders.ts';
import { waits } from '../base/waits.ts';
import type { DeniedPath } from './denials/rules.ts';

const ENV_FILE =
  /^\.env(rc|[.-].+|_.+)?$|\.env(\.(local|dev|development|prod|production|staging|test))?$|^\.(dev\.vars|flaskenv)$/i;
const KEY_FILE =
  /^(id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|secrets?)|credentials(\.(json|ya?ml|toml|ini|csv))?|secrets?\.(json|ya?ml|toml|ini|txt|properties)|kubeconfig|settings\.local\.json|service-?account.*\.json)$|\.(pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|tfvars|tfstate)$/i;
/** People deny these for their size. Their hashes and names are no secrets. */
const RECORD_FILE = /\.(log|lock|map|sum)$|-lock\.(json|yaml)$/i;
const TEMPLATE = /[._-](example|sample|template|dist|defaults?|schema)(\.|$)/i;
const CODE_FILE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|cs|php|vue|svelte|scala|exs?)$/i;

/** Settings and keys are small. A larger file is data, and is left to the patterns. */
const MAX_FILE_BYTES = MIB;
const MAX_BYTES_IN_ALL = 16 * MIB;

export function isCodeFile(path: string): boolean {
  return CODE_FILE.test(path);
}

/** Whether a file of this name holds secrets and little else. Any other file is masked instead. */
export function isFileOfSecrets(path: string): boolean {
  const name = basename(path);
  return (ENV_FILE.test(name) || KEY_FILE.test(name)) && !TEMPLATE.test(name) && !isCodeFile(name);
}

/** Nearest first, without packages, builds and the bridge's home. */
async function filesBelow(
  top: string,
  home: string,
  isWanted: (name: string) => boolean,
): Promise<string[]> {
  const files: string[] = [];
  const folders = [top];
  const deadline = performance.now() + waits().searchMs;
  for await (const folder of paced(folders)) {
    if (performance.now() > deadline) break;
    for (const entry of unlessThrows(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (entry.isDirectory()) {
        const path = join(folder, entry.name);
        if (entry.name !== '.git' && path !== home && !isMadeByTools(path)) folders.push(path);
      } else if (isWanted(entry.name)) files.push(join(folder, entry.name));
    }
  }
  return files;
}

function isMadeByTools(folder: string): boolean {
  return isPackageFolder(folder) || isBuildFolder(folder);
}

async function deniedFiles({ path }: DeniedPath, home: string): Promise<string[]> {
  if (!isFolder(path)) return [path];
  return isMadeByTools(path) ? [] : filesBelow(path, home, () => true);
}

/** The secret values in the files of secrets below `top`, and in all that is `denied`. They are never stored. */
export async function secretValuesOf(
  top: string,
  denied: DeniedPath[],
  home: string,
): Promise<string[]> {
  const paths = await filesBelow(top, home, isFileOfSecrets);
  for (const each of denied) for (const path of await deniedFiles(each, home)) paths.push(path);
  const files: { path: string; size: number }[] = [];
  for await (const path of paced(new Set(paths))) {
    const stats = unlessThrows(() => targetStats(path));
    if (stats?.isFile() && stats.size <= MAX_FILE_BYTES && !RECORD_FILE.test(path))
      files.push({ path, size: stats.size });
  }
  const values = new Set<string>();
  let room = MAX_BYTES_IN_ALL;
  for await (const { path, size } of paced(files.sort((one, other) => one.size - other.size))) {
    room -= size;
    if (room < 0) break;
    const text = unlessThrows(() => readText(path)) ?? '';
    if (text.includes('\0')) continue;
    for (const value of secretValuesIn(text, isCodeFile(path))) values.add(value);
  }
  return [...values];
}
