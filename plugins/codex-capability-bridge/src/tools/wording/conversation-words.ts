import { formatCount } from '../../base/limits.ts';
import { counted } from '../../base/text.ts';
import type { SentConversation } from '../../tasks/result.ts';

const LEFT_OUT: Record<keyof SentConversation['leftOut'], string> = {
  messages: 'older message',
  toolCalls: 'older tool call',
  thinking: 'thought',
  attachments: 'attachment',
  cutCharacters: 'cut character',
  deniedCalls: 'denied call',
};

const amountOf = (count: number, noun: string): string => counted(count, noun, formatCount(count));

/** How much of a conversation went, for a person. */
export function describeSent(sent: SentConversation): string {
  const went = [
    amountOf(sent.messages, 'message'),
    amountOf(sent.toolCalls, 'tool call'),
    amountOf(sent.characters, 'character'),
    `${amountOf(sent.masked, 'secret')} masked`,
  ];
  const leftOut = Object.entries(sent.leftOut).map(([key, count]) =>
    amountOf(count, LEFT_OUT[key as keyof typeof LEFT_OUT]),
  );
  return `${went.join(', ')}.${leftOut.length > 0 ? ` Left out: ${leftOut.join(', ')}.` : ''}`;
}
