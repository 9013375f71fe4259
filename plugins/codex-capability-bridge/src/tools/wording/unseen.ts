// Characters that a reader would not see for what they are. The page's client holds this file too.

/** Control codes, and the marks that would show text in another order than it has. */
export const MISLEADING = /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Those, and all that takes no room. In code, any of them can be the whole change. */
const UNSEEN = /[^\P{Cc}\t\r]|[\p{Cf}\p{Zl}\p{Zp}]/gu;

function codeOf(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `‹U+${digits.padStart(4, '0')}›`;
}

/** Spells out what is unseen in a line of one file's diff. `content` are the lines that quote the file. */
export function revealerFor(content: string[]): (line: string) => string {
  const isAllCrlf = content.every((line) => line.endsWith('\r'));
  return (line) => {
    const bare = isAllCrlf ? line.replace(/\r$/, '') : line;
    return bare.replaceAll('\r', '␍').replace(UNSEEN, codeOf);
  };
}
