// On Windows, the backslash that ends "my folder\" escapes the quote. The path then takes in the
// rest of the line, so that a flag such as --isolate is lost. PowerShell's Tab writes such paths.

import { parseArgs } from 'node:util';
import { invalid } from '../base/errors.ts';
import { COMMON_FLAGS, type Flag, type Manual } from './flags.ts';

const PATH_VALUES = ['PATH', 'DIR', 'FILE', 'FOLDER'];

export function refuseStrayQuote(args: string[], manual?: Manual): void {
  const options: Record<string, Flag> = { ...COMMON_FLAGS, ...manual?.options };
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option' || !token.value?.includes('"')) continue;
    if (!PATH_VALUES.includes(options[token.name]?.value ?? '')) continue;
    throw invalid(
      `The path of --${token.name} holds a quote: ${token.value}`,
      'A backslash before a closing quote escapes it. End the path with "/" instead.',
    );
  }
}
