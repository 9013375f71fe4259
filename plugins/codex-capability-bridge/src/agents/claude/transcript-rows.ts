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
  timestamp?: string;
  /** A tool's own form of its result. */
  toolUseResult?: unknown;
  /** What a hook calls `prompt_id`. */
  promptId?: string;
  /** Claude Code's own words to the model. */
  isMeta?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  message?: { id?: string; content?: string | Block[]; stop_reason?: string | null };
  attachment?: { type: string; commandMode?: string; prompt?: string | Block[] };
  /** A compaction may keep some rows. They follow the row that is their anchor. */
  compactMetadata?: {
    preservedSegment?: { headUuid: string; anchorUuid: string; tailUuid: string };
  };
}

const REMINDER = /^<system-reminder>.*?<\/system-reminder>/gms;
/** A command that the user ran with "!". Its output is the next row. */
const SHELL_COMMAND = /^<bash-input>(.*)<\/bash-input>$/s;
const SHELL_OUTPUT = /^<bash-std(?:out|err)>/;
/** What Claude Code writes in the user's name when a task of its own ends. */
const TASK_NEWS = /^<task-notification>/;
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

/** The results that a row holds: by the id of a tool's call, or of the row with the user's command. */
export function resultsIn({ type, parentUuid, message }: Row): [string, Block][] {
  return blocksOf(message?.content).flatMap((block): [string, Block][] => {
    if (block.tool_use_id) return [[block.tool_use_id, block]];
    const isOutput = type === 'user' && SHELL_OUTPUT.test(textOf(block));
    return isOutput && parentUuid ? [[parentUuid, block]] : [];
  });
}

function fromUser(block: Block, shellOutput?: Block): Content[] {
  if (block.type === 'tool_result') return [];
  if (block.type !== 'text') return [{ kind: 'attachment' }];
  const text = textOf(block);
  if (SHELL_OUTPUT.test(text)) return [];
  const command = SHELL_COMMAND.exec(text)?.[1];
  if (command !== undefined)
    return [
      {
        kind: 'tool',
        name: 'shell',
        input: command,
        output: shellOutput ? textOf(shellOutput) : '',
      },
    ];
  if (TASK_NEWS.test(text))
    return [{ kind: 'tool', name: 'task-notification', input: '', output: text }];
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

/** What a row says, oldest first. `results` are those of the later rows. */
export function contentsOf(row: Row, results: Map<string | undefined, Block>): Content[] {
  const { type, message, attachment } = row;
  if (row.isMeta || row.isApiErrorMessage) return [];
  const blocks = blocksOf(message?.content);
  if (row.isCompactSummary) return [{ kind: 'summary', text: blocks.map(textOf).join('\n') }];
  if (type === 'user') return blocks.flatMap((block) => fromUser(block, results.get(row.uuid)));
  if (type === 'assistant')
    return blocks.flatMap((block) => fromAssistant(block, results.get(block.id)));
  // What the user typed while Claude was at work.
  const queued = attachment?.type === 'queued_command' ? blocksOf(attachment.prompt) : [];
  return queued.flatMap((block) => fromUser(block));
}
