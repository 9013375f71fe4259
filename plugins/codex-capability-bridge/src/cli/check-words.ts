// Turns the text of --check into a program and its arguments. No shell ever sees it.
import { invalid } from '../base/errors.ts';
import { parseOrUndefined } from '../base/schema.ts';

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"/.source;
/** On Windows a backslash separates folders, and escapes nothing. */
const PIECE = process.platform === 'win32' ? `'[^']*'|"[^"]*"` : `${QUOTED}|\\\\.`;
const PIECES = new RegExp(PIECE, 'gs');
const WORDS = new RegExp(`(?:${PIECE}|\\S)+`, 'gs');
const SHELL_SYNTAX = /[|&;<>()$`*?\n]+|(?<=^|\s)[~#]|\{\S*,\S*\}|^\w+=/;
const CLOSE_QUOTE =
  process.platform === 'win32'
    ? 'Close the quote. In cmd.exe, only double quotes hold words together.'
    : 'Close the quote.';

function unquoted(piece: string): string {
  if (piece.startsWith('\\')) return piece.slice(1);
  const inside = piece.slice(1, -1);
  const hasEscapes = piece.startsWith('"') && process.platform !== 'win32';
  return hasEscapes ? inside.replace(/\\(["\\$`])/g, '$1') : inside;
}

/** What a shell would act on: all that is outside quotes, and substitutions between double quotes. */
function exposed(line: string): string {
  return line.replace(PIECES, (piece) => {
    const active = piece.startsWith('"') ? piece.replace(/\\.|[^$`]/gs, '') : '';
    return `-${active}`;
  });
}

export function checkWords(text: string): unknown[] {
  const line = text.trim();
  const json = parseOrUndefined(line);
  if (Array.isArray(json)) return json;
  if (/^\[(\S|\s*["'])/.test(line))
    throw invalid(`--check ${line} is not JSON.`, 'Write it as --check "npm test".');
  const bare = exposed(line);
  if (/["']/.test(bare)) throw invalid(`--check ${line} leaves a quote open.`, CLOSE_QUOTE);
  const syntax = SHELL_SYNTAX.exec(bare)?.[0];
  if (syntax) {
    throw invalid(
      `--check ${line} has the shell syntax ${JSON.stringify(syntax)}, but a check runs with no shell.`,
      'Give each command a --check of its own, quote what is plain text, or put the line in a script.',
    );
  }
  return Array.from(line.matchAll(WORDS), ([word]) => word.replace(PIECES, unquoted));
}
