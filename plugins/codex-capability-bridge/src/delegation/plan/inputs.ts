// Checks the parts of a request that name files, checks and schemas, before anything is spent.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { configFileIn, type Settings } from '../../base/config.ts';
import { type BridgeError, denied, invalid, type Warning, warningIf } from '../../base/errors.ts';
import { isFolder, targetStats } from '../../base/files.ts';
import { schemaFault } from '../../base/json-schema.ts';
import { formatCount, MIB } from '../../base/limits.ts';
import { realPath } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import { listSome } from '../../base/text.ts';
import { endsWithSeparator, mayWrite, type WritablePath } from '../../workspace/access.ts';
import { IMAGE_FORMATS, imageTypeByName, imageTypeOf } from '../../workspace/images.ts';
import type { Caller, TaskRequest } from '../request.ts';
import type { Authority } from './policy.ts';

export const OUTPUT_FOLDER = '.codex-bridge-output';
const MAX_IMAGE_BYTES = 20 * MIB;
/** Claude takes the schema as one argument. */
const MAX_SCHEMA_CHARS = 30_000;

const SHELL_OPERATORS = ['&&', '||', '|'];

export interface PlannedCheck {
  id?: string;
  command: string[];
}

/** Codex would pass over a missing or broken image with only a note to the model. */
export async function resolveImages(
  { roots }: Caller,
  cwd: string,
  names: string[] = [],
): Promise<string[]> {
  const resolveOne = async (name: string): Promise<string> => {
    const path = await roots.resolveInside(cwd, name, 'The image');
    const stats = targetStats(path);
    if (!stats?.isFile()) {
      throw invalid(
        `The image ${path} does not exist.`,
        `Give the path of a file, relative to ${cwd}.`,
      );
    }
    if (stats.size > MAX_IMAGE_BYTES) {
      throw invalid(
        `The image ${path} has ${formatCount(stats.size)} bytes; the limit is ${formatCount(MAX_IMAGE_BYTES)}.`,
        'Scale it down.',
      );
    }
    if (!imageTypeOf(readFileSync(path))) {
      throw invalid(
        `${path} is not a ${IMAGE_FORMATS} image.`,
        'Convert it, or name it in the task instead.',
      );
    }
    return path;
  };
  return Promise.all(names.map(resolveOne));
}

export function resolveChecks(
  { checks = [], checkIds = [], repairRounds }: TaskRequest,
  settings: Settings,
): PlannedCheck[] {
  const named = checkIds.map((id) => {
    const command = Object.hasOwn(settings.checks, id) && settings.checks[id];
    if (command) return { id, command };
    const known = listSome(Object.keys(settings.checks)) || 'none';
    throw invalid(
      `There is no check named "${id}". The named checks are: ${known}.`,
      `The user can define it under "checks" in ${configFileIn(settings.home)}.`,
    );
  });
  if (checks.some(([program]) => !program?.trim())) {
    throw invalid('A check has no program.', 'Give each check as argv, such as ["npm","test"].');
  }
  if (checks.length > 0 && settings.unsandboxed) throw inlineChecksRefused('"unsandboxed" is set');
  if (repairRounds && checks.length + named.length === 0) {
    throw invalid(
      '"repairRounds" has nothing to repair.',
      'Add "checks" or "checkIds", or leave it out.',
    );
  }
  return [...checks.map((command) => ({ command })), ...named];
}

/** The ways in which a pass could mean less than the caller thinks. `earlier` are the checks of the thread's last turn. */
export function checkWarnings(checks: PlannedCheck[], earlier: PlannedCheck[] = []): Warning[] {
  const show = (some: PlannedCheck[]): string =>
    listSome(
      some.map(({ command }) => JSON.stringify(command)),
      5,
    );
  const chained = checks.filter(({ command }) =>
    command.some((argument) => SHELL_OPERATORS.includes(argument)),
  );
  return [
    ...warningIf(
      checks.length === 0 && earlier.length > 0,
      'checks_not_run',
      `A follow-up does not keep its thread's checks, so these did not run: ${show(earlier)}. Give them again to have them run.`,
    ),
    ...warningIf(
      chained.length > 0,
      'not_a_shell_line',
      `A check is argv, so "&&", "||" and "|" are plain arguments in ${show(chained)}. Give each command as a check of its own.`,
    ),
  ];
}

export function inlineChecksRefused(reason: string): BridgeError {
  return denied(
    `Inline "checks" run only inside Codex's sandbox, and ${reason}.`,
    'Use "checkIds", which the user names in the bridge\'s config.json, or run codex_bridge_doctor.',
  );
}

export function checkSchema(schema: JsonObject | undefined): void {
  if (!schema) return;
  const size = JSON.stringify(schema).length;
  const fault =
    size > MAX_SCHEMA_CHARS
      ? `it has ${formatCount(size)} characters, and the limit is ${formatCount(MAX_SCHEMA_CHARS)}`
      : schemaFault(schema);
  if (fault)
    throw invalid(`"outputSchema" cannot be checked: ${fault}.`, 'Correct or simplify the schema.');
}

/** The real output path. The bridge writes an image itself; any other file is the agent's to write. */
export function resolveOutput(
  authority: Authority,
  name: string | undefined,
  isImageTask: boolean,
  writable: WritablePath[],
): string | undefined {
  if (name === undefined && !isImageTask) return undefined;
  const path = realPath(resolve(authority.cwd, name ?? OUTPUT_FOLDER));
  authority.checkPlace(name ?? OUTPUT_FOLDER, path);
  if (name === undefined) {
    if (authority.allows(path)) return undefined;
    throw denied(
      `The policy does not let the image be saved in ${OUTPUT_FOLDER}/.`,
      'Give an "outputPath" that the policy allows.',
    );
  }
  if (endsWithSeparator(name) || isFolder(path)) {
    throw invalid(`"outputPath" ${name} is a folder.`, 'Give the name of a file in it.');
  }
  if (isImageTask && !imageTypeByName(name) && targetStats(path)) {
    throw invalid(
      `"outputPath" ${name} exists and is not named like an image.`,
      'Give a name that ends in .png.',
    );
  }
  authority.checkOwnWrites([path]);
  if (isImageTask || mayWrite({ writable, readOnly: [] }, path)) return path;
  throw invalid(
    `"outputPath" ${name} is outside the grant, so the agent could not write it.`,
    'Add it to "writablePaths".',
  );
}
