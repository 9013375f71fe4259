// A fake Codex CLI, for faults that the real one cannot be made to show. fake-codex.ts describes its script.
import { appendFileSync, closeSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [scriptFile, ...args] = process.argv.slice(2);
const { version, on, log, ignoreSigterm, ignoreStdinClose } = JSON.parse(
  readFileSync(scriptFile, 'utf8'),
);
const record = (entry) =>
  appendFileSync(log, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const stayAlive = () => setInterval(() => {}, 1000);
const write = (stream, data) => new Promise((done) => stream.write(data, done));

let threadId = 'fake-thread';
const turnId = 'fake-turn';
const turn = (status, error = null) => ({ id: turnId, items: [], status, error });
const notify = (method, params) => ({ send: { method, params: { threadId, ...params } } });

function openThread({ threadId: resumed, cwd, model }) {
  threadId = resumed ?? threadId;
  const settings = {
    model: model ?? 'fake-model',
    modelProvider: 'openai',
    cwd,
    sandbox: { type: 'readOnly' },
  };
  return { result: { thread: { id: threadId, cwd, turns: [] }, ...settings } };
}

const DEFAULTS = {
  '--version': () => ({ raw: `codex-cli ${version}\n` }),
  startup: () => [],
  initialize: ({ clientInfo }) => ({
    result: {
      userAgent: `${clientInfo?.name}/${version}`,
      platformFamily: 'unix',
      platformOs: 'linux',
    },
  }),
  'config/read': () => ({ result: { config: { mcp_servers: {} }, origins: {} } }),
  'account/read': () => ({
    result: {
      account: { type: 'chatgpt', email: 'nobody@example.invalid', planType: 'plus' },
      requiresOpenaiAuth: true,
    },
  }),
  'command/exec': ({ command }) => ({
    result: {
      exitCode: 0,
      stdout: String(command).includes('CODEX_NETWORK_PROXY_ACTIVE') ? '1\n' : '',
      stderr: '',
    },
  }),
  'thread/start': openThread,
  'thread/resume': openThread,
  'turn/start': () => [{ begin: true }, { say: 'done' }, { complete: 'completed' }],
  'turn/interrupt': () => [{ result: {} }, { complete: 'interrupted' }],
};

function defaultSteps({ id, method, params }) {
  if (DEFAULTS[method]) return DEFAULTS[method](params ?? {});
  return id === undefined
    ? []
    : { error: { code: -32600, message: `Invalid request: unknown variant \`${method}\`` } };
}

async function play(steps, message) {
  for (const step of [steps].flat()) {
    const next = (more) => play(more, message);
    if (step === 'default') await next(defaultSteps(message));
    else if (step === 'silence') stayAliveUnlessServing(message);
    else if ('begin' in step)
      await next([
        { result: { turn: turn('inProgress') } },
        notify('turn/started', { turn: turn('inProgress') }),
      ]);
    else if ('complete' in step)
      await next(notify('turn/completed', { turn: turn(step.complete, step.error) }));
    else if ('say' in step)
      await next({
        item: { type: 'agentMessage', id: 'fake-item', text: step.say, phase: 'final_answer' },
      });
    else if ('item' in step) await next(notify('item/completed', { turnId, item: step.item }));
    else if ('result' in step || 'error' in step) await next({ send: { id: message.id, ...step } });
    else if ('send' in step) await next({ raw: `${JSON.stringify(step.send)}\n` });
    else if ('raw' in step) await write(process.stdout, step.raw.repeat(step.times ?? 1));
    else if ('bytes' in step) await write(process.stdout, Buffer.from(step.bytes));
    else if ('stderr' in step) await write(process.stderr, step.stderr.repeat(step.times ?? 1));
    else if ('delayMs' in step) await sleep(step.delayMs);
    else if ('closeStdout' in step) closeSync(1);
    else if ('kill' in step) process.kill(process.pid, step.kill);
    else if ('exit' in step) process.exit(step.exit);
    else throw new Error(`Unknown step ${JSON.stringify(step)}`);
  }
}

/** A server lives until its stdin closes; `--version` has nothing else to wait for. */
function stayAliveUnlessServing({ method }) {
  if (method === '--version') stayAlive();
}

const handle = (message) => play(on[message.method] ?? 'default', message);

record({ args, cwd: process.cwd(), env: process.env });
if (ignoreSigterm) process.on('SIGTERM', () => {});
if (args.includes('--version')) await handle({ method: '--version' });
else {
  await handle({ method: 'startup' });
  createInterface({ input: process.stdin })
    .on('line', (line) => {
      const message = JSON.parse(line);
      record({ message });
      if (message.method) void handle(message);
    })
    .on('close', () => (ignoreStdinClose ? stayAlive() : process.exit(0)));
}
