import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { Approval } from '../rpc/mcp-server.ts';
import { lookOf, printable } from '../tools/wording/printable.ts';
import { wrap } from './layout.ts';

/** Gives the line that the person typed, or undefined for none. */
export type Prompt = (question: string) => Promise<string | undefined>;

/** Ctrl-D and an aborted `signal` both leave the question unanswered. */
export async function readReply(
  question: string,
  signal: AbortSignal,
  onInterrupt: () => void,
): Promise<string | undefined> {
  if (signal.aborted || process.stdin.readableEnded) return undefined;
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  reader.on('SIGINT', onInterrupt);
  try {
    const closed = once(reader, 'close').then(() => undefined);
    const reply = await Promise.race([reader.question(printable(question), { signal }), closed]);
    if (reply === undefined) process.stderr.write('\n');
    return reply?.trim();
  } catch {
    return undefined;
  } finally {
    reader.close();
  }
}

export async function askYesOrNo(prompt: Prompt, question: string): Promise<Approval> {
  const reply = await prompt(`${question} [y/N] `);
  if (reply === undefined) return 'unanswered';
  return /^y(es)?$/i.test(reply) ? 'approved' : 'declined';
}

/** Options have letters, since a number may well be an answer in the person's own words. */
export async function askInWords(
  prompt: Prompt,
  question: string,
  options: string[],
): Promise<string | undefined> {
  const { columns } = lookOf(process.stderr);
  const letters = [...'abcdefghijklmnopqrstuvwxyz'].slice(0, options.length);
  const lines = [
    wrap(question, columns),
    ...letters.map((letter, index) => wrap(options[index] ?? '', columns, `  ${letter}) `)),
    `${options.length > 0 ? 'A letter, or your own words' : 'Your answer'} (Enter skips): `,
  ];
  const reply = await prompt(lines.join('\n'));
  if (!reply) return undefined;
  if (options.includes(reply)) return reply;
  return options[letters.indexOf(reply.toLowerCase())] ?? reply;
}
