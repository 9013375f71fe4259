// A scratch machine for one test: a home, a project, the pinned CLIs, and scripted models on loopback.
import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { CLAUDE, CODEX, SERVER } from './binaries.ts';
import { claudeEnv, startClaudeModel } from './claude-model.ts';
import { Client, parseJson } from './client.ts';
import { startModel, writeCodexHome } from './codex-model.ts';
import { buildPath, IS_WINDOWS, processesUnder, SYSTEM_ENV } from './machine.ts';
import { until } from './wait.ts';

const GIT_CONFIG =
  '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n';
/** The one place outside PATH and the home folder where the bridge looks for Codex. */
const HAS_CODEX_DESKTOP = ['/Applications/Codex.app', '/Applications/ChatGPT.app'].some(existsSync);

/** Merges environments. Undefined removes a variable. */
function mergeEnv(...layers) {
  return Object.fromEntries(
    Object.entries(Object.assign({}, ...layers)).filter(([, value]) => value !== undefined),
  );
}

class World {
  #children = new Set();
  #clients = [];
  #codex;

  constructor({ name = 'project', homeName = 'home', inTemp = false, codex }) {
    this.#codex = CODEX[codex || 'new'];
    // Sandboxes let a write task write all of /tmp and TMPDIR, and Codex makes no helper aliases for a home there.
    const parent = IS_WINDOWS ? tmpdir() : inTemp ? '/tmp' : '/var/tmp';
    this.root = realpathSync.native(mkdtempSync(join(parent, 'bridge-')));
    this.home = join(this.root, homeName);
    this.project = join(this.root, name);
    this.bin = join(this.root, 'bin');
    this.tmp = inTemp ? this.root : join(this.root, 'tmp');
    this.codexHome = join(this.home, '.codex');
    this.bridgeHome = join(this.home, '.codex-bridge');
    for (const folder of [this.home, this.project, this.tmp])
      mkdirSync(folder, { recursive: true });
  }

  get codexBinary() {
    return this.#codex.binary;
  }

  /** Here and below, a relative path starts at the project. */
  path(...parts) {
    return resolve(this.project, ...parts);
  }

  /** Creates the folders above the file, and returns its absolute path. */
  write(path, content, options) {
    // The programs in `bin` are links to the machine's own, which a write would go through.
    if (
      existsSync(this.path(path)) &&
      !realpathSync.native(this.path(path)).startsWith(this.root + sep)
    ) {
      throw new Error(`${path} leads out of the world. Remove the link first.`);
    }
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content, options);
    return this.path(path);
  }

  read(path, encoding = 'utf8') {
    return readFileSync(this.path(path), encoding);
  }

  exists(path) {
    return existsSync(this.path(path));
  }

  /** Git's output, without the last newline. Throws when it fails. */
  git(...args) {
    const options = {
      cwd: this.project,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    };
    return execFileSync('git', args, options).trimEnd();
  }

  /** The built server, as a connected Client. `handshake: false` leaves `initialize` to the test. */
  async bridge({ env, cwd = this.project, handshake = true, ...options } = {}) {
    const client = new Client({ ...options, cwd, env: mergeEnv(this.env, env) });
    this.#clients.push(client);
    if (handshake) await client.initialize(options);
    return client;
  }

  /** Runs a program to { code, signal, stdout, stderr }. The promise has the running process as `child`. */
  run(file, args = [], { env, cwd = this.project, input } = {}) {
    const child = spawn(file, args, { cwd, env: mergeEnv(this.env, env) });
    this.#children.add(child);
    child.stdin.on('error', () => {}).end(input);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (chunk) => {
        output[stream] += chunk;
      });
    }
    const ended = new Promise((done, fail) => {
      child.once('error', fail).once('close', (code, signal) => done({ code, signal, ...output }));
    });
    return Object.assign(ended, { child });
  }

  cli(args, options) {
    return this.run(process.execPath, [SERVER, ...args], options);
  }

  codex(args, options) {
    return this.run(this.codexBinary, args, options);
  }

  /** `claude -p`, with its `events` parsed and the last as `result`. With no prompt, `args` is the whole command line. */
  claude(args, prompt, options) {
    const print = prompt === undefined ? [] : ['-p', '--output-format', 'stream-json', '--verbose'];
    const running = this.run(CLAUDE.binary, [...print, ...args], { ...options, input: prompt });
    const parsed = running.then((ended) => {
      const events = ended.stdout.split('\n').flatMap((line) => parseJson(line) ?? []);
      return { ...ended, events, result: events.findLast((event) => event.type === 'result') };
    });
    return Object.assign(parsed, { child: running.child });
  }

  /** Every live process that came from this world, bridges included, as { pid, command }. Empty on Windows. */
  processes() {
    return processesUnder(this.root);
  }

  async close() {
    await Promise.all(
      this.#clients.map((client) => Promise.race([client.close(2000), exitOf(client.child)])),
    );
    for (const child of this.#children) child.kill('SIGKILL');
    await until(
      () => this.processes().map(({ pid }) => kill(pid)).length === 0,
      "the world's processes to end",
    );
    await Promise.all([this.codexModel?.close(), this.claudeModel?.close()]);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Unlike `close`, this does not wait for a grandchild that holds the pipes. */
function exitOf(child) {
  return child.exitCode ?? child.signalCode ?? new Promise((done) => child.once('exit', done));
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/**
 * @param t anything with `after(fn)`
 * @param options.codex the Codex on PATH: 'new' (default), 'old' or false
 * @param options.codexScript and `codexModel`: the arguments of startModel
 * @param options.codexHome options of writeCodexHome, or false for no such folder
 * @param options.claude whether Claude Code is on PATH and has a made-up key. Default: true
 * @param options.claudeScript and `claudeModel`: the arguments of startClaudeModel
 * @param options.config the bridge's config.json
 * @param options.env more variables; undefined removes one
 * @param options.programs names of more programs of the machine to put on PATH. See `needs`
 * @param options.files { path: content } in the project
 * @param options.git whether the project is a repository, with `files` as its first commit. Default: true
 * @param options.name and `homeName`: the names of the project's folder and of the home
 * @param options.inTemp puts everything inside /tmp and TMPDIR
 */
export async function createWorld(t, options = {}) {
  const { codex = 'new', codexHome = {}, claude = true, config, files = {}, git = true } = options;
  const w = new World(options);
  t.after(() => w.close());

  w.codexModel = await startModel(options.codexScript, options.codexModel);
  w.claudeModel = await startClaudeModel(options.claudeScript, options.claudeModel);
  if (codexHome) writeCodexHome(w.codexHome, { url: w.codexModel.url, ...codexHome });

  const appData = {
    APPDATA: join(w.home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(w.home, 'AppData', 'Local'),
  };
  w.env = mergeEnv(
    SYSTEM_ENV,
    w.codexModel.env,
    claudeEnv(w.claudeModel, {
      home: w.home,
      extra: claude ? {} : { ANTHROPIC_API_KEY: undefined },
    }),
    IS_WINDOWS && { TEMP: w.tmp, TMP: w.tmp, ...appData },
    !codex && HAS_CODEX_DESKTOP && { CODEX_CLI_PATH: join(w.bin, 'codex') },
    {
      PATH: buildPath(
        w.bin,
        { codex: codex && w.codexBinary, claude: claude && CLAUDE.binary },
        options.programs,
      ),
      TMPDIR: w.tmp,
      CODEX_HOME: w.codexHome,
      CODEX_BRIDGE_HOME: w.bridgeHome,
      CODEX_BRIDGE_DISABLE_NPX: '1',
      GIT_CONFIG_NOSYSTEM: '1',
    },
    options.env,
  );

  w.write(join(w.home, '.gitconfig'), GIT_CONFIG);
  if (config) {
    mkdirSync(w.bridgeHome, { mode: 0o700 });
    w.write(join(w.bridgeHome, 'config.json'), JSON.stringify(config));
  }
  for (const [path, content] of Object.entries(files)) w.write(path, content);
  if (git) {
    w.git('init', '--quiet');
    w.git('add', '--all');
    w.git('commit', '--quiet', '--allow-empty', '--message', 'Start');
  }
  return w;
}

/** A world with neither CLI, for unit tests. It needs no package of test/package.json. */
export function createBareWorld(t, options) {
  return createWorld(t, { ...options, codex: false, claude: false });
}

/** Gives a script, which has no test context, something with `after(fn)`. */
export async function withCleanUp(use) {
  const cleanUps = [];
  try {
    return await use({ after: (cleanUp) => cleanUps.push(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

/** A world for a script. It is removed when `use` ends. Its Codex starts as slowly as a user's, for the benchmark. */
export function withWorld(options, use) {
  const programs = ['lsb_release', ...(options.programs ?? [])];
  return withCleanUp(async (t) => use(await createWorld(t, { ...options, programs })));
}
