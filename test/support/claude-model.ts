// A scripted loopback stand-in for the Anthropic Messages API, for driving the real `claude` CLI
// without an account.
//
//   const model = await startClaudeModel([{ call: 'doctor', input: {} }, { say: 'done' }]);
//   spawn(claude, ['-p', 'hi'], { env: claudeEnv(model, { home }) });
//   model.toolResults();  // what the CLI handed back to the model
//   await model.close();
//
// A script is a list of steps (one per main-loop request; a step may be a function) or one function
// (request) => step. A step is a string (same as { say }) or an object with any of:
//   say: 'text'                       assistant text
//   think: 'text', model: 'name'      a thinking block; the model that the reply names
//   call: 'suffix', input: {...}      call the offered (or deferred MCP) tool with that name, or ending with it
//   calls: [{ call, input }, ...]     several tool calls in one message
//   force: true                       use `call` as the literal name, even if it was not offered
//   delayMs: 500                      wait before answering
//   hang: true                        never answer
//   status: 429, type, message, headers   answer with an HTTP error
// When a list runs out, the model says "done". Side requests (session titles and the like) get
// options.side and consume no step. A retry after an HTTP error is a new request and takes the next step.
// A recorded request is { index, at, url, headers, body, tools, deferredTools, system, text, toolResults,
// closed, closedAt }.
import { createServer } from 'node:http';
import { delimiter, dirname } from 'node:path';
import { recordClose } from './wait.ts';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textOf = (content) =>
  blocksOf(content)
    .filter((b) => b.type === 'text')
    .map((b) => b.text)
    .join('\n');

function resultsIn(messages) {
  const blocks = messages.flatMap((m) => blocksOf(m.content));
  return blocks
    .filter((b) => b.type === 'tool_result')
    .map((b) => {
      const use = blocks.find((u) => u.type === 'tool_use' && u.id === b.tool_use_id);
      return {
        id: b.tool_use_id,
        name: use?.name,
        input: use?.input,
        isError: b.is_error === true,
        text: textOf(b.content),
        blocks: blocksOf(b.content),
      };
    });
}

function describe(req, body) {
  const messages = body.messages ?? [];
  const text = messages.map((m) => textOf(m.content)).join('\n');
  const tools = (body.tools ?? []).map((t) => t.name);
  return {
    at: Date.now(),
    url: req.url,
    headers: req.headers,
    body,
    text,
    tools,
    // The CLI defers MCP tools: it lists their names, one a line, in a message and leaves them out of `tools`.
    deferredTools: [...new Set(text.match(/^mcp__[\w-]+$/gm))].filter(
      (name) => !tools.includes(name),
    ),
    system: textOf(body.system),
    toolResults: resultsIn(messages),
  };
}

function sendJson(res, status, value, headers = {}) {
  res.writeHead(status, { 'content-type': 'application/json', ...headers });
  res.end(JSON.stringify(value));
}

function sendError(res, { status, type, message, headers }) {
  const error = {
    type: type ?? ERROR_TYPES[status] ?? 'api_error',
    message: message ?? `scripted ${status}`,
  };
  sendJson(res, status, { type: 'error', error }, headers);
}

function sendStream(res, message, headers) {
  res.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  const emit = (type, data) =>
    res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  emit('message_start', { message: { ...message, content: [], stop_reason: null } });
  message.content.forEach((block, index) => {
    if (block.type === 'thinking') {
      emit('content_block_start', { index, content_block: { ...block, thinking: '' } });
      emit('content_block_delta', {
        index,
        delta: { type: 'thinking_delta', thinking: block.thinking },
      });
      emit('content_block_stop', { index });
      return;
    }
    const isText = block.type === 'text';
    emit('content_block_start', {
      index,
      content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
    });
    const delta = isText
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  });
  emit('message_delta', {
    delta: { stop_reason: message.stop_reason, stop_sequence: null },
    usage: message.usage,
  });
  emit('message_stop', {});
  res.end();
}

/**
 * Starts the stand-in on 127.0.0.1 and resolves to { url, requests, sideRequests, problems, toolResults(), close() }.
 * `problems` lists script mistakes (a tool that was not offered, a step that threw): assert that it is empty.
 * By default a request that offers no tools is a side request; with `--tools ""` pass isSide: () => false.
 */
export async function startClaudeModel(
  script = [],
  { isSide = (r) => r.tools.length === 0, side = 'ok' } = {},
) {
  const requests = [];
  const sideRequests = [];
  const problems = [];
  const run = Date.now().toString(36); // keeps ids unique across resumed sessions
  let serial = 0;
  let firstIndex = 0;

  function toolUse({ call, input = {}, force }, offered) {
    const names =
      force || offered.includes(call) ? [call] : offered.filter((n) => n.endsWith(call));
    if (names.length !== 1)
      throw new Error(`${names.length} offered tools end with "${call}" (offered: ${offered})`);
    return { type: 'tool_use', id: `toolu_${run}_${++serial}`, name: names[0], input };
  }

  function reply(res, request, said, uses = [], { think, model, headers } = {}) {
    const thoughts = think ? [{ type: 'thinking', thinking: think, signature: 'made-up' }] : [];
    const message = {
      id: `msg_${run}_${++serial}`,
      type: 'message',
      role: 'assistant',
      model: model ?? request.body.model,
      content: [
        ...thoughts,
        ...(said === undefined ? [] : [{ type: 'text', text: said }]),
        ...uses,
      ],
      stop_reason: uses.length ? 'tool_use' : 'end_turn',
      stop_sequence: null,
      usage: { input_tokens: 10, output_tokens: 5 },
    };
    return request.body.stream ? sendStream(res, message, headers) : sendJson(res, 200, message);
  }

  async function answer(req, res) {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    const raw = Buffer.concat(chunks).toString('utf8');
    const path = req.url.split('?')[0];
    if (path.endsWith('/count_tokens'))
      return sendJson(res, 200, { input_tokens: Math.ceil(raw.length / 4) });
    if (req.method !== 'POST' || !path.endsWith('/v1/messages'))
      return sendError(res, { status: 404 });

    const request = describe(req, JSON.parse(raw));
    recordClose(request, res);
    const aside = isSide(request);
    request.index = (aside ? sideRequests : requests).push(request) - 1;
    // A script mistake ends the turn in words: after an HTTP 400 the CLI would retry with features switched off.
    return play(res, request, aside).catch((error) => {
      problems.push(error.message);
      reply(res, request, `stand-in: ${error.message}`);
    });
  }

  async function play(res, request, aside) {
    let step = aside ? side : Array.isArray(script) ? script[request.index - firstIndex] : script;
    if (typeof step === 'function') step = await step(request);
    step ??= 'done';
    if (typeof step === 'string') step = { say: step };

    if (step.delayMs) await new Promise((resolve) => setTimeout(resolve, step.delayMs).unref());
    if (step.hang || res.destroyed) return undefined;
    if (step.status) return sendError(res, step);

    const offered = [...request.tools, ...request.deferredTools];
    const uses = (step.calls ?? (step.call ? [step] : [])).map((c) => toolUse(c, offered));
    return reply(res, request, step.say ?? (uses.length ? undefined : 'done'), uses, step);
  }

  const server = createServer((req, res) =>
    answer(req, res).catch((error) => {
      problems.push(error.message);
      if (res.headersSent) res.destroy();
      else sendError(res, { status: 400, message: `stand-in: ${error.message}` });
    }),
  );
  await new Promise((resolve, reject) =>
    server.once('error', reject).listen(0, '127.0.0.1', resolve),
  );

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    sideRequests,
    problems,
    setScript(next) {
      script = next;
      firstIndex = requests.length;
    },
    /** Every tool result the model was shown, once each, in order: { id, name, input, isError, text, blocks }. */
    toolResults: () => [
      ...new Map(requests.flatMap((r) => r.toolResults).map((r) => [r.id, r])).values(),
    ],
    close: () =>
      new Promise((resolve) => {
        server.close(resolve);
        server.closeAllConnections();
      }),
  };
}

/**
 * The whole environment for a real `claude` that talks to `model` only. Nothing of the caller's login or
 * settings is inherited. `home` is a scratch folder; in `extra`, undefined removes a variable.
 * Two CLI defaults are off, for exact results: retries (CLAUDE_CODE_MAX_RETRIES) and deferred MCP tools
 * (ENABLE_TOOL_SEARCH; a deferred tool's error text gains a schema hint). Remove either to get the default.
 */
export function claudeEnv(model, { home, extra = {} } = {}) {
  if (!home) throw new Error('claudeEnv needs a scratch home folder');
  const env = {
    PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    HOME: home,
    USERPROFILE: home,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'sk-made-up-for-tests',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    ENABLE_TOOL_SEARCH: 'false',
    ...extra,
  };
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
}
