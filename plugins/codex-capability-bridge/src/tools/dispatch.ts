import { type Flags, type Settings, settingPath } from '../base/config.ts';
import { BridgeError, denied, type Warning } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { redact, redactDeep } from '../base/redact.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { oneLine } from '../base/text.ts';
import { trace } from '../base/trace.ts';
import { type Caller, callerFor } from '../kinds/request.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { RPC, RpcError } from '../rpc/peer.ts';
import { appendAudit } from '../tasks/audit.ts';
import { type Artifact, failedWith, NAMING_FIELDS, withWarning } from '../tasks/result.ts';
import { followCall } from './follow-call.ts';
import { type ImageBlock, previewsOf } from './previews.ts';
import { ALL_TOOLS } from './registry.ts';
import { asListed, type Selection, selectionFor, served } from './selection.ts';
import { loadReadableSettings, loadSettings } from './settings.ts';
import { definedName } from './short-names.ts';
import { shorten, withoutDetail } from './shorten.ts';
import type { Outcome, Reply } from './tool.ts';
import { modelVoice, type Voice, worded } from './wording/worded.ts';

/** These were masked whole before they were stored. Masking a page of one again would move its offsets. */
const MASKED_EARLIER = new Set([...NAMING_FIELDS, 'resume', 'answer', 'diff', 'output', 'events']);

/** Room in a result for the message around it, and for the warnings about its previews. */
const SPARE_BYTES = 30_000;

interface Answered {
  /** Masked and audited, but whole. */
  outcome: Outcome;
  /** The artifacts that a model should see. */
  toShow: Artifact[];
  reply(moreWarnings?: Warning[]): Reply;
}

function nameOf(calledName: unknown): string {
  return definedName(oneLine(redact(typeof calledName === 'string' ? calledName : ''), 100));
}

function notServed(name: string, selection: Selection): BridgeError {
  const named = ALL_TOOLS.filter((tool) => tool.name === name);
  const known = named.find(({ toolset }) => selection.tools.includes(toolset)) ?? named[0];
  if (!known) {
    const names = served(ALL_TOOLS, selection).map((tool) => tool.name);
    return new BridgeError(
      'not_found',
      `There is no tool "${name}".`,
      `Use one of: ${names.join(', ')}.`,
    );
  }
  const flag = selection.tools.includes(known.toolset)
    ? `--agents ${known.agent}`
    : `--tools ${known.toolset}`;
  return denied(
    `The tool ${name} is not switched on.`,
    `The user can start the bridge with ${flag}.`,
  );
}

/** Claude Code shows the model only the structured part of a success, and only the text of an error. */
function plainReply(whole: Outcome): Reply {
  const outcome = withoutDetail(whole);
  const isError = outcome.failure !== undefined;
  const structured = shorten(outcome, LIMITS.resultChars);
  return {
    text: JSON.stringify(isError ? shorten(outcome, LIMITS.errorChars) : structured),
    structured,
    isError,
  };
}

function taskTextOf(args: unknown): string | undefined {
  if (!isObject(args)) return undefined;
  const texts = [
    args.task,
    args.prompt,
    args.query,
    args.focus,
    isObject(args.request) && args.request.goal,
  ];
  return texts.find((text) => typeof text === 'string');
}

/** The one exit: masks the outcome, and writes the audit line. */
function release(raw: Outcome, name: string, args: unknown, settings?: Settings): Outcome {
  const outcome = redactDeep(raw, settings?.redactEmails, MASKED_EARLIER);
  const auditLog = settings ? settings.auditLog : settingPath(process.env.CODEX_BRIDGE_AUDIT_LOG);
  if (!auditLog) return outcome;
  const task = taskTextOf(args);
  const warning = appendAudit(
    auditLog,
    name,
    task && redact(task, settings?.redactEmails),
    outcome,
  );
  return warning ? withWarning(outcome, warning) : outcome;
}

/** The one boundary for every call, from a host or from the command line. It validates, runs and catches. */
export async function dispatch(
  calledName: unknown,
  rawArgs: unknown,
  flags: Flags,
  host: Host,
  voice?: Voice,
  tools = ALL_TOOLS,
): Promise<Answered> {
  const name = nameOf(calledName);
  const selection = selectionFor(flags);
  const tool = served(tools, selection).find((each) => each.name === name);
  let settings: Settings | undefined;
  let caller: Caller | undefined;
  let args: unknown;
  let raw: object;
  try {
    const load = tool?.onlyStops ? loadReadableSettings : loadSettings;
    settings = load(flags, tool?.agent);
    if (!tool) throw notServed(name, selection);
    args = tool.input.parse(rawArgs, '');
    caller = { ...callerFor(settings, host), settingsOf: (agent) => loadSettings(flags, agent) };
    raw = await tool.run(args, caller, flags);
  } catch (error) {
    trace(name, error);
    raw = host.signal.aborted ? { status: 'cancelled' } : failedWith(error);
  }
  const forModel = modelVoice(selection.tools.includes('core'));
  const inWords = worded(raw, voice ?? ((next) => asListed(forModel(next), selection)));
  const outcome = release(inWords, name, rawArgs, settings);
  const showsImages = tool?.showsImages && outcome.status !== 'running';
  return {
    outcome,
    toShow: (showsImages && outcome.artifacts) || [],
    reply: (moreWarnings = []) =>
      tool?.present?.(outcome, args, caller) ??
      plainReply(moreWarnings.reduce(withWarning, outcome)),
  };
}

function mcpResult({ text, structured, isError }: Reply, images: ImageBlock[] = []): JsonObject {
  return {
    content: [{ type: 'text', text }, ...images],
    structuredContent: structured,
    ...(isError && { isError }),
  };
}

/** A call as MCP answers it. */
export async function callTool(
  name: unknown,
  args: unknown,
  flags: Flags,
  host: Host,
): Promise<JsonObject> {
  const call = followCall(host);
  const { outcome, toShow, reply } = await dispatch(name, args, flags, call.host);
  call.end(outcome);
  // A tool that is only switched off is an ordinary failure, which the model gets to read.
  if (!ALL_TOOLS.some((tool) => tool.name === nameOf(name)))
    throw new RpcError(RPC.invalidParams, `${outcome.failure?.message} ${outcome.next}`);
  const bare = mcpResult(reply());
  if (toShow.length === 0) return bare;
  const room = LIMITS.resultBytes - SPARE_BYTES - Buffer.byteLength(JSON.stringify(bare));
  const { blocks, warnings } = await previewsOf(toShow, room);
  return mcpResult(reply(warnings), blocks);
}
