import { isObject } from './schema.ts';

const MASK = '[REDACTED]';
const SECRET_NAME = /(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key)/.source;

// Each pattern starts at a literal or at the edge of a word, and none can fail after an unbounded scan from many
// starts. That keeps the whole pass linear.
const TOKENS: [RegExp, string][] = [
  // A key that was cut short has no END line, so its body is matched by form.
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]{0,200}DEK-Info: [\w,-]{1,80})?[\w+/=\s\\]*(?:-----END [A-Z ]{0,50}-----)?/g,
    '[PRIVATE_KEY_REDACTED]',
  ],
  // "Bearer" is an English word too: what follows must hold a digit or be longer than a word.
  [/\b(Bearer)[ \t]{1,8}(?=[\w.~+/=-]{0,19}\d|[\w.~+/=-]{20})[\w.~+/=-]+/gi, `$1 ${MASK}`],
  [/\b(Authorization["']?:[ \t]{0,8}["']?(?:Bearer|Basic))[ \t]{1,8}[\w.~+/=-]+/gi, `$1 ${MASK}`],
  [/(?<![A-Za-z0-9])sk-[\w-]{20}[\w-]*/g, `sk-${MASK}`],
  [/(?<![A-Za-z0-9])gh[pousr]_\w{20}\w*/g, `gh_${MASK}`],
  [/(?<![A-Za-z0-9])github_pat_\w{20}\w*/g, `github_pat_${MASK}`],
  [/\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abprs]-[\w-]{10}[\w-]*|npm_[A-Za-z0-9]{36})/g, MASK],
  [/(:\/\/[^\s:/@]{1,100}:)[^\s/@]{1,200}@/g, `$1${MASK}@`],
];

const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME})(\\\\?["']?[ \\t]{0,8}(?::|=(?![=>]))[ \\t]{0,8})(\\\\?"[^"\\n]{1,4096}"|'[^'\\n]{1,4096}'|[^\\s"'\`,;&]+)`,
  'gi',
);
const EMAIL = /(?<![\w.%+-])[\w.%+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,8}\.[A-Za-z]{2,24}/g;
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, 'i');

function maskAssignment(whole: string, name: string, operator: string, value: string): string {
  if (value.includes('REDACTED]')) return whole;
  const quote = /^(\\?"|')/.exec(value)?.[0];
  if (quote) return `${name}${operator}${quote}${MASK}${quote}`;
  // Answers quote code and prose, where `token = next()` and `password: string` hide nothing.
  const isShellStyle = operator === '=' || name === name.toUpperCase();
  const looksSecret = /\d/.test(value) && value.length >= 6 && !/[([{]/.test(value);
  return isShellStyle || looksSecret ? `${name}${operator}${MASK}` : whole;
}

/** Masks secrets in `text`. Call it before cutting: half a secret is no longer recognised. */
export function redact(text: string, emails = false): string {
  let masked = text;
  for (const [pattern, replacement] of TOKENS) masked = masked.replace(pattern, replacement);
  masked = masked.replace(ASSIGNMENT, maskAssignment);
  return emails ? masked.replace(EMAIL, '[EMAIL_REDACTED]') : masked;
}

/** Masks every string in a JSON value, but for those under the keys in `keep`. */
export function redactDeep<T>(value: T, emails = false, keep?: ReadonlySet<string>): T {
  if (typeof value === 'string') return redact(value, emails) as T;
  if (Array.isArray(value)) return value.map((entry) => redactDeep(entry, emails, keep)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, entry]) => {
    if (keep?.has(key)) return [key, entry];
    return [key, typeof entry === 'string' && entry && SECRET_KEY.test(key) ? MASK : redactDeep(entry, emails, keep)];
  });
  return Object.fromEntries(entries) as T;
}
