import { VERSION } from '../base/product.ts';
import { COMMANDS } from './commands.ts';
import { COMMON_FLAGS, type Flag, type Manual, one, toggle, type Values } from './flags.ts';
import { wrap } from './layout.ts';

const COLUMNS = 80;

export const CLEAN = {
  usage: '[ID…]',
  summary: 'Show and free what the bridge keeps.',
  notes: 'Unsettled work and saved copies go only by name, with the whole id.',
  options: {
    yes: toggle('Free caches and settled tasks, or all that is kept of the named tasks.'),
  },
} satisfies Manual;

export const DOCTOR = {
  usage: '',
  summary: 'Check the installation, at no usage.',
  notes: '"status" is another name for it.',
  options: { agent: one('codex|claude', 'Check this agent only.') },
} satisfies Manual;

export const GATE = {
  usage: '[plans] [on|off|SEVERITY]',
  summary: 'Have the other agent review each turn, or plan.',
  notes:
    'A finding of SEVERITY or above sends the author back: critical, high (which "on" means), medium or low. "plans" switches the gate for the plans of Claude Code. With no word, it shows both.',
  options: {},
} satisfies Manual;

export const UI = {
  usage: '',
  summary: 'Open the tasks, diffs and pictures in a browser.',
  notes:
    'It returns at once. The page is served on 127.0.0.1 until some minutes after its last tab closes. With --json, it prints {url} on one line.',
  options: { 'no-open': toggle('Print the link, which works once, and start no browser.') },
} satisfies Manual;

export const MANUALS: Record<string, Manual> = {
  ...COMMANDS,
  gate: GATE,
  ui: UI,
  clean: CLEAN,
  doctor: DOCTOR,
};

function twoColumns(rows: [term: string, meaning: string][]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  const lines = rows.map(([term, meaning]) => wrap(meaning, COLUMNS, `  ${term.padEnd(width)}  `));
  return lines.join('\n');
}

function flagList(flags: Record<string, Flag>): string {
  return twoColumns(
    Object.entries(flags).map(([name, { value, help }]) => [
      value ? `--${name} ${value}` : `--${name}`,
      help,
    ]),
  );
}

function synopsis(name: string, { usage }: Manual): string {
  return `codex-bridge ${name} ${usage}`.trimEnd();
}

/** The manual's page says once, in its overview, what every command takes. */
export function helpFor(name: string, manual: Manual, common: object = COMMON_FLAGS): string {
  const flags = { ...manual.options, ...common };
  const parts = [
    `Usage: ${synopsis(name, manual)}`,
    wrap(`${manual.summary} ${manual.notes ?? ''}`.trimEnd(), COLUMNS),
    Object.keys(flags).length > 0 && flagList(flags),
  ];
  return parts.filter(Boolean).join('\n\n');
}

export function overview(): string {
  const commands = twoColumns([
    ...Object.entries(MANUALS).map(([name, manual]): [string, string] => [
      synopsis(name, manual).replace(' [PATH…]', ''),
      manual.summary,
    ]),
    ['codex-bridge setup', 'Register in a host. Also install, uninstall.'],
  ]);
  return `codex-bridge: Claude Code and Codex hand each other tasks.

Usage:
${commands}

An ID may be cut to its first characters. With none, the latest task is meant.
After any command: --help, --json, --project-dir DIR, --version

With no command and no terminal, it serves MCP on stdio. The server's flags:
--agents, --tools, --wait SECONDS|none, --config, --project-dir

Exit codes: 0 done, 1 failed or unhealthy, 2 wrong input, 3 refused by policy,
4 agent missing or logged out, 5 busy or rate-limited, 124 timed out,
130 cancelled.`;
}

/** What `--help` or `--version` prints, where one of them was given. */
export function helpOrVersion(values: Values, name: string, manual: Manual): string | undefined {
  if (values.help) return helpFor(name, manual);
  return values.version ? VERSION : undefined;
}
