import { basename, resolve, win32 } from 'node:path';
import { invalid, type Warning } from '../../../base/errors.ts';
import { linkStats } from '../../../base/files.ts';
import type { AgentName } from '../../../base/product.ts';
import {
  choice,
  described,
  flag,
  type Infer,
  list,
  number,
  object,
  optional,
  type Schema,
  text,
  withDefault,
  word,
} from '../../../base/schema.ts';
import type { Caller, TaskRequest } from '../../../kinds/request.ts';
import { toolVariables } from '../../compat-settings/cc-bridge.ts';
import { taskText } from '../../options.ts';
import { baseRequest, type Place, REPORT_CHARS, TIMEOUT } from './base-request.ts';

const scopePath: Schema<string> = {
  json: { type: 'string' },
  parse(value, at) {
    const path = word({ max: 1024 }).parse(value, at);
    if (!win32.isAbsolute(path) && !/[:*?]/.test(path) && !path.split(/[\\/]/).includes('..'))
      return path;
    throw invalid(
      `"${at}" is "${path}". A path here is relative, with no "..", ":" or glob.`,
      'Name a file or a folder inside project_dir, such as "src/".',
    );
  },
};

export const contractSchema = object({
  contract_version: choice('1'),
  goal: taskText,
  acceptance_criteria: withDefault(
    list(text({ max: 10_000, allowBlank: true })),
    [],
    'Prose for the agent. Never verified.',
  ),
  requested_scope: described(
    object({
      writable_paths: withDefault(
        list(scopePath, { max: 256 }),
        [],
        'Files and folders, relative to project_dir. "." is all. End a new folder with "/".',
      ),
      network: withDefault(choice('deny', 'request'), 'deny'),
      check_ids: withDefault(
        list(word(), { max: 64 }),
        [],
        "Checks named in the user's config, run afterwards.",
      ),
    }),
    '{} is read-only.',
  ),
  timeout_seconds: withDefault(number({ ...TIMEOUT, whole: true }), TIMEOUT.usual),
  max_output_chars: optional(
    number({ ...REPORT_CHARS, whole: true }),
    'The size of "summary". Default: 4000.',
  ),
  allow_fallback: withDefault(flag(), false, 'Use the other agent if this one cannot be started.'),
});

export type Contract = Infer<typeof contractSchema>;

/**
 * A path in a contract is a prefix, but a sandbox must know whether a new one is a file or a folder.
 * `docs` is taken for a folder, and `a.txt` and `Makefile` for files.
 */
function asGrantedPath(path: string, cwd: string, warnings: Warning[]): string {
  const name = basename(path);
  if (/[\\/]$/.test(path) || name.includes('.') || linkStats(resolve(cwd, path))) return path;
  const isFile = /^[A-Z]/.test(name);
  const reading = isFile
    ? 'a file. End it with "/" to mean a folder'
    : 'a folder. Create it first to mean a file';
  warnings.push({
    code: 'new_path',
    message: `"${path}" did not exist, and was taken for ${reading}.`,
  });
  return isFile ? path : `${path}/`;
}

export function requestFor(
  agent: AgentName,
  contract: Contract,
  place: Place,
  continues: boolean,
  caller: Caller,
): TaskRequest {
  const request = baseRequest(agent, place, continues, caller);
  const scope = contract.requested_scope;
  const maxChars = contract.max_output_chars ?? toolVariables(process.env).maxOutputChars;
  return {
    ...request,
    task: contract.goal,
    acceptanceCriteria: contract.acceptance_criteria.filter((criterion) => criterion.trim()),
    writablePaths: scope.writable_paths.map((path) =>
      asGrantedPath(path, place.cwd, request.warnings),
    ),
    network: scope.network === 'request',
    checkIds: scope.check_ids ?? [],
    // This interface reports changed tests in each check's `evidence_class`.
    changesTests: true,
    timeoutSeconds: contract.timeout_seconds,
    callerData: { ...request.callerData, maxChars: Math.max(maxChars, REPORT_CHARS.min) },
  };
}
