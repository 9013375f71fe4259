// Drives a program in a real terminal. A test that uses this declares `needs('tmux')`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLAUDE, PLUGIN_DIR } from './binaries.ts';
import { machineProgram } from './machine.ts';
import { until } from './wait.ts';

const DIALOG_GUARD_MS = 1000;

let terminals = 0;

class Terminal {
  #world;
  #socket;
  #exitFile;

  constructor(w) {
    this.#world = w;
    this.#socket = join(w.root, `tmux-${++terminals}`);
    this.#exitFile = `${this.#socket}.exit`;
  }

  /** A shell notes the exit code, since tmux now and then misses it. */
  start(command, columns, rows) {
    const noted = ['/bin/sh', '-c', 'trap : INT; "$@"; echo $? > "$0"', this.#exitFile, ...command];
    const size = ['-x', String(columns), '-y', String(rows)];
    const keepScreen = ['set-option', '-g', 'remain-on-exit', 'on'];
    this.tmux(...keepScreen, ';', 'new-session', '-d', ...size, ...noted);
  }

  /** The tmux server has the world's environment, so it ends with the world. */
  tmux(...args) {
    const { env, project } = this.#world;
    const own = ['-u', '-f', '/dev/null', '-S', this.#socket];
    const options = { env, cwd: project, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync(machineProgram('tmux'), [...own, ...args], options);
  }

  /** All that the program has shown, with wrapped lines joined. `colours` keeps their codes. */
  screen({ colours = false } = {}) {
    return this.tmux('capture-pane', '-p', '-J', '-S', '-', ...(colours ? ['-e'] : []));
  }

  /** As `until`, but more slowly, since each look starts a process. Its error shows the screen. */
  #until(probe, what, ms) {
    return until(() => probe() || sleep(40), what, ms).catch((error) => {
      throw new Error(`${error.message}\n${this.screen().trimEnd()}`);
    });
  }

  /** Waits for a text or a pattern, and gives the screen that has it. */
  shows(wanted, ms) {
    const has = (text) => (wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted));
    return this.#until(() => [this.screen()].find(has), `the screen to show ${wanted}`, ms);
  }

  type(text) {
    this.tmux('send-keys', '-l', '--', text);
  }

  /** Keys by their names in tmux, such as Enter, Escape, Down and C-c. */
  press(...keys) {
    this.tmux('send-keys', ...keys);
  }

  /** Types a line. Enter is sent once the line shows, since with the text it would count as pasted. */
  async enter(line) {
    const times = () => this.screen().split(line).length;
    const before = times();
    this.type(line);
    await this.#until(() => times() > before, `the terminal to echo "${line}"`);
    this.press('Enter');
  }

  /** Picks a numbered option of Claude Code's dialog, which distrusts keys sent as it opens. */
  async choose(number) {
    await this.shows(/❯ \d\. /);
    await sleep(DIALOG_GUARD_MS);
    this.type(String(number));
  }

  /** Waits for the program to end. Its screen stays readable. */
  async exitCode() {
    const w = this.#world;
    const written = () => w.exists(this.#exitFile) && w.read(this.#exitFile);
    return Number(await this.#until(written, 'the program to end'));
  }
}

/** Starts `command`, a program and its arguments, in the world's project. `env` has more variables. */
export function openTerminal(w, command, { columns = 80, rows = 50, env = {} } = {}) {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const terminal = new Terminal(w);
  terminal.start(['/usr/bin/env', ...variables, ...command], columns, rows);
  return terminal;
}

/** Answers beforehand what Claude Code asks on its first start. */
export function skipOnboarding(w, folder = w.home) {
  const path = join(folder, '.claude.json');
  const state = {
    ...(w.exists(path) && JSON.parse(w.read(path))),
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [w.env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] },
    projects: { [w.project]: { hasTrustDialogAccepted: true } },
  };
  w.write(path, JSON.stringify(state));
}

/** Interactive Claude Code with the plugin, at its prompt. It asks before each tool that is not allowed. */
export async function openClaude(w, args = [], options = {}) {
  const { binary = CLAUDE.binary, plugin = PLUGIN_DIR } = options;
  skipOnboarding(w);
  const log = join(w.root, `claude-${terminals}.log`);
  const own = ['--permission-mode', 'manual', '--plugin-dir', plugin, '--debug-file', log];
  // It would otherwise clone its marketplace from the internet.
  const env = { CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1', ...options.env };
  const terminal = openTerminal(w, [binary, ...own, ...args], { columns: 130, rows: 70, env });
  await terminal.shows('❯');
  // The prompt shows before the tools are there. This line is logged once they are.
  const hasTools = () => w.exists(log) && w.read(log).includes('Channel notifications skipped');
  await until(hasTools, 'Claude Code to connect to the bridge');
  return terminal;
}
