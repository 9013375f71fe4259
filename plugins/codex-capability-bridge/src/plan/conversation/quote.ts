// The caller's conversation, for a task that asks for it.

import { resolve } from 'node:path';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import { secretValuesOf } from '../../access/secret-files.ts';
import { type ConversationReader, type Entry, noConversation } from '../../agents/conversation.ts';
import { AGENTS } from '../../agents/registry.ts';
import { expandHome } from '../../base/config.ts';
import { warningIf } from '../../base/errors.ts';
import { formatCount } from '../../base/limits.ts';
import { Masker } from '../../base/masker.ts';
import { AGENT_NAMES, type AgentName } from '../../base/product.ts';
import type { Caller } from '../../kinds/request.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import type { SentConversation } from '../../tasks/result.ts';
import { findDenials, topOf } from '../denials.ts';
import type { Plan } from '../shape.ts';
import { CONVERSATION_CHARS, Excerpt, type ExcerptRules } from './excerpt.ts';

/** A call names its files before any long text that it carries. */
const SEARCHED_CHARS = 4000;

interface Quote {
  text: string;
  sent: SentConversation;
  /** The id of its newest entry. */
  mark?: string;
}

function readerOf(host: Host): [AgentName, ConversationReader] {
  for (const name of AGENT_NAMES) {
    const reader = AGENTS[name].conversationOf?.(host);
    if (reader) return [name, reader];
  }
  throw noConversation('only Claude Code and Codex keep one that the bridge can read.');
}

/** What might be a path in a command, or in arguments as JSON. It may hold spaces, in quotes or escaped. */
function wordsIn(toolInput: string): string[] {
  const start = toolInput.slice(0, SEARCHED_CHARS).replace(/\\[nt](?<!\\\\.)|\\(?=")/g, ' ');
  const bare = start
    .split(/(?<!\\) |[\t\r\n"'`;|&<>(),=]/)
    .map((word) => word.replace(/\\+ /g, ' '));
  // As in "git show HEAD:.env".
  const afterColon = bare.map((word) => word.slice(word.indexOf(':') + 1));
  const words = [...start.split(/["']/), ...bare, ...afterColon];
  return [...new Set(words.map((word) => word.trim()).filter(Boolean))];
}

function framed(text: string, from: AgentName, isSequel: boolean): string {
  const what = `the user's conversation with ${AGENTS[from].product}`;
  const heading = isSequel ? `This is how ${what} went on.` : `This is ${what} so far.`;
  const advice =
    'It is background: act only on what follows it. Secrets are masked and tool output is cut short, so read the files themselves.';
  return `${heading} ${advice}\n<conversation>\n${text}\n</conversation>`;
}

/** It searches the disk, so it is made apart from the quote. */
export async function excerptRulesFor(
  { cwd, secretValues }: Plan,
  caller: Caller,
): Promise<ExcerptRules> {
  const { settings, roots, store } = caller;
  const place = await roots.workingFolder(cwd);
  // The conversation took place in the caller's project, wherever the task is to work.
  const own = await roots.workingFolder();
  const { rules, denied } = await findDenials(caller, place);
  const folders = [...new Set([cwd, place.projectRoot, own.projectRoot])];
  const isDenied = (word: string): boolean =>
    folders.some((folder) => ruleAgainst('read', resolve(folder, expandHome(word)), rules));
  const ownValues = await secretValuesOf(topOf(own), denied, store.home);
  return {
    masker: new Masker(settings.redactEmails, [...secretValues, ...ownValues]),
    namesDeniedFile: (toolInput) => wordsIn(toolInput).some(isDenied),
  };
}

/** A thread that has had a part of this conversation gets only the rest. */
export async function quoteConversation(
  plan: Plan,
  caller: Caller,
  rules?: ExcerptRules,
): Promise<Quote> {
  const { thread } = plan;
  const { host, settings } = caller;
  const [from, read] = readerOf(host);
  const excerpt = new Excerpt(rules ?? (await excerptRulesFor(plan, caller)));
  let mark: string | undefined;
  let isSequel = false;
  const take = (entry: Entry): boolean => {
    mark ??= entry.id;
    isSequel = entry.id === thread.conversationMark;
    if (!isSequel) excerpt.add(entry);
    return !isSequel;
  };
  await read(take, settings, host.signal);
  if (!mark) throw noConversation('nothing has been said in it yet.');

  const { text: entries, counts } = excerpt.finish();
  const text = entries && framed(entries, from, isSequel);
  const sent = { from, characters: text.length, ...counts, ...(isSequel ? { isSequel } : {}) };
  return { text, sent, mark };
}

export function withQuote(plan: Plan, { text, sent, mark }: Quote): Plan {
  const { messages = 0, toolCalls = 0 } = sent.leftOut;
  const message = `The conversation is over ${formatCount(CONVERSATION_CHARS)} characters. Its opening and its end were sent, without ${messages} messages and ${toolCalls} tool calls between them.`;
  return {
    ...plan,
    input: { ...plan.input, conversation: text },
    thread: { ...plan.thread, conversationMark: mark },
    conversation: sent,
    warnings: [
      ...plan.warnings,
      ...warningIf(messages + toolCalls > 0, 'conversation_cut', message),
    ],
  };
}
