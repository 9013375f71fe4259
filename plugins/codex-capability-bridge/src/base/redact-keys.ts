// Private keys in PEM form. A header or a footer with no key beside it is code or prose, and stays.

const KEY_MASK = '[PRIVATE_KEY_REDACTED]';

const HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/.source;
const FOOTER = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/.source;

/** Its body is any text, since a diff, a quotation or source code puts its own marks around each line. */
const WHOLE_KEY = new RegExp(
  `${HEADER}((?:(?!-----)[\\s\\S]){0,20000})-{5,6}END [A-Z0-9 ]{0,50}-----`,
  'g',
);
const CIPHER = /(?:[\s\S]{0,80}DEK-Info: [\w,-]{1,80})?/.source;
const GAP = /(?:\\[nr]|[\s>"',+-]){0,40}/.source;
const RUN = /[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*/.source;
/** A long name in camel case is a run of the same letters. */
const NOT_A_NAME = /(?=[A-Za-z+/]{0,30}(?:\d|[A-Z]{2}))/.source;
/** A key that was cut short has no footer, so its body is matched by form. */
const CUT_KEY = new RegExp(
  `${HEADER}${CIPHER}${GAP}${NOT_A_NAME}${RUN}(?:${GAP}${RUN}){0,400}`,
  'g',
);

const KEY_DATA = /[A-Za-z0-9+/]{32}/;
const BARE_LINE = /^[\s>+-]{0,40}[A-Za-z0-9+/=]{0,200}\r?$/;
const BEFORE_FOOTER = new RegExp(`(?=${FOOTER})`);

function isKeyBody(body: string): boolean {
  if (KEY_DATA.test(body)) return true;
  const lines = body.split(/\n|(?:\\r)?\\n/);
  return lines.length > 2 && lines.every((line) => BARE_LINE.test(line));
}

/** Masks the lines of a key with which `text` ends. A hunk or a tail can show them without their header. */
function maskLastLines(text: string): string {
  const lines = text.split('\n');
  const first = lines.findLastIndex((line) => !BARE_LINE.test(line)) + 1;
  const start = lines.findIndex((line, index) => index >= first && KEY_DATA.test(line));
  if (start === -1) return text;
  // The last line is what stands before the footer on its own line, such as a diff's mark.
  const mark = lines.at(-1)?.replace(/[A-Za-z0-9/=].*/, '');
  return [...lines.slice(0, start), KEY_MASK, mark].join('\n');
}

export function maskPrivateKeys(text: string): string {
  const parts = text
    .replace(WHOLE_KEY, (whole, body: string) => (isKeyBody(body) ? KEY_MASK : whole))
    .replace(CUT_KEY, KEY_MASK)
    .split(BEFORE_FOOTER);
  return parts
    .map((part, index) => (index < parts.length - 1 ? maskLastLines(part) : part))
    .join('');
}
