import { invalid } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { advise, guideModel, type Next } from '../../base/next.ts';
import {
  choice,
  described,
  list,
  number,
  object,
  optional,
  text,
  word,
} from '../../base/schema.ts';
import { type Catalog, discover } from '../../catalog/discover.ts';
import { findCapability, type Match, search } from '../../catalog/lookup.ts';
import { submit } from '../../jobs/submit.ts';
import type { Caller } from '../../kinds/request.ts';
import {
  CONTRACT_OPTIONS,
  imageOutputs,
  PICTURE_OPTIONS,
  RUN_OPTIONS,
  SANDBOXES,
  taskText,
  terse,
} from '../options.ts';
import { defineTool, type Tool } from '../tool.ts';

const DEFAULT_MATCHES = 5;
const capability = described(word({ max: 300 }), 'An id from a search.');

async function catalogIn(
  cwd: string | undefined,
  { settings, roots, host }: Caller,
): Promise<Catalog> {
  return discover(settings, (await roots.workingFolder(cwd)).cwd, host.signal);
}

function adviceOn(best: Match | undefined): Next | undefined {
  if (!best)
    return 'Nothing matches. Try other English keywords, or give no query to list everything.';
  if (best.executable || !best.score) return undefined;
  return advise`The best match, ${best.id}, cannot run. ${guideModel('Tell the user its "reason"; do not settle for one that does not fit.')}`;
}

const searchTool = defineTool({
  name: 'search_codex_capabilities',
  toolset: 'core',
  agent: 'codex',
  effect: 'read',
  isFree: true,
  description:
    "Find a skill or plugin of the user's Codex, such as image generation. Always add English keywords. No query lists them all. Spends no usage.",
  input: object({
    query: optional(
      text({ max: LIMITS.taskChars, allowBlank: true }),
      "The user's request, in any language.",
    ),
    keywords: optional(
      list(text({ max: 200, allowBlank: true }), { max: 100 }),
      'Three to six English terms for the kind of tool.',
    ),
    limit: optional(number({ min: 1, whole: true }), 'Default: 5.'),
    cwd: terse(RUN_OPTIONS).cwd,
  }),
  async run({ query = '', keywords = [], limit, cwd }, caller) {
    const catalog = await catalogIn(cwd, caller);
    const terms = keywords.filter((keyword) => keyword.trim());
    const found = search(
      catalog,
      query,
      terms,
      limit ?? (query.trim() || terms.length > 0 ? DEFAULT_MATCHES : catalog.capabilities.length),
    );
    const best = found.matches.toSorted((one, other) => other.score - one.score)[0];
    return { ...found, warnings: catalog.warnings, next: adviceOn(best) };
  },
});

const describeTool = defineTool({
  name: 'describe_codex_capability',
  toolset: 'core',
  agent: 'codex',
  effect: 'read',
  isFree: true,
  description: 'Show one Codex capability, and whether it can run.',
  input: object({ capability, cwd: terse(RUN_OPTIONS).cwd }),
  run: async (args, caller) => findCapability(await catalogIn(args.cwd, caller), args.capability),
});

const runTool = defineTool({
  name: 'run_codex_capability',
  toolset: 'core',
  agent: 'codex',
  effect: 'write',
  showsImages: true,
  description:
    'Have Codex do a task with one of its skills; "imagegen" makes pictures. It may write in cwd. Compare the previews with the request, and report each path in "artifacts". Options: see delegate_to_codex.',
  input: object({
    capability,
    task: described(taskText, "The user's request, whole."),
    ...PICTURE_OPTIONS,
    sandbox: optional(choice(...SANDBOXES), 'Shorthand for writablePaths.'),
    approvalPolicy: optional(choice('on-request', 'never'), 'Default: on-request.'),
    ...terse(RUN_OPTIONS),
    ...terse(CONTRACT_OPTIONS),
  }),
  run({ sandbox, approvalPolicy, ...args }, caller) {
    if (sandbox && args.writablePaths) {
      throw invalid(
        '"sandbox" is shorthand for "writablePaths", and both were given.',
        'Keep one of them.',
      );
    }

    const writablePaths = args.writablePaths ?? (sandbox && (sandbox === 'read-only' ? [] : ['.']));
    return submit(
      {
        agent: 'codex',
        ...args,
        writablePaths,
        fullAccess: sandbox === 'danger-full-access',
        tuning: { approvalPolicy },
      },
      caller,
    );
  },
});

const exportTool = defineTool({
  name: 'export_bridge_image',
  toolset: 'core',
  agent: 'codex',
  effect: 'write',
  isFree: true,
  showsImages: true,
  description: 'Save a picture in other sizes, or as .jpg or .ico. Spends no usage.',
  input: object({ image: word(), outputs: imageOutputs, cwd: terse(RUN_OPTIONS).cwd }),
  run: ({ image, ...args }, caller) =>
    submit(
      { agent: 'codex', task: `Export ${image}`, images: [image], isExport: true, ...args },
      caller,
    ),
});

export const CAPABILITY_TOOLS: Tool[] = [searchTool, describeTool, runTool, exportTool];
