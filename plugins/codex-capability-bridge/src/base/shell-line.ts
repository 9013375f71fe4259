// Command lines for a person to paste, or for a host's settings. The bridge itself never runs one.

/** A program as a person starts it. */
export interface Program {
  words: string[];
  env: Record<string, string>;
}

function posixWord(word: string): string {
  return /^[\w./:-][\w./:=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell takes typographic quotes for plain ones. */
function powerShellString(text: string): string {
  return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

/** One argument. On Windows it suits cmd.exe too, where both shells can read it alike. */
export function typedWord(word: string, platform = process.platform): string {
  if (platform !== 'win32') return posixWord(word);
  if (/^[\p{L}\p{N}_./-]+$/u.test(word)) return word;
  return /[$`%"“”„]/.test(word) ? powerShellString(word) : `"${word}"`;
}

/** For PowerShell on Windows, and else for any POSIX shell. */
export function commandLine(words: string[], platform = process.platform): string {
  if (platform !== 'win32') return words.map(posixWord).join(' ');
  const quoted = words.map((word) => (/^-*\w[\w-]*$/.test(word) ? word : powerShellString(word)));
  return `& ${quoted.join(' ')}`;
}

function powerShellLine(folder: string, { words, env }: Program): string {
  const variables = Object.entries(env).map(
    ([name, value]) => `$env:${name}=${powerShellString(value)}`,
  );

  const goThere = `cd -LiteralPath ${powerShellString(folder)} -ErrorAction Stop`;
  return [goThere, ...variables, commandLine(words, 'win32')].join('; ');
}

/** Starts `program` in `folder`: for PowerShell on Windows, and else for any POSIX shell. */
export function shellLine(folder: string, program: Program, platform = process.platform): string {
  if (platform === 'win32') return powerShellLine(folder, program);
  const variables = Object.entries(program.env).map(
    ([name, value]) => `${name}=${posixWord(value)}`,
  );
  return `cd ${posixWord(folder)} && ${[...variables, ...program.words.map(posixWord)].join(' ')}`;
}
