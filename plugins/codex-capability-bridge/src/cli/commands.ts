import { invalid } from '../base/errors.ts';
import { readUserJson, readUserText } from '../base/files.ts';
import { anyObject, type JsonObject } from '../base/schema.ts';
import { checkWords } from './check-words.ts';
import { type CliCommand, numeric } from './command.ts';
import { failingSeverity, reviewExitCode } from './fail-on.ts';
import {
  AGENT_FLAGS,
  CONTRACT_FLAGS,
  many,
  one,
  REVIEW_FLAGS,
  seeHelp,
  toggle,
  type Values,
} from './flags.ts';
import { raceCommand } from './race-command.ts';
import { readStandardInput } from './standard-input.ts';
import { TASK_COMMANDS } from './task-commands.ts';
import { findTaskId, findTaskIds } from './task-ids.ts';

function given(args: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
}

function runOptions(values: Values): JsonObject {
  return {
    label: values.label,
    cwd: values.cwd,
    model: values.model,
    effort: values.effort,
    serviceTier: values['service-tier'],
    images: values.image,
    timeoutSeconds: numeric(values.timeout),
    background: values.background,
    preview: values.preview,
  };
}

function fromFile<T>(path: Values[string], read: (path: string) => T | undefined): T | undefined {
  const content = typeof path === 'string' ? read(path) : undefined;
  if (path !== undefined && content === undefined) {
    throw invalid(`${path} is missing or empty.`, 'Give the path of a file.');
  }
  return content;
}

function reviewOf(values: Values): JsonObject | null | undefined {
  const terms = given({
    by: values['review-by'],
    failOn: values['fail-on'],
    rounds: numeric(values['review-rounds']),
  });
  const isWanted = values.review || Object.keys(terms).length > 0;
  if (isWanted && values['no-review'])
    throw invalid('--no-review contradicts the other review flags.', 'Keep one of them.');
  if (values['no-review']) return null;
  return isWanted ? terms : undefined;
}

/** As in "icon.png=192x192". What follows the last "=" is meant as a size, unless it has a dot, as a file's name does. */
function outputOf(word: string): JsonObject {
  const [, path = word, size] = /^(.+)=([^.]*)$/s.exec(word) ?? [];
  return { path, size };
}

export const COMMANDS: Record<string, CliCommand> = {
  run: {
    usage: 'TASK',
    summary: 'Hand over a task.',
    notes:
      'It is read-only without --write. "-" reads it from stdin. A check is split into words and runs with no shell; it may also be JSON, as \'["npm","test"]\'.',
    options: {
      ...CONTRACT_FLAGS,
      thread: one('ID', 'Continue a thread.'),
      'no-checks': toggle("Drop the thread's checks."),
      capability: one(
        'ID',
        "Use one of Codex's skills, such as imagegen. It may write unless --read-only.",
      ),
      output: one(
        'FILE',
        'The file that a capability or a follow-up must make. "FOLDER/" takes a set of images.',
      ),
      size: one('512x512', 'The exact size of each image.'),
      outputs: many('FILE[=192x192]', 'One of several files that are made from one picture.'),
      variants: one('N', 'Make 2 to 4 pictures side by side.'),
      ...REVIEW_FLAGS,
      ...AGENT_FLAGS,
    },
    async toCall(values, words, agent, session) {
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
        outputs: (values.outputs as string[] | undefined)?.map(outputOf),
        variants: numeric(values.variants),
        writablePaths: values['read-only'] ? [] : values.write,
        checks:
          (values.check as string[] | undefined)?.map(checkWords) ?? (values['no-checks'] && []),
        changesTests: values['changes-tests'],
        checkIds: values['check-id'],
        setup: (values.setup as string[] | undefined)?.map(checkWords),
        scratchPaths: values.scratch,
        acceptanceCriteria: values.accept,
        repairRounds: numeric(values.repair),
        isolate: values.isolate,
        network: values.network,
        review: reviewOf(values),
        from: await findTaskIds(session, values.from),
      });
      const args = {
        ...anyObject().parse(fromFile(values.contract, readUserJson) ?? {}, '--contract'),
        ...flags,
      };
      if (args.task === undefined)
        throw invalid('There is no task.', `Write it in quotes after "run". ${seeHelp('run')}`);
      if (args.capability && agent !== 'codex')
        throw invalid('Only Codex has capabilities.', 'Leave --agent out.');
      const imageFlag = ['output', 'size', 'outputs', 'variants'].find(
        (name) => values[name] !== undefined,
      );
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
  race: raceCommand((...line) => (COMMANDS.run as CliCommand).toCall(...line)),
  review: {
    usage: '[PATH…]',
    summary: 'Review the uncommitted work, or some paths.',
    notes: 'With --base, --commit or --task, PATH narrows that change.',
    options: {
      base: one('BRANCH', 'Review what has changed since this branch.'),
      commit: one('REV', 'Review one commit.'),
      task: one('ID', "Review a task's changes, isolated or not."),
      plan: one('FILE', 'Review a plan, or any other text.'),
      focus: one('TEXT', 'What to look at most.'),
      by: many('AGENT', 'A reviewer. Name both for one merged review.'),
      check: many('"npm test"', 'A command whose result the reviewer gets.'),
      reviewer: one('native', "Use Codex's own review mode."),
      'fail-on': one(
        'SEVERITY',
        'Exit with 1 on a finding this bad or worse: critical, high, medium or low.',
      ),
      ...AGENT_FLAGS,
    },
    exitCode: reviewExitCode,
    async toCall(values, words, agent, session) {
      const { base, commit, task, plan, focus, reviewer } = values;
      failingSeverity(values);
      if (reviewer !== undefined && agent !== 'codex')
        throw invalid('Only Codex has a review mode of its own.', 'Leave --reviewer out.');
      const taskId = typeof task === 'string' ? await findTaskId(session, [task]) : undefined;
      const text = fromFile(plan, readUserText);
      const paths = words.length > 0 ? words : undefined;
      return [
        `review_with_${agent}`,
        given({
          ...runOptions(values),
          base,
          commit,
          taskId,
          paths,
          focus,
          text,
          reviewer,
          by: values.by,
          checks: (values.check as string[] | undefined)?.map(checkWords),
        }),
      ];
    },
  },
  export: {
    usage: 'IMAGE FILE…',
    summary: 'Save a picture in other sizes and formats.',
    notes:
      'Each FILE ends in .png, .jpg or .ico, and may have a size, as in icon.png=192x192. No model is called.',
    options: { cwd: AGENT_FLAGS.cwd },
    async toCall({ cwd }, [image, ...files]) {
      if (files.length === 0)
        throw invalid(
          'Give a picture and the files to make.',
          'Write it as: codex-bridge export logo.png favicon.ico icon.png=192x192',
        );
      return ['export_bridge_image', { image, outputs: files.map(outputOf), cwd }];
    },
  },
  search: {
    usage: '[QUERY]',
    summary: "Find Codex's skills and plugins.",
    options: {
      keyword: many('WORD', 'Another word to look for.'),
      limit: one('N', 'The most matches to show.'),
      cwd: one('DIR', 'The folder whose own skills count too.'),
    },
    toCall: async ({ keyword, limit, cwd }, words) => [
      'search_codex_capabilities',
      { query: words.join(' '), keywords: keyword, limit: numeric(limit), cwd },
    ],
  },
  ...TASK_COMMANDS,
};
