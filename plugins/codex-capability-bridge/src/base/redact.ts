import { maskPrivateKeys } from './redact-keys.ts';
import { isObject } from './schema.ts';

/** The most characters that a private key is expected to take. */
export const LONGEST_SECRET = 20_000;

export const MASK = '[REDACTED]';
const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|(?:db|smtp|user|admin)_pass|secret_key_base|(?:api|access|secret|private)[_-]?key)/
    .source;

/** `token` at the start of a word. In JSON text, a word also starts after the letter of `\n`. */
function atWordStart(token: RegExp): RegExp {
  return new RegExp(`(?<!(?<!\\\\)[A-Za-z0-9])(?:${token.source})`, `g${token.flags}`);
}

// Each pattern starts at a literal or at the edge of a word, and none can fail after an unbounded scan from many
// starts. That keeps the whole pass linear. `x{20}x*` stands for `x{20,}`, which overflows V8's stack on a long run.
const TOKENS: [RegExp, string][] = [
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
/** Python puts letters before some quotes. */
const OPENING = /^[bfr]{0,2}(\\"|["'`])/;
/** One word. A comma, semicolon or ampersand ends it only before a space or the next `name=`. */
const BARE_END = /[\s"'`]|\\[nr"]|[,;&]{1,2}(?:[\s"'`]|$|[\w.-]{1,40}=)/g;
/** Enough of a value to tell what it is. */
const SAMPLE_CHARS = 80;
/** Values that name or compute a secret, and hold none. */
const REFERENCE = /^(?:\$\{|\$\(|\$[A-Z_]+$|\{\{|\{[a-z_.]+\}$|%[rs]$|%\w+%$|<[\w -]+>$|\W{0,3}$)/;
const CODE =
  /^(?:[([{]|[A-Za-z_][\w.?]*(?:\[|[(<](?:$|\D))|(?:this|self|process|os|env|config|settings|options|args|req)\.|(?:await|new|true|false|null|undefined|none|nil|string|str|u?int\d+array)\W*$)/i;
const EMAIL =
  /(?<![\w.%+-])[\w.%+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,8}\.[A-Za-z]{2,24}/g;
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, 'i');
/** Where the next file of a diff begins. */
export const FILE_START = /^(?=diff --git |--- \S.*\r?\n\+\+\+ )/m;

/** Words as a person writes them: `while`, `LEFT_PAREN`, `form.newPassword`. Random letters are not. */
const WORDS =
  /^(?:[ ._-]{0,2}(?:(?:[A-Z][a-z]|[a-z]?)[a-z]{1,13}(?![a-z])|Id|[A-Z]{1,14}(?![A-Za-z])))+$/;
/** With one of these before it, "token" means a credential. Alone, it may be a parser's. */
const CREDENTIAL =
  /(?:access|auth|api|app|bearer|refresh|session|secret|private|client|bot|csrf|oauth|git(?:hub|lab)|npm|slack)[_.-]?$/i;
/** How far before a name its context is read. */
const CONTEXT_CHARS = 300;
const VARIABLE = /^[A-Za-z_][\w.]*(?=\s*[,)}]| (?:or|if|\?\??|\|\|) |\r?\n[\s+-]*\))/;

/** Where a value ends: at its closing quote or, failing that, with its line. */
function valueEnd(text: string, start: number, quote: string): number {
  if (!quote) {
    BARE_END.lastIndex = start;
    return BARE_END.exec(text)?.index ?? text.length;
  }
  let end = start;
  while (end < text.length && text[end] !== '\n' && !text.startsWith(quote, end))
    end += text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1;
  return Math.min(end, text.length);
}

/** A value that is given to a secret's name. */
interface Assignment {
  /** The text before the name, which may hold the start of a longer name. */
  before: string;
  name: string;
  operator: string;
  value: string;
  /** The value and what follows it. */
  sample: string;
  isQuoted: boolean;
}

/** Whether the name starts an item between brackets, as an argument or a field does. */
function isListItem(before: string): boolean {
  const start = before.slice(0, before.search(/(?<![\w.])[\w.]*$/));
  const previous = start.replace(/^[+-]/gm, '').trimEnd().at(-1) ?? '';
  if (previous === '(' || previous === '{') return true;
  return previous === ',' && /[({]/.test(start.replace(/\([^()]*\)|\{[^{}]*\}/g, ''));
}

/** In `login(password=entered)` and `self.password=entered`, the value is a variable. */
function passesVariable({ before, value, sample }: Assignment): boolean {
  if (/\b(?:self|this)\.\w*$/.test(before.slice(-50)) && WORDS.test(value.replace(/;$/, '')))
    return true;
  const variable = VARIABLE.exec(sample)?.[0];
  if (!variable || !WORDS.test(variable)) return false;
  // A hunk of a diff may not show the bracket that opens a long call.
  const isOwnLine = /(?:^|\n)[+-]?[ \t]+\w*$/.test(before) && /^[\w.]+,\r?(?:\n|$)/.test(sample);
  return isOwnLine || isListItem(before);
}

/** A credential is made by a machine, so a word under the plain name "token" is none. */
function isParsersToken({ before, name, value }: Assignment): boolean {
  if (name !== 'token' && name !== 'Token') return false;
  return WORDS.test(value) && !CREDENTIAL.test(before.slice(-20));
}

/** Answers quote code and prose, where `token = next()`, `password: string` and `f(token=token)` hide nothing. */
function isSecret(assignment: Assignment): boolean {
  const { name, operator, value, isQuoted } = assignment;
  if (REFERENCE.test(value) || /^(?:[\w-]{0,11}|Bearer )\[(?:\w+_)?REDACTED\]\)*$/.test(value))
    return false;
  if (isQuoted) return !isParsersToken(assignment);
  const isUpperCase = name === name.toUpperCase();
  // In a line of an env file, a bracket is just a character of the password.
  if (isUpperCase && operator === '=') return true;
  if (CODE.test(value) || value.replace(/\W+$/, '').toLowerCase() === name.toLowerCase())
    return false;
  const looksSecret = operator === '=' || isUpperCase || (value.length >= 6 && /\d/.test(value));
  return looksSecret && !passesVariable(assignment);
}

/** In source code, a value with no quotes is an expression, unless it is a `NAME=value` in a string or a comment. */
function isExpression({ name, operator, value, isQuoted }: Assignment): boolean {
  if (isQuoted) return /^(?:[\W\d]*%\w)+\W*$/.test(value);
  const isSetting = operator === '=' && name === name.toUpperCase();
  return /^[/!~-]|[([]|\w\.\w|^[\d_]+\W*$/.test(value) || !(isSetting || /\d/.test(value));
}

function maskAssignments(text: string, isCode: boolean): string {
  let masked = '';
  let copied = 0;
  for (const { 0: whole, 1: name = '', 2: operator = '', index } of text.matchAll(ASSIGNMENT)) {
    if (index < copied) continue;
    const after = index + whole.length;
    const [opening = '', quote = ''] = OPENING.exec(text.slice(after, after + 4)) ?? [];
    const start = after + opening.length;
    const sample = text.slice(start, start + SAMPLE_CHARS);
    // In `"Password: " + name` the quote closes a string.
    if (quote && /^(?:\s|[),;](?:[\s;)]|$))/.test(sample)) continue;
    const before = text.slice(Math.max(index - CONTEXT_CHARS, 0), index);
    const value = sample.slice(0, valueEnd(sample, 0, quote));
    const assignment = { before, name, operator, value, sample, isQuoted: quote !== '' };
    if (!isSecret(assignment) || (isCode && isExpression(assignment))) continue;
    masked += text.slice(copied, start) + MASK;
    copied = valueEnd(text, start, quote);
    // The bracket that closes a call is no part of its last argument.
    if (!quote && text[copied - 1] === ')' && isListItem(before)) copied--;
  }
  return masked + text.slice(copied);
}

function maskFile(text: string, emails: boolean, isCode: boolean): string {
  let masked = maskPrivateKeys(text);
  for (const [pattern, replacement] of TOKENS) masked = masked.replace(pattern, replacement);
  masked = maskAssignments(masked, isCode);
  return emails ? masked.replace(EMAIL, '[EMAIL_REDACTED]') : masked;
}

/** Masks secrets in `text`, and in a diff file by file. Call it before cutting: half a secret is no longer recognised. */
export function redact(text: string, emails = false, isCode = false): string {
  return text
    .split(FILE_START)
    .map((file) => maskFile(file, emails, isCode))
    .join('');
}

/** How many masks a JSON value shows. */
export function masksIn(value: unknown): number {
  return JSON.stringify(value)?.match(/\[(?:PRIVATE_KEY_|EMAIL_)?REDACTED\]/g)?.length ?? 0;
}

function isSecretField(key: string, value: unknown): boolean {
  if (typeof value !== 'string') return false;
  const match = SECRET_KEY.exec(key);
  if (!match) return false;
  const before = key.slice(0, match.index);
  const sample = value.slice(0, SAMPLE_CHARS);
  return isSecret({ before, name: match[0], operator: ':', value: sample, sample, isQuoted: true });
}

/** Masks every string in a JSON value, but for those under the keys in `keep`. */
export function maskStrings<T>(
  whole: T,
  maskText: (text: string) => string,
  keep?: ReadonlySet<string>,
): T {
  // A long list repeats most of its strings.
  const known = new Map<string, string>();
  function mask(value: unknown): unknown {
    if (typeof value === 'string') {
      if (!known.has(value)) known.set(value, maskText(value));
      return known.get(value);
    }
    if (Array.isArray(value)) return value.map(mask);
    if (!isObject(value)) return value;
    const copy = { ...value };
    for (const key of Object.keys(copy))
      if (!keep?.has(key)) copy[key] = isSecretField(key, copy[key]) ? MASK : mask(copy[key]);
    return copy;
  }
  return mask(whole) as T;
}

export function redactDeep<T>(whole: T, emails = false, keep?: ReadonlySet<string>): T {
  return maskStrings(whole, (text) => redact(text, emails), keep);
}

/** A finding's `code`, where the line is part of a longer secret. */
export const HIDDEN_LINE = MASK;
