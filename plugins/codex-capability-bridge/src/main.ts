import { runCommandLine } from './cli/cli.ts';
import { serve, serverFlagsIn } from './cli/serve.ts';

async function main(argv: string[]): Promise<number> {
  // A host gives its server a pipe, so this is a person.
  if (argv.length === 0 && process.stdin.isTTY) return runCommandLine(['help']);
  const flags = serverFlagsIn(argv);
  return flags ? serve(flags) : runCommandLine(argv);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});
process.exitCode = await main(process.argv.slice(2));
// Stdin, or the pruning of old records, would keep the process alive.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
