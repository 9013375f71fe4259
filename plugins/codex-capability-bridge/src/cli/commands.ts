// Each command is a translation of its command line into one call of a core tool.
import type { ParseArgsConfig } from 'node:util';
import { invalid } from '../base/errors.ts';
import { readUserJson, readUserText } from '../base/files.ts';
import { anyObject, type JsonObject, parseOrUndefined } from '../base/schema.ts';
import { SEE_HELP } from './help.ts';
import { readStandardInput } from './standard-input.ts';

type Options = NonNullable<ParseArgsConfig['options']>;
export type Values = Record<string, string | boolean | (string | boolean)[] | undefined>;

interface CliCommand {
  options: Options;
  toCall(values: Values, words: string[], agent: string): Promise<[tool: string, args: JsonObject]>;
}

const STRING = { type: 'string' } as const;
const STRINGS = { type: 'string', multiple: true } as const;
const SWITCH = { type: 'boolean' } as const;
const RUN_FLAGS = {
  agent: STRING,
  cwd: STRING,
  model: STRING,
  effort: STRING,
  image: STRINGS,
  timeout: STRING,
  background: SWITCH,
  preview: SWITCH,
};

/** What is no number stays text, so that the tool's own error names it. */
function numeric(value: Values[string]): unknown {
  return typeof value === 'string' && value.trim() && !Number.isNaN(Number(value))
    ? Number(value)
    : value;
}

function given(args: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
}

function runOptions({
  cwd,
  model,
  effort,
  image,
  timeout,
  background,
  preview,
}: Values): JsonObject {
  return {
    cwd,
    model,
    effort,
    images: image,
    timeoutSeconds: numeric(timeout),
    background,
    preview,
  };
}

function fromFile<T>(path: Values[string], read: (path: string) => T | undefined): T | undefined {
  const content = typeof path === 'string' ? read(path) : undefined;
  if (path !== undefined && content === undefined) {
    throw invalid(`${path} is missing or empty.`, 'Give the path of a file.');
  }
  return content;
}

function argvFrom(line: string): unknown {
  const argv = parseOrUndefined(line);
  if (argv !== undefined) return argv;
  throw invalid(
    `--check ${line} is not JSON. A check is argv, never a shell line.`,
    `Write it as --check '["npm","test"]'.`,
  );
}

function onlyId(words: string[]): string | undefined {
  if (words.length !== 1)
    throw invalid('Give one task id.', 'Run "codex-bridge tasks" to list them.');
  return words[0];
}

/** With no `action` of its own, the command takes it after the id. */
function settleCommand(action?: string): CliCommand {
  return {
    options: { 'whole-thread': SWITCH },
    async toCall(values, words) {
      const paths = words.slice(action ? 1 : 2);
      const args = {
        taskId: onlyId(words.slice(0, 1)),
        action: action ?? words[1] ?? '',
        paths: paths.length > 0 ? paths : undefined,
        wholeThread: values['whole-thread'],
      };
      return ['settle_bridge_task', args];
    },
  };
}

export const COMMANDS: Record<string, CliCommand> = {
  run: {
    options: {
      ...RUN_FLAGS,
      write: STRINGS,
      scratch: STRINGS,
      'read-only': SWITCH,
      check: STRINGS,
      'check-id': STRINGS,
      accept: STRINGS,
      repair: STRING,
      isolate: SWITCH,
      network: SWITCH,
      capability: STRING,
      output: STRING,
      size: STRING,
      thread: STRING,
      contract: STRING,
    },
    async toCall(values, words, agent) {
      if (values.write && values['read-only']) {
        throw invalid('--write and --read-only contradict each other.', 'Keep one of them.');
      }
      const task =
        words.join(' ') === '-' ? await readStandardInput() : words.join(' ') || undefined;
      const flags = given({
        ...runOptions(values),
        task,
        capability: values.capability,
        threadId: values.thread,
        outputPath: values.output,
        imageSize: values.size,
        writablePaths: values['read-only'] ? [] : values.write,
        checks: (values.check as string[] | undefined)?.map(argvFrom),
        checkIds: values['check-id'],
        scratchPaths: values.scratch,
        acceptanceCriteria: values.accept,
        repairRounds: numeric(values.repair),
        isolate: values.isolate,
        network: values.network,
      });
      const args = {
        ...anyObject().parse(fromFile(values.contract, readUserJson) ?? {}, '--contract'),
        ...flags,
      };
      if (args.task === undefined)
        throw invalid('There is no task.', `Write it in quotes after "run". ${SEE_HELP}`);
      if (args.capability && agent !== 'codex')
        throw invalid('Only Codex has capabilities.', 'Leave --agent out.');
      const imageFlag = ['output', 'size'].find((name) => values[name] !== undefined);
      if (imageFlag && !args.capability && !args.threadId) {
        throw invalid(
          `--${imageFlag} needs --capability or --thread.`,
          'For an image, add "--capability imagegen".',
        );
      }
      if (args.capability) return ['run_codex_capability', args];
      return [args.threadId ? `continue_${agent}_task` : `delegate_to_${agent}`, args];
    },
  },
  review: {
    options: { ...RUN_FLAGS, base: STRING, commit: STRING, plan: STRING, focus: STRING },
    async toCall(values, words, agent) {
      const { base, commit, plan, focus } = values;
      const paths = words.length > 0 ? words : undefined;
      return [
        `review_with_${agent}`,
        { ...runOptions(values), base, commit, paths, focus, text: fromFile(plan, readUserText) },
      ];
    },
  },
  search: {
    options: { keyword: STRINGS, limit: STRING, cwd: STRING },
    toCall: async ({ keyword, limit, cwd }, words) => [
      'search_codex_capabilities',
      { query: words.join(' '), keywords: keyword, limit: numeric(limit), cwd },
    ],
  },
  tasks: {
    options: {},
    async toCall(_values, words) {
      if (words.length > 0)
        throw invalid('"tasks" takes no argument.', 'For one task, run "codex-bridge show ID".');
      return ['get_bridge_task', {}];
    },
  },
  show: {
    options: { wait: STRING, diff: SWITCH },
    toCall: async ({ wait, diff }, words) => [
      'get_bridge_task',
      { taskId: onlyId(words), waitSeconds: numeric(wait), detail: diff ? 'diff' : undefined },
    ],
  },
  cancel: {
    options: {},
    toCall: async (_values, words) => ['cancel_bridge_task', { taskId: onlyId(words) }],
  },
  apply: settleCommand('apply'),
  discard: settleCommand('discard'),
  undo: settleCommand('undo'),
  settle: settleCommand(),
};
