import { parseArgs } from 'node:util';
import type { Diagnosis } from '../agents/diagnosis.ts';
import { shutDownAgents } from '../agents/registry.ts';
import { errorCode, invalid, messageOf } from '../base/errors.ts';
import { AGENT_NAMES, VERSION } from '../base/product.ts';
import { redactDeep } from '../base/redact.ts';
import { choice, optional } from '../base/schema.ts';
import { hookMain } from '../hooks/main.ts';
import { install, setup, uninstall } from '../setup/commands.ts';
import { failedWith } from '../tasks/result.ts';
import { callWhole } from '../tools/whole.ts';
import { lookOf, printableDeep, printableJson } from '../tools/wording/printable.ts';
import { worded } from '../tools/wording/worded.ts';
import { cleanCommand } from './clean.ts';
import type { CliCommand } from './command.ts';
import { COMMANDS } from './commands.ts';
import { doctorFromOutside } from './doctor.ts';
import { COMMON_FLAGS, type Manual, seeHelp, type Values } from './flags.ts';
import { gateCommand } from './gate.ts';
import { CLEAN, DOCTOR, GATE, helpOrVersion, MANUALS, overview } from './help.ts';
import { terminalHost } from './host.ts';
import { recoverMain, workerMain } from './internal.ts';
import { printJson, printOutcome } from './output.ts';
import { EXIT_CANCELLED, exitCodeOf, renderDiagnoses } from './render.ts';
import { parseServerFlags } from './serve.ts';
import { refuseStrayQuote } from './stray-quote.ts';
import { openTerminalClient, voiceFor } from './terminal-client.ts';
import { pageMain, uiCommand } from './ui.ts';
import { watchTask } from './watch.ts';

const agentName = optional(choice(...AGENT_NAMES));

function print(text: string): number {
  console.log(text);
  return 0;
}

async function doctor(argv: string[]): Promise<number> {
  const { values } = parseArgs({ args: argv, options: { ...COMMON_FLAGS, ...DOCTOR.options } });
  const about = helpOrVersion(values, 'doctor', DOCTOR);
  if (about) return print(about);
  const host = terminalHost();
  const report = await doctorFromOutside(
    { '--project-dir': values['project-dir'] },
    agentName.parse(values.agent, '--agent'),
    host,
  );
  host.view.close();
  const shown = redactDeep(worded(report, voiceFor(values.json)));
  const checks = printableDeep(shown).checks as unknown as Diagnosis[];
  print(values.json ? printableJson(shown) : renderDiagnoses(checks, lookOf(process.stdout)));
  return report.healthy ? 0 : 1;
}

type Standalone = (argv: string[]) => Promise<number> | number;

/** A command that calls no tool. */
function withFlags(
  name: string,
  manual: Manual,
  run: (values: Values, words: string[]) => Promise<number> | number,
): Standalone {
  return (argv) => {
    const options = { ...COMMON_FLAGS, ...manual.options };
    const { values, positionals } = parseArgs({ args: argv, options, allowPositionals: true });
    const about = helpOrVersion(values, name, manual);
    if (about) return print(about);
    return run(values, positionals);
  };
}

const STANDALONE: Record<string, Standalone> = {
  setup,
  install,
  uninstall,
  clean: withFlags('clean', CLEAN, cleanCommand),
  gate: withFlags('gate', GATE, gateCommand),
  doctor,
  status: doctor,
  ui: uiCommand,
  help: ([name = 'help']) =>
    name === 'help' || name.startsWith('-') ? print(overview()) : runCommand(name, ['--help']),
  version: () => print(VERSION),
  'internal-hook': hookMain,
  'internal-page': pageMain,
  'internal-worker': workerMain,
  'internal-recover': recoverMain,
};

async function callTool(command: CliCommand, values: Values, words: string[]): Promise<number> {
  const agent = agentName.parse(values.agent, '--agent') ?? 'codex';
  const session = openTerminalClient(values);
  const call = await command.toCall(values, words, agent, session);
  if (!call) {
    session.host.view.close();
    console.error('Nothing was changed.');
    return EXIT_CANCELLED;
  }
  const [tool, args, shown] = call;
  const outcome = command.follows
    ? await watchTask(session, String(args.taskId), !!values.json)
    : await callWhole((name, page) => session.call(name, page, shown), tool, args);
  session.host.view.close();
  await shutDownAgents();
  if (values.json) printJson(outcome, command.follows ? 0 : 2);
  else printOutcome(outcome);
  const isRunning = (outcome.status ?? outcome.taskStatus) === 'running';
  if (session.host.signal.aborted && isRunning) return EXIT_CANCELLED;
  return command.exitCode && outcome.taskId
    ? command.exitCode(outcome, values)
    : exitCodeOf(outcome);
}

async function runCommand(name: string, argv: string[]): Promise<number> {
  const standalone = Object.hasOwn(STANDALONE, name) && STANDALONE[name];
  if (standalone) return standalone(argv);
  const command = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  if (!command) throw invalid(`There is no command "${name}".`, seeHelp());
  const options = { ...COMMON_FLAGS, ...command.options };
  const { values, positionals } = parseArgs({ args: argv, options, allowPositionals: true });
  const about = helpOrVersion(values, name, command);
  if (about) return print(about);
  return callTool(command, values, positionals);
}

/** Runs all that is not a server's start, and turns any fault into a message and an exit code. */
export async function runCommandLine(argv: string[]): Promise<number> {
  const [first = '', ...rest] = argv;
  try {
    if (process.platform === 'win32') refuseStrayQuote(rest, MANUALS[first]);
    if (!first.startsWith('-')) return await runCommand(first, rest);
    if (argv.includes('--help') || argv.includes('-h')) return print(overview());
    if (argv.includes('--version')) return print(VERSION);
    parseServerFlags(argv);
    throw invalid('These arguments are no command.', seeHelp());
  } catch (error) {
    const isUsage = errorCode(error)?.toString().startsWith('ERR_PARSE_ARGS');
    const help = seeHelp(Object.hasOwn(MANUALS, first) ? first : undefined);
    const fault = isUsage ? invalid(messageOf(error), help) : error;
    const asJson = argv.includes('--json');
    const outcome = redactDeep(worded(failedWith(fault), voiceFor(asJson)));
    if (asJson) printJson(outcome);
    else printOutcome(outcome);
    return exitCodeOf(outcome);
  }
}
