import { redact } from '../base/redact.ts';

const NAME_CHARS = 48;
/** Codex's imagegen skill writes a prompt as labelled lines, and the others are alike in a set. */
const SUBJECT_LINE = /^\W*(?:primary request|subject)\W*:(.+)$/im;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A file name, without its extension, from the first words of a prompt in any script. */
export function nameAfter(prompt = '', redactEmails?: boolean): string {
  const subject = redact(SUBJECT_LINE.exec(prompt)?.[1] ?? prompt, redactEmails);
  const words =
    subject
      .toLowerCase()
      .normalize()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const characters = [...words.join('-')];
  const start = characters.slice(0, NAME_CHARS).join('');
  const isCutInWord = (characters[NAME_CHARS] ?? '-') !== '-';
  const name = isCutInWord ? start.replace(/-[^-]*$/, '') : start;
  if (!name) return 'image';
  return WINDOWS_DEVICE.test(name) ? `${name}-image` : name;
}
