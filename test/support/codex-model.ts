// A scripted loopback stand-in for the model behind the Codex CLI, so that tests can drive the
// real Codex binary with no account, no usage and no network.
//
//   const model = await startModel([{ shell: 'echo hi > a.txt' }, { say: 'done' }]);
//   writeCodexHome(dir, { url: model.url });   // then run Codex with { CODEX_HOME: dir, ...model.env }
//
// Each model request takes one step. After a tool step Codex asks again, so a turn ends on `say`.
//   { say: 'text' }                              final answer
//   { shell: 'cmd', args?: {...} }               run a command; args adds exec_command arguments
//   { patch: '*** Begin Patch\n...' }            edit files; addFilePatch() builds one
//   { image: 'prompt', args?: {...} }            built-in image tool (needs the `images` option)
//   { tool: 'name', namespace?: 'mcp__x', args } any other function tool
//   { items: [...] }                             raw Responses output items
//   { status: 429, body?: {...}, headers? }      HTTP error
//   { fail: { code, message } }                  response.failed inside a 200 stream
//   { cut: true }                                close the stream before response.completed
//   { hang: true }                               open the stream and never finish it
// A schema that OpenAI's strict mode would refuse gets HTTP 400, and takes no step.
// Any step may add delayMs (wait first) and usage ({ input, output } tokens).
// A recorded request is { body, headers, tools, codeMode, userTexts, toolOutputs, afterTool, closed, closedAt }.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { strictModeFault } from './strict-mode.ts';
import { recordClose } from './wait.ts';

export const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

export function pngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  let crc = ~0;
  for (const byte of body) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  const out = Buffer.alloc(body.length + 8);
  out.writeUInt32BE(data.length);
  body.copy(out, 4);
  out.writeUInt32BE(~crc >>> 0, body.length + 4);
  return out;
}

/** A valid, single-colour PNG. */
export function makePng(width = 8, height = 8) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const row = Buffer.concat([Buffer.of(0), Buffer.alloc(width * 3, Buffer.of(230, 140, 40))]);
  return Buffer.concat([
    PNG_SIGNATURE,
    pngChunk('IHDR', header),
    pngChunk('IDAT', deflateSync(Buffer.concat(Array(height).fill(row)))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

/** Patch text that creates one file. */
export function addFilePatch(path, text) {
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `+${line}`);
  return ['*** Begin Patch', `*** Add File: ${path}`, ...lines, '*** End Patch', ''].join('\n');
}

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

/** Adds to a recorded model request the views that scripts and assertions need. */
function describe(request) {
  const input = request.body?.input ?? [];
  // Older models get tools in `tools`; newer ones get them as items of `input`.
  const specs = [...(request.body?.tools ?? []), ...input.flatMap((item) => item.tools ?? [])];
  request.tools = specs.flatMap((spec) =>
    spec.type === 'namespace'
      ? spec.tools.map((tool) =>
          spec.name === 'functions' ? tool.name : `${spec.name}.${tool.name}`,
        )
      : [spec.name ?? spec.type],
  );
  // In code mode the model has one JavaScript tool, `exec`, and reaches the others through it.
  request.codeMode = request.tools.includes('exec') && !request.tools.includes('exec_command');
  request.userTexts = input
    .filter((item) => item.role === 'user')
    .map((item) => textOf(item.content));
  request.toolOutputs = input
    .filter((item) => /_call_output$/.test(item.type))
    .map((item) => textOf(item.output));
  request.afterTool = /_call_output$/.test(input.at(-1)?.type ?? '');
}

function outputItems(step, id, codeMode) {
  const custom = (name, input) => [
    { type: 'custom_tool_call', call_id: `call_${id}`, name, input },
  ];
  const call = (namespace, name, args) => {
    if (codeMode) {
      const invoke = `await tools.${namespace ? `${namespace}__` : ''}${name}(${JSON.stringify(args)})`;
      return custom('exec', `${namespace === 'image_gen' ? 'generatedImage' : 'text'}(${invoke});`);
    }
    if (typeof args === 'string') return custom(name, args);
    return [
      {
        type: 'function_call',
        call_id: `call_${id}`,
        namespace,
        name,
        arguments: JSON.stringify(args),
      },
    ];
  };
  if ('items' in step) return step.items;
  if ('shell' in step)
    return call(undefined, 'exec_command', { cmd: step.shell, login: false, ...step.args });
  if ('patch' in step) return call(undefined, 'apply_patch', step.patch);
  if ('image' in step) return call('image_gen', 'imagegen', { prompt: step.image, ...step.args });
  if ('tool' in step) return call(step.namespace, step.tool, step.args ?? {});
  if ('say' in step) {
    const content = [{ type: 'output_text', text: step.say }];
    return [
      { type: 'message', id: `msg_${id}`, role: 'assistant', phase: 'final_answer', content },
    ];
  }
  throw new Error(`unknown step ${JSON.stringify(step)}`);
}

function sendJson(res, status, body, headers) {
  res.writeHead(status, { 'content-type': 'application/json', ...headers });
  res.end(JSON.stringify(body));
}

function play(res, step, id, codeMode) {
  if (step.status) {
    const body = step.body ?? { error: { message: `scripted HTTP ${step.status}` } };
    return sendJson(res, step.status, body, step.headers);
  }
  const items = step.hang || step.cut || step.fail ? [] : outputItems(step, id, codeMode);
  const emit = (type, fields) =>
    res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  res.writeHead(200, { 'content-type': 'text/event-stream', ...step.headers });
  emit('response.created', { response: { id: `resp_${id}` } });
  if (step.hang) return;
  for (const item of items) {
    if (item.type === 'message') {
      emit('response.output_item.added', { item: { ...item, content: [] } });
      emit('response.output_text.delta', { delta: textOf(item.content) });
    }
    emit('response.output_item.done', { item });
  }
  if (step.fail) emit('response.failed', { response: { id: `resp_${id}`, error: step.fail } });
  else if (!step.cut) {
    const { input = 100, output = 10 } = step.usage ?? {};
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    emit('response.completed', { response: { id: `resp_${id}`, usage } });
  }
  res.end();
}

/**
 * Starts the stand-in on a free loopback port.
 * @param script a list of steps, or (request, index) => step. A list that runs out answers HTTP 400.
 * @param options.png bytes that the image endpoints return
 * @param options.route (request) => { status?, body, headers? } | undefined; overrides any other endpoint
 * @returns `requests` holds model requests, `imageRequests` image calls, `otherRequests` the rest.
 *   `env` makes the stand-in Codex's HTTPS proxy, which records and refuses every outside connection.
 */
export async function startModel(script = [], { png = makePng(), route } = {}) {
  let index = 0;
  const closing = new AbortController();
  const model = {
    url: '',
    env: {},
    png,
    requests: [],
    imageRequests: [],
    otherRequests: [],
    setScript(next) {
      script = next;
      index = 0;
    },
    close() {
      closing.abort();
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };

  async function handle(req, res) {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    const raw = Buffer.concat(chunks).toString();
    const body = raw && /json/.test(req.headers['content-type']) ? JSON.parse(raw) : raw;
    const request = { method: req.method, path: req.url.split('?')[0], headers: req.headers, body };

    if (req.method === 'POST' && request.path.endsWith('/responses')) {
      describe(request);
      recordClose(request, res);
      const id = model.requests.push(request);
      const format = body.text?.format;
      const fault = format?.strict && strictModeFault(format.schema);
      if (fault) {
        const message = `Invalid schema for response_format '${format.name}': ${fault}.`;
        const error = { message, type: 'invalid_request_error', code: 'invalid_json_schema' };
        return sendJson(res, 400, { error });
      }
      const at = index++;
      const step = typeof script === 'function' ? await script(request, at) : script[at];
      if (!step) throw new Error(`the script has no step ${at + 1}`);
      if (step.delayMs) await sleep(step.delayMs, undefined, { signal: closing.signal });
      return play(res, step, id, request.codeMode);
    }
    const isImage = /\/images\/(generations|edits)$/.test(request.path);
    (isImage ? model.imageRequests : model.otherRequests).push(request);
    const routed = await route?.(request);
    if (routed) return sendJson(res, routed.status ?? 200, routed.body, routed.headers);
    if (isImage)
      return sendJson(res, 200, { created: 1, data: [{ b64_json: png.toString('base64') }] });
    // With a ChatGPT login, newer Codex versions fail `account/read` unless this answers.
    if (request.path.endsWith('/accounts/check')) {
      const origin = model.url.replace('http:', 'https:'); // must be HTTPS; a custom provider never dials it
      const account = {
        id: 'made-up',
        workspace_backend_origin: origin,
        account_routing_override: 'NO_CONSTRAINT',
      };
      return sendJson(res, 200, { accounts: [account] });
    }
    sendJson(res, 404, { error: { message: 'not part of the stand-in' } });
  }

  const server = createServer((req, res) =>
    handle(req, res).catch((error) => {
      // Codex does not retry a 400, so a broken script fails the turn at once.
      if (res.headersSent) res.destroy();
      else sendJson(res, 400, { error: { message: `stand-in: ${error.message}` } });
    }),
  );
  server.on('connect', (req, socket) => {
    model.otherRequests.push({ method: 'CONNECT', path: req.url, headers: req.headers });
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  model.url = `http://127.0.0.1:${server.address().port}`;
  model.env = {
    HTTPS_PROXY: model.url,
    https_proxy: model.url,
    NO_PROXY: '127.0.0.1',
    no_proxy: '127.0.0.1',
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${model.url}/oauth/token`,
  };
  return model;
}

/**
 * Writes a CODEX_HOME whose every endpoint is the stand-in, and returns `dir`.
 * @param options.url the stand-in's url
 * @param options.images true adds a made-up ChatGPT login, which unlocks the image tool
 * @param options.plan that login's plan
 * @param options.model 'gpt-5.5' calls tools directly; 'gpt-5.6-sol' uses code mode; null is Codex's default
 * @param options.retries Codex's request and stream retry limits
 * @param options.features extra [features] entries; with `plugins: true` Codex dials out unless given `model.env`
 * @param options.toml extra TOML: top-level keys first, then tables
 */
export function writeCodexHome(
  dir,
  { url, images = false, plan = 'plus', model = 'gpt-5.5', retries = 0, features = {}, toml = '' },
) {
  const flags = {
    remote_plugin: false,
    apps: false,
    plugins: false,
    enable_request_compression: false,
    ...features,
  };
  const config = [
    model ? `model = "${model}"` : '',
    'model_provider = "standin"',
    `chatgpt_base_url = "${url}/backend-api/"`,
    'cli_auth_credentials_store = "file"',
    'check_for_update_on_startup = false',
    toml,
    '[analytics]\nenabled = false',
    '[feedback]\nenabled = false',
    '[features]',
    ...Object.entries(flags).map(([name, on]) => `${name} = ${on}`),
    '[model_providers.standin]',
    'name = "standin"',
    `base_url = "${url}/v1"`,
    'wire_api = "responses"',
    `requires_openai_auth = ${images}`,
    `request_max_retries = ${retries}`,
    `stream_max_retries = ${retries}`,
  ];
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, 'config.toml'), `${config.filter(Boolean).join('\n')}\n`);
  if (images) {
    const claims = {
      email: 'nobody@example.invalid',
      'https://api.openai.com/auth': {
        chatgpt_plan_type: plan,
        chatgpt_account_id: 'made-up',
        chatgpt_user_id: 'made-up',
      },
    };
    const idToken = [{ alg: 'none' }, claims, 'unsigned']
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const tokens = {
      id_token: idToken,
      access_token: 'made-up',
      refresh_token: 'made-up',
      account_id: 'made-up',
    };
    // A recent last_refresh keeps Codex from trying to refresh the tokens.
    writeFileSync(
      join(dir, 'auth.json'),
      JSON.stringify({ auth_mode: 'chatgpt', tokens, last_refresh: new Date() }),
    );
  }
  return dir;
}
