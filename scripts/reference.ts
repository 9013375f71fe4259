// Refills the generated sections of the manual from the source. With --check it only fails when one is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { configSchema } from '../plugins/codex-capability-bridge/src/base/config-schema.ts';
import { FLAGS, VARIABLES } from '../plugins/codex-capability-bridge/src/base/config-text.ts';
import { WARNINGS } from '../plugins/codex-capability-bridge/src/base/warnings.ts';
import { helpFor, MANUALS, overview } from '../plugins/codex-capability-bridge/src/cli/help.ts';
import {
  CONTRACT_OPTIONS,
  RUN_OPTIONS,
} from '../plugins/codex-capability-bridge/src/tools/options.ts';
import { ALL_TOOLS } from '../plugins/codex-capability-bridge/src/tools/registry.ts';

const code = (text) => `\`${text}\``;

/** What `tools/list` leaves unexplained, to stay small. */
const MEANINGS = {
  cwd: RUN_OPTIONS.cwd.json.description,
  task: 'All that the agent needs to know.',
  imageSize: 'Exact pixels, as "512x512".',
  attempts: 'Two to four of `{agent, model, effort, hint}`. [Races](race.md) has the default.',
  image: 'A PNG, or any picture that the bridge made.',
  outputs: 'Up to 16 of `{path, size}`, all made from one picture.',
  outputPath: 'As in `run_codex_capability`.',
  variants: 'Two to four pictures, made side by side.',
  threadId: 'From the earlier result.',
  firstToPass: 'Stop the other attempts once one has passed.',
  taskId: 'From a result, or from the list of tasks.',
  message: "The correction or the answer; for a branch, its commit's message.",
  questionId: 'The one question that it answers. With none, it answers all that are open.',
  review: 'As in a new task. `null` drops the review.',
  branch: 'For the action `branch`: its name.',
  action: 'What to do with the work.',
};

function table(head, rows) {
  const incomplete = rows.find((cells) => cells.some((cell) => !cell));
  if (incomplete) throw new Error(`The row for ${incomplete[0]} has an empty cell.`);
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

function typeOf(json) {
  if (Array.isArray(json.type)) return json.type.join(' or ');
  if (json.enum) return json.enum.map(code).join(', ');
  return json.type === 'array' ? `list of ${typeOf(json.items)}` : json.type;
}

function argumentTable(properties, required = []) {
  const rows = properties.map(([name, json]) => [
    code(name) + (required.includes(name) ? ' (required)' : ''),
    typeOf(json),
    json.description ?? MEANINGS[name],
  ]);
  return table(['Argument', 'Type', 'Meaning'], rows);
}

const optionTable = (shape) =>
  argumentTable(Object.entries(shape).map(([name, { json }]) => [name, json]));

function toolSection({ name, description, input: { json } }) {
  const groups = Object.entries({ run: RUN_OPTIONS, contract: CONTRACT_OPTIONS }).filter(
    ([, shape]) => Object.keys(shape).every((key) => key in json.properties),
  );
  const own = Object.entries(json.properties).filter(
    ([key]) => !groups.some(([, shape]) => key in shape),
  );
  const shared = groups.map(([group]) => `[${group} options](#${group}-options)`).join(' and the ');
  return [
    `### ${name}`,
    description,
    own.length > 0 && argumentTable(own, json.required),
    shared && `It also takes the ${shared}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function settingsTable() {
  const { policy, ...plain } = configSchema.json.properties;
  const all = [
    ...Object.entries(plain),
    ...Object.entries(policy.properties).map(([key, json]) => [`policy.${key}`, json]),
  ];
  const rows = all.map(([key, json]) => [
    code(key),
    typeOf(json),
    [...(FLAGS[key] ?? []), ...(VARIABLES[key] ?? [])].map(code).join(', then ') || 'None',
    json.description,
  ]);
  return table(['`config.json`', 'Type', 'Flag or variable', 'Meaning'], rows);
}

function commandSections() {
  const block = (text) => `\`\`\`text\n${text}\n\`\`\``;
  const commands = Object.entries(MANUALS).map(
    ([name, manual]) => `### codex-bridge ${name}\n\n${block(helpFor(name, manual, {}))}`,
  );
  return [block(overview()), ...commands].join('\n\n');
}

const SECTIONS = {
  'tools.md': {
    tools: ALL_TOOLS.filter(({ toolset }) => toolset === 'core')
      .map(toolSection)
      .join('\n\n'),
    'run-options': optionTable(RUN_OPTIONS),
    'contract-options': optionTable(CONTRACT_OPTIONS),
    warnings: table(
      ['Code', 'Meaning'],
      Object.entries(WARNINGS).map(([name, meaning]) => [code(name), meaning]),
    ),
    'command-line': commandSections(),
  },
  'settings.md': { settings: settingsTable() },
};

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
for (const [page, sections] of Object.entries(SECTIONS)) {
  const path = join(import.meta.dirname, '..', 'docs', page);
  const stored = readFileSync(path, 'utf8');
  let fresh = stored;
  for (const [name, text] of Object.entries(sections)) {
    const section = new RegExp(`(<!-- generated: ${name} -->\n).*?(<!-- end -->)`, 's');
    if (!section.test(fresh)) throw new Error(`docs/${page} has no section "${name}".`);
    fresh = fresh.replace(section, (_, start, end) => `${start}${text}\n${end}`);
  }
  if (fresh === stored) continue;
  if (!check) writeFileSync(path, fresh);
  else {
    console.error(`docs/${page} is stale. Run "npm run docs" and commit the result.`);
    process.exitCode = 1;
  }
}
