import { isObject } from './schema.ts';

/** The most characters that a private key is expected to take. */
export const LONGEST_SECRET = 20_000;

const MASK = '[REDACTED]';
const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|(?:db|smtp|user|admin)_pass|secret_key_base|(?:api|access|secret|private)[_-]?key)/
    .source;

/** `token` at the start of a word. In JSON text, a word also starts after the letter of `\n`. */
function atWordStart(token: RegExp): RegExp {
  return new RegExp(`(?<!(?<!\\\\)[A-Za-z0-9])(?:${token.source})`, `g${token.flags}`);
}

// Each pattern starts at a literal or at the edge of a word, and none can fail after an unbounded scan from many
// starts. That keeps the whole pass linear. `x{20}x*` stands for `x{20,}`, which overflows V8's stack on a long run.
const KEY_BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/.source;
/** Any text, since a diff, a quotation or source code puts its own marks around each line. */
const WHOLE_KEY = /(?:(?!-----)[\s\S]){0,20000}-{5,6}END [A-Z0-9 ]{0,50}-----/.source;
/** A key that was cut short has no END line, so its body is matched by form. */
const CUT_KEY =
  /(?:[\s\S]{0,80}DEK-Info: [\w,-]{1,80})?(?:(?:\\[nr]|[\s>"',+-]){0,40}[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*){0,400}/
    .source;

const TOKENS: [RegExp, string][] = [
  [new RegExp(`${KEY_BEGIN}(?:${WHOLE_KEY}|${CUT_KEY})`, 'g'), '[PRIVATE_KEY_REDACTED]'],
  // "Bearer" is an English word too: what follows must hold a digit or be longer than a word.
  [
    atWordStart(/(Bearer)[ \t]{1,8}(?=[\w.~+/=-]{0,19}\d|[\w.~+/=-]{20})[\w.~+/=-]+/i),
    `$1 ${MASK}`,
  ],
  [
    /(Authorization\\?["']?:[ \t]{0,8}\\?["']?(?:Bearer|Basic|Token))[ \t]{1,8}[\w.~+/=-]+/gi,
    `$1 ${MASK}`,
  ],
  [atWordStart(/sk-[\w-]{20}[\w-]*/), `sk-${MASK}`],
  [atWordStart(/gh[pousr]_\w{20}\w*/), `gh_${MASK}`],
  [atWordStart(/github_pat_\w{20}\w*/), `github_pat_${MASK}`],
  [atWordStart(/(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|npm_[A-Za-z0-9]{36}/), MASK],
  [atWordStart(/(?:xox[abprs]-|glpat-|[sr]k_live_)[\w-]{10}[\w-]*/), MASK],
  [atWordStart(/eyJ(?<![_-]eyJ)[\w-]{8,2000}\.eyJ[\w-]*(?:\.[\w-]+)?/), MASK],
  [/(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}@/g, `$1${MASK}@`],
];

/** A secret's name and what assigns to it: `=`, `:`, `:=`, `=>` before a quote, or `: type =`. */
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME})\\\\?["']?\\]?([ \\t]{0,40}(?::[ \\t]?\\w{1,20} =(?= )|:=|=>(?= ?["'])|:(?!:)|=(?![=>]))[ \\t]{0,40})`,
  'gi',
);
const QUOTE = /^(?:\\"|["'`])/;
/** One word. A comma, semicolon or ampersand ends it only before a space or the next `name=`. */
const BARE_END = /[\s"'`]|\\[nr"]|[,;&]{1,2}(?:[\s"'`]|$|[\w.-]{1,40}=)/g;
/** Enough of a value to tell what it is. */
const SAMPLE_CHARS = 80;
/** Values that name or compute a secret, and hold none. */
const REFERENCE = /^(?:\$\{|\$\(|\$[A-Z_]+$|\{\{|%\w+%$|<[\w -]+>$|\W{0,3}$)/;
const CODE =
  /^(?:[([{]|[A-Za-z_][\w.?]*(?:\[|[(<](?:$|\D))|(?:this|self|process|os|env|config|settings|options|args|req)\.|(?:await|new|true|false|null|undefined|none|nil|string|str|u?int\d+array)\W*$)/i;
const EMAIL =
  /(?<![\w.%+-])[\w.%+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,8}\.[A-Za-z]{2,24}/g;
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, 'i');

/** Where a value ends: at its closing quote or, failing that, with its line. */
function valueEnd(text: string, start: number, quote: string): number {
  if (!quote) {
    BARE_END.lastIndex = start;
    return BARE_END.exec(text)?.index ?? text.length;
  }
  let end = start;
  while (end < text.length && text[end] !== '\n' && !text.startsWith(quote, end))
    end += text[end] === '\\' ? 2 : 1;
  return Math.min(end, text.length);
}

/** Answers quote code and prose, where `token = next()`, `password: string` and `f(token=token)` hide nothing. */
function isSecret(name: string, operator: string, value: string, isQuoted: boolean): boolean {
  if (REFERENCE.test(value) || /^(?:[\w-]{0,11}|Bearer )\[(?:\w+_)?REDACTED\]$/.test(value))
    return false;
  const isUpperCase = name === name.toUpperCase();
  // In a line of an env file, a bracket is just a character of the password.
  if (isQuoted || (isUpperCase && operator === '=')) return true;
  if (CODE.test(value) || value.replace(/\W+$/, '').toLowerCase() === name.toLowerCase())
    return false;
  return operator === '=' || isUpperCase || (value.length >= 6 && /\d/.test(value));
}

function maskAssignments(text: string): string {
  let masked = '';
  let copied = 0;
  for (const { 0: whole, 1: name = '', 2: operator = '', index } of text.matchAll(ASSIGNMENT)) {
    if (index < copied) continue;
    const after = index + whole.length;
    const quote = QUOTE.exec(text.slice(after, after + 2))?.[0] ?? '';
    const start = after + quote.length;
    const sample = text.slice(start, start + SAMPLE_CHARS);
    // In `"Password: " + name` the quote closes a string.
    if (quote && /^(?:\s|[),;](?:[\s;)]|$))/.test(sample)) continue;
    if (!isSecret(name, operator, sample.slice(0, valueEnd(sample, 0, quote)), quote !== ''))
      continue;
    masked += text.slice(copied, start) + MASK;
    copied = valueEnd(text, start, quote);
  }
  return masked + text.slice(copied);
}

/** Masks secrets in `text`. Call it before cutting: half a secret is no longer recognised. */
export function redact(text: string, emails = false): string {
  let masked = text;
  for (const [pattern, replacement] of TOKENS) masked = masked.replace(pattern, replacement);
  masked = maskAssignments(masked);
  return emails ? masked.replace(EMAIL, '[EMAIL_REDACTED]') : masked;
}

/** Masks every string in a JSON value, but for those under the keys in `keep`. */
export function redactDeep<T>(value: T, emails = false, keep?: ReadonlySet<string>): T {
  if (typeof value === 'string') return redact(value, emails) as T;
  if (Array.isArray(value)) return value.map((entry) => redactDeep(entry, emails, keep)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, entry]) => {
    if (keep?.has(key)) return [key, entry];
    return [
      key,
      typeof entry === 'string' && entry && SECRET_KEY.test(key)
        ? MASK
        : redactDeep(entry, emails, keep),
    ];
  });
  return Object.fromEntries(entries) as T;
}
