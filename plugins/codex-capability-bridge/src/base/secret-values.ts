// Tells the secret values in a file of settings from the plain ones, and masks them in any text.

/** A shorter value turns up in harmless text, so it is masked only after its own name. */
const SHORTEST = 6;
const LONGEST = 20_000;

/** Words that make a name a secret's wherever they stand, as in `DB_PASS_REPLICA`. */
const SECRET_WORD =
  /pass(word|wd|phrase|code)|secret|(api|access|private|master|signing|encryption)_?key|(^|_)(pass|pwd?|salt|pepper|pin|credentials?|mnemonic)(_|\d|$)|(pass|pwd)$/;
/** These do so only at the end, and in code they are as likely a parser's or a table's. */
const SECRET_ENDING =
  /(key|token|signature|_auth)(_?(\d+|prod|production|staging|dev|test|live|old|new|b64|base64))?$|(^|_)token_/;
/** The value says something about a secret, or is a key of another kind. */
const ABOUT_SECRET =
  /_(len|length|min|max|ttl|expiry|expires?|expiration|lifetime|timeout|seconds|minutes|days|rounds|type|kind|mode|algorithm|name|header|prefix|path|file|dir|url|uri|host|endpoint|region|provider|manager|policy|enabled|required|field|limit|issuer|audience)$|(^|_)(sort|partition|primary|foreign|range|cache|routing|storage|index|translation)_?key$/;
/** What programs ship as their default, and what people write in place of a value. */
const NO_SECRET =
  /^(true|false|yes|no|on|off|null|none|nil|undefined|localhost|postgres(ql)?|mysql|redis|root|admin|guest|user|password|secret|token|test(ing)?|example|default|development|production|change-?me|required|optional|string|\d{0,3}|\W*|\$[({]?\w+[)}]?|<.*>)$/i;
/** As people write names: `eu`, `west2`, `SessionStore`, `20240131`, `4o`. */
const PLAIN_PIECE =
  /^(?:(?:[A-Z]{0,4}[a-z]{2,14}(?![a-z])|[A-Z]{1,14}(?![A-Za-z])|\d{1,8}(?!\d)){1,3}|\w{0,4})$/;
const WORDS = /^[a-z]{0,14}(?:[A-Z][a-z]{2,14}\d{0,2})+$/;

/** `NAME=value`, `name: value` and `"name": "value"`. A quoted value may have several lines. */
const ASSIGNMENT =
  /(?<![\w.-])([A-Za-z_][\w.-]{0,100})["']?[ \t]*(?:=>|[=:])[ \t]*(?:"((?:\\.|[^"\\]){0,20000})"|'([^']{0,20000})'|`([^`]{0,20000})`|(?![{[])(\S.*))/g;
/** As in a .netrc. */
const PASSWORD_WORD = /\bpassword[ \t]+(\S+)/g;
const PGPASS_LINE = /^[^\s:]+:(?:\d+|\*):[^\s:]+:[^\s:]+:(\S+)\r?$/gm;
const URL_PASSWORD = /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@/g;

/** Whether a machine made some part of `value`, or a person who wanted it not to be guessed. */
function looksRandom(value: string, shortestPiece: number): boolean {
  return value
    .split(/[^A-Za-z0-9]+/)
    .some(
      (piece) => piece.length >= shortestPiece && !PLAIN_PIECE.test(piece) && !WORDS.test(piece),
    );
}

function isSecretName(name: string, isCode = false): boolean {
  const words = name.replace(/([a-z])([A-Z])|[.-]/g, '$1_$2').toLowerCase();
  if (ABOUT_SECRET.test(words)) return false;
  return SECRET_WORD.test(words) || (!isCode && SECRET_ENDING.test(words));
}

function capturesOf(pattern: RegExp, text: string): string[] {
  return Array.from(text.matchAll(pattern), ([, capture = '']) => capture);
}

function assignedSecrets(text: string, isCode: boolean): string[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(
    ([whole, name = '', double, single, ticked, bare]) => {
      // In code, a value with no quotes is an expression.
      const value =
        double ?? single ?? ticked ?? (isCode ? '' : bare?.replace(/\s+#.*/, '').trim()) ?? '';
      if (NO_SECRET.test(value)) return [];
      if (!isSecretName(name, isCode) && !looksRandom(value, 8)) return [];
      return value.length < SHORTEST ? whole.trim() : [value, value.replaceAll('\\n', '\n')];
    },
  );
}

/** The secrets in the text of one file. */
export function secretValuesIn(text: string, isCode = false): string[] {
  const runs = text.match(/[\w+/-]{16,}={0,2}/g) ?? [];
  const isOneWord = !isCode && /^[^\s=:]+$/.test(text.trim());
  const values = [
    ...assignedSecrets(text, isCode),
    ...capturesOf(URL_PASSWORD, text),
    ...capturesOf(PGPASS_LINE, text),
    ...capturesOf(PASSWORD_WORD, /^\s*machine\s/m.test(text) ? text : ''),
    ...runs.filter((run) => looksRandom(run, 12)),
    ...(isOneWord ? [text.trim()] : []),
  ];
  return values.filter(
    (value) => value.length >= SHORTEST && value.length <= LONGEST && !NO_SECRET.test(value),
  );
}

const isWordCharacter = (character = ''): boolean => /[A-Za-z0-9]/.test(character);

/** Finds any of many values in one pass, also as JSON and URLs spell them. */
export class SecretValues {
  /** By their first characters, longest first. */
  private readonly byStart = new Map<string, string[]>();

  constructor(values: string[]) {
    const spellings = values.flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value.toWellFormed()),
    ]);
    for (const value of [...new Set(spellings)].sort((one, other) => other.length - one.length)) {
      const start = value.slice(0, SHORTEST);
      const alike = this.byStart.get(start) ?? [];
      alike.push(value);
      this.byStart.set(start, alike);
    }
  }

  get isEmpty(): boolean {
    return this.byStart.size === 0;
  }

  private valueAt(text: string, index: number): string | undefined {
    const candidates = this.byStart.get(text.slice(index, index + SHORTEST));
    return candidates?.find((value) => {
      if (!text.startsWith(value, index)) return false;
      // A password that is a word is not the middle of a longer one. In JSON, "\n" ends a word.
      const follows = isWordCharacter(text[index - 1]) && text[index - 2] !== '\\';
      const isInWord = follows || isWordCharacter(text[index + value.length]);
      return !isInWord || !/^[A-Za-z]{1,12}$/.test(value);
    });
  }

  replaceIn(text: string, mask: string): string {
    let masked = '';
    let copied = 0;
    for (let index = 0; index <= text.length - SHORTEST; index++) {
      const value = this.valueAt(text, index);
      if (!value) continue;
      // A short value is known with its name, and the name stays.
      const name = /^[\w.-]+["']?\s*[=:]\s*(?=["']?.{1,5}["']?$)/.exec(value)?.[0] ?? '';
      masked +=
        text.slice(copied, index) + (isSecretName(name.replace(/\W+$/, '')) ? name : '') + mask;
      copied = index + value.length;
      index = copied - 1;
    }
    return masked + text.slice(copied);
  }
}
