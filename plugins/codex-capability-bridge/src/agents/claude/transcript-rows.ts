// One line of Claude Code's transcript, and what it says.

import { stripVTControlCharacters } from 'node:util';
import { isObject, parseOrUndefined } from '../../base/schema.ts';
import type { Content } from '../conversation.ts';

export interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: string | Block[];
}

export interface Row {
  type: string;
  uuid: string;
  parentUuid?: string | null;
  /** Claude Code's own words to the model. */
  isMeta?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  message?: { id?: string; content?: string | Block[] };
  attachment?: { type: string; commandMode?: string; prompt?: string | Block[] };
  /** A compaction may keep some rows. They follow the row that is their anchor. */
  compactMetadata?: {
    preservedSegment?: { headUuid: string; anchorUuid: string; tailUuid: string };
  };
}

const REMINDER = /^<system-reminder>.*?<\/system-reminder>/gms;
/** What Claude Code writes in the user's name: the output of a command, or news of a task. */
const PROGRAM_OUTPUT = /^<(bash-std(?:out|err)|task-notification)>/;
/** One of Claude Code's own commands, such as /clear, or its output. */
const LOCAL_COMMAND = /^<(?:command-name|local-command-\w+)>/;

/** Undefined for a line that is no part of the conversation, or is only half written. */
export function parseRow(line: Buffer): Row | undefined {
  const row = parseOrUndefined(new TextDecoder().decode(line));
  return isObject(row) && typeof row.uuid === 'string' ? (row as unknown as Row) : undefined;
}

export function blocksOf(content: string | Block[] | undefined): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isObject) : [];
}

function textOf({ text = '' }: Block): string {
  return stripVTControlCharacters(text.replace(REMINDER, '')).trim();
}

function fromUser(block: Block): Content[] {
  if (block.type === 'tool_result') return [];
  if (block.type !== 'text') return [{ kind: 'attachment' }];
  const text = textOf(block);
  const source = PROGRAM_OUTPUT.exec(text)?.[1];
  if (source) return [{ kind: 'tool', name: source, input: '', output: text }];
  return text && !LOCAL_COMMAND.test(text) ? [{ kind: 'user', text }] : [];
}

function fromAssistant(block: Block, result?: Block): Content[] {
  const { type, text, name = '', input } = block;
  if (type.endsWith('thinking')) return [{ kind: 'thinking' }];
  if (type === 'text') return text?.trim() ? [{ kind: 'assistant', text }] : [];
  if (!type.endsWith('tool_use')) return [];
  const parts = blocksOf(result?.content);
  const output = parts.map(textOf).filter(Boolean).join('\n');
  const attachments = parts.filter((part) => ['image', 'document'].includes(part.type));
  return [
    { kind: 'tool', name, input: JSON.stringify(input ?? {}), output },
    ...attachments.map((): Content => ({ kind: 'attachment' })),
  ];
}

/** What a row says, oldest first. `results` are those of tool calls, by the call's id. */
export function contentsOf(row: Row, results: Map<string | undefined, Block>): Content[] {
  const { type, message, attachment } = row;
  if (row.isMeta || row.isApiErrorMessage) return [];
  const blocks = blocksOf(message?.content);
  if (row.isCompactSummary) return [{ kind: 'summary', text: blocks.map(textOf).join('\n') }];
  if (type === 'user') return blocks.flatMap(fromUser);
  if (type === 'assistant')
    return blocks.flatMap((block) => fromAssistant(block, results.get(block.id)));
  // What the user typed while Claude was at work.
  return attachment?.type === 'queued_command' ? blocksOf(attachment.prompt).flatMap(fromUser) : [];
}
