import { formatCount } from '../base/limits.ts';
import type { SentConversation } from '../tasks/result.ts';

const LEFT_OUT: Record<keyof SentConversation['leftOut'], string> = {
  messages: 'older message',
  toolCalls: 'older tool call',
  thinking: 'thought',
  attachments: 'attachment',
  cutCharacters: 'cut character',
  deniedCalls: 'denied call',
};

function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** How much of a conversation went, for a person. */
export function describeSent(sent: SentConversation): string {
  const went = [
    counted(sent.messages, 'message'),
    counted(sent.toolCalls, 'tool call'),
    counted(sent.characters, 'character'),
    `${counted(sent.masked, 'secret')} masked`,
  ];
  const leftOut = Object.entries(sent.leftOut).map(([key, count]) =>
    counted(count, LEFT_OUT[key as keyof typeof LEFT_OUT]),
  );
  return `${went.join(', ')}.${leftOut.length > 0 ? ` Left out: ${leftOut.join(', ')}.` : ''}`;
}
