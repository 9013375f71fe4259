import { parseArgs } from 'node:util';
import type { Diagnosis } from '../agents/diagnosis.ts';
import { shutDownAgents } from '../agents/registry.ts';
import type { Flags } from '../base/config.ts';
import { errorCode, invalid, messageOf } from '../base/errors.ts';
import { AGENT_NAMES, VERSION } from '../base/product.ts';
import { redactDeep } from '../base/redact.ts';
import { choice, type JsonObject, optional } from '../base/schema.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { install, setup, uninstall } from '../setup/commands.ts';
import { failedWith } from '../tasks/result.ts';
import { dispatch } from '../tools/dispatch.ts';
import { withoutEmptyFields } from '../tools/shorten.ts';
import type { Outcome } from '../tools/tool.ts';
import { modelVoice, terminalVoice, type Voice, worded } from '../tools/wording/worded.ts';
import { cleanCommand } from './clean.ts';
import { COMMANDS, type Values } from './commands.ts';
import { doctorFromOutside } from './doctor.ts';
import { HELP, SEE_HELP } from './help.ts';
import { hookMain } from './hooks/main.ts';
import { recoverMain, workerMain } from './internal.ts';
import { EXIT_CANCELLED, exitCodeOf, renderBody, renderDiagnoses, renderStatus } from './render.ts';
import { parseServerFlags } from './serve.ts';
import { printable, terminalHost } from './terminal.ts';

const COMMON = {
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
  'project-dir': { type: 'string' },
} as const;
const agentName = optional(choice(...AGENT_NAMES));

function print(text: string): number {
  console.log(text);
  return 0;
}

/** The command line is the user's own, so every core tool is open to it, and it waits for as long as a task takes. */
function flagsFrom(values: Values): Flags {
  return {
    '--project-dir': values['project-dir'] as string | undefined,
    '--tools': 'core',
    '--agents': 'codex,claude',
    '--wait': 'none',
  };
}

function show(outcome: Outcome, asJson: boolean): number {
  if (asJson) print(JSON.stringify(withoutEmptyFields(outcome), null, 2));
  else {
    const diff = outcome.diff as string | undefined;
    const body = diff?.replace(/\n$/, '') ?? renderBody(outcome);
    const status = diff === undefined ? renderStatus(outcome) : '';
    if (body) print(process.stdout.isTTY ? printable(body) : body);
    if (status) console.error(printable(status));
  }
  return exitCodeOf(outcome);
}

/** Scripts get the same words as a model. */
function voiceFor(asJson: unknown): Voice {
  return asJson ? modelVoice(true) : terminalVoice;
}

/** Calls a tool, and joins all pages of a diff. */
async function callWhole(
  tool: string,
  args: JsonObject,
  values: Values,
  host: Host,
): Promise<Outcome> {
  const call = (more: JsonObject) =>
    dispatch(tool, { ...args, ...more }, flagsFrom(values), host, voiceFor(values.json));
  let { outcome } = await call({});
  while (outcome.nextOffset !== undefined) {
    const { outcome: page } = await call({ offset: outcome.nextOffset });
    outcome = page.failure ? page : { ...page, offset: 0, diff: `${outcome.diff}${page.diff}` };
  }
  return outcome;
}

async function doctor(argv: string[]): Promise<number> {
  const { values } = parseArgs({ args: argv, options: { ...COMMON, agent: { type: 'string' } } });
  if (values.help || values.version) return print(values.help ? HELP : VERSION);
  const report = await doctorFromOutside(
    { '--project-dir': values['project-dir'] },
    agentName.parse(values.agent, '--agent'),
    terminalHost(),
  );
  const shown = redactDeep(worded(report, voiceFor(values.json)));
  print(
    values.json
      ? JSON.stringify(shown, null, 2)
      : renderDiagnoses(shown.checks as unknown as Diagnosis[]),
  );
  return report.healthy ? 0 : 1;
}

function clean(argv: string[]): Promise<number> | number {
  const options = { ...COMMON, yes: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args: argv, options, allowPositionals: true });
  if (values.help || values.version) return print(values.help ? HELP : VERSION);
  return cleanCommand(values, positionals);
}

const STANDALONE: Record<string, (argv: string[]) => Promise<number> | number> = {
  setup,
  install,
  uninstall,
  clean,
  doctor,
  status: doctor,
  help: () => print(HELP),
  version: () => print(VERSION),
  'internal-hook': hookMain,
  'internal-worker': workerMain,
  'internal-recover': recoverMain,
};

async function runCommand(name: string, argv: string[]): Promise<number> {
  const standalone = Object.hasOwn(STANDALONE, name) && STANDALONE[name];
  if (standalone) return standalone(argv);
  const command = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  if (!command) throw invalid(`There is no command "${name}".`, SEE_HELP);
  const parsed = parseArgs({
    args: argv,
    options: { ...COMMON, ...command.options },
    allowPositionals: true,
  });
  const values: Values = parsed.values;
  if (values.help || values.version) return print(values.help ? HELP : VERSION);
  const [tool, args] = await command.toCall(
    values,
    parsed.positionals,
    agentName.parse(values.agent, '--agent') ?? 'codex',
  );
  const host = terminalHost();
  const outcome = await callWhole(tool, args, values, host);
  host.clear();
  await shutDownAgents();
  const code = show(outcome, !!values.json);
  if (host.signal.aborted && outcome.status === 'running') return EXIT_CANCELLED;
  // "cancel" has done its job once the task has ended, in whatever way.
  return name === 'cancel' && outcome.taskId ? Number(outcome.status === 'running') : code;
}

/** Runs all that is not a server's start, and turns any fault into a message and an exit code. */
export async function runCommandLine(argv: string[]): Promise<number> {
  const [first = '', ...rest] = argv;
  try {
    if (!first.startsWith('-')) return await runCommand(first, rest);
    if (argv.includes('--help') || argv.includes('-h')) return print(HELP);
    if (argv.includes('--version')) return print(VERSION);
    parseServerFlags(argv);
    throw invalid('These arguments are no command.', SEE_HELP);
  } catch (error) {
    const isUsage = errorCode(error)?.toString().startsWith('ERR_PARSE_ARGS');
    const fault = isUsage ? invalid(messageOf(error), SEE_HELP) : error;
    const asJson = argv.includes('--json');
    return show(redactDeep(worded(failedWith(fault), voiceFor(asJson))), asJson);
  }
}
