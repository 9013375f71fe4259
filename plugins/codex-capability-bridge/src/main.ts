import { parseArgs } from 'node:util';
import { BridgeError, errorCode, messageOf } from './base/errors.ts';
import { redactDeep } from './base/redact.ts';
import { runCommand, show } from './cli/cli.ts';
import { serve } from './cli/serve.ts';
import { failedWith } from './tasks/result.ts';

const [STRING, SWITCH] = [{ type: 'string' }, { type: 'boolean' }] as const;
const SERVER_FLAGS = { agents: STRING, tools: STRING, wait: STRING, 'project-dir': STRING, config: STRING };

function main(argv: string[]): Promise<number> {
  const [first, ...rest] = argv;
  if (first !== undefined && !first.startsWith('-')) return runCommand(first, rest);
  const { values } = parseArgs({
    args: argv,
    options: { ...SERVER_FLAGS, help: { ...SWITCH, short: 'h' }, version: SWITCH },
  });
  const { help, version, ...flags } = values;
  if (help || version) return runCommand(help ? 'help' : 'version', []);
  return serve(Object.fromEntries(Object.entries(flags).map(([name, value]) => [`--${name}`, value])));
}

function report(error: unknown): number {
  const isUsage = errorCode(error)?.toString().startsWith('ERR_PARSE_ARGS');
  const fault = isUsage ? new BridgeError('invalid_request', messageOf(error), 'See "codex-bridge --help".') : error;
  return show({ ...redactDeep(failedWith(fault)) }, process.argv.includes('--json'));
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});
process.exitCode = await Promise.resolve(process.argv.slice(2)).then(main).catch(report);
// Stdin, or the pruning of old records, would keep the process alive.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
