// Codex's own review mode. It gets the bridge's material, and its findings get the bridge's form.

import { fieldsOf, type JsonObject, parseOrUndefined } from '../../base/schema.ts';
import { SEVERITIES } from '../../base/severity.ts';
import { paragraphs } from '../../base/text.ts';
import type { Emit, Turn } from '../agent.ts';
import type { Connection, Listener } from './connection.ts';
import type { SandboxChoice } from './protocol.ts';
import { readConfig } from './questions.ts';

const PRIORITY_TAG = /^\s*\[P([0-3])\]\s*/;

interface Notice {
  item?: { type: string; role?: string; content?: { text?: string }[] };
  usage?: { inputTokens: number; outputTokens: number } | null;
}

/** P0 to P3 are the four severities. A finding may have its priority only in its title, or none. */
function toFinding(finding: unknown): JsonObject | undefined {
  const { title, body, priority, code_location: location } = fieldsOf(finding);
  if (typeof title !== 'string') return undefined;
  const { absolute_file_path: file, line_range: range } = fieldsOf(location);
  const { start } = fieldsOf(range);
  const rank = typeof priority === 'number' ? priority : Number(PRIORITY_TAG.exec(title)?.[1]);
  return {
    severity: SEVERITIES[rank] ?? 'medium',
    title: title.replace(PRIORITY_TAG, ''),
    file: typeof file === 'string' ? file : null,
    line: Number.isInteger(start) ? start : null,
    detail: typeof body === 'string' ? body : '',
  };
}

/** Undefined unless every finding can be read. Like Codex, it allows words around the JSON. */
function inBridgeForm(said: string): string | undefined {
  const json = said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1);
  const { findings: given, overall_explanation: summary } = fieldsOf(parseOrUndefined(json));
  const findings = Array.isArray(given) ? given.map(toFinding) : undefined;
  if (!findings || findings.includes(undefined)) return undefined;
  return JSON.stringify({ summary: typeof summary === 'string' ? summary : '', findings });
}

/** A review takes these from its thread alone. The user's `review_model` would beat the caller's model. */
export async function reviewThreadSettings(
  codex: Connection,
  { model, effort, access }: Turn,
  config: JsonObject,
): Promise<{ model?: string; config: JsonObject; experimentalRawEvents: boolean }> {
  const chosen = model ?? (await readConfig(codex, access.cwd)).review_model ?? undefined;
  return {
    model: chosen,
    config: {
      ...config,
      ...(chosen && { review_model: chosen }),
      ...(effort && { model_reasoning_effort: effort }),
    },
    experimentalRawEvents: true,
  };
}

export async function startReview(
  codex: Connection,
  threadId: string,
  { notes, task }: Turn,
  sandbox: SandboxChoice,
): Promise<unknown> {
  await codex.request('thread/settings/update', { threadId, ...sandbox });
  const target = { type: 'custom', instructions: paragraphs([notes, task]) } as const;
  return codex.request('review/start', { threadId, target });
}

/** Codex's closing message is prose. The findings, and the tokens used, are only in its raw events. */
export function withFindings(events: Required<Listener>, emit: Emit): Listener {
  let lastSaid = '';
  let hasExited = false;
  const notification = (method: string, params: JsonObject): void => {
    const { item, usage } = params as Notice;
    if (method === 'rawResponse/completed' && usage)
      emit({ type: 'usage', inputTokens: usage.inputTokens, outputTokens: usage.outputTokens });
    if (method === 'rawResponseItem/completed' && item?.role === 'assistant' && !hasExited)
      lastSaid = item.content?.map(({ text }) => text ?? '').join('') ?? '';
    hasExited ||= item?.type === 'exitedReviewMode';
    const isClosing = hasExited && method === 'item/completed' && item?.type === 'agentMessage';
    const text = isClosing ? inBridgeForm(lastSaid) : undefined;
    events.notification(method, text ? { ...params, item: { ...item, text } } : params);
  };
  return { request: (...message) => events.request(...message), notification };
}
