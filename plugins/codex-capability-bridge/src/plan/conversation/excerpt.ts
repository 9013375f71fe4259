// Chooses what goes of a conversation, and makes it safe to send.

import type { Entry } from '../../agents/conversation.ts';
import type { Masker } from '../../base/masker.ts';
import { masksIn } from '../../base/redact.ts';
import { cutMiddle } from '../../base/text.ts';
import type { SentConversation } from '../../tasks/result.ts';

export const CONVERSATION_CHARS = 200_000;
const MESSAGE_CHARS = 40_000;
const TOOL_INPUT_CHARS = 1000;
const TOOL_OUTPUT_CHARS = 2000;
/** Room for the bridge's own words around the entries. */
const FRAME_CHARS = 1000;

/** The tags that set the entries apart. No text may pass for one. */
const OWN_TAG = /<(?=\/?(?:conversation|user|assistant|summary|tool)[\s>])/gi;
const WITHHELD = "[Left out: it names a file that the user's settings deny.]";

type Message = Extract<Entry, { text: string }>;
type ToolCall = Extract<Entry, { kind: 'tool' }>;

interface Piece {
  entry: Message | ToolCall;
  text: string;
  masks: number;
  cutCharacters: number;
  isWithheld?: boolean;
}

export interface ExcerptRules {
  masker: Masker;
  namesDeniedFile(toolInput: string): boolean;
}

/** Takes entries newest first. It keeps the latest that fit, and the message that began it all. */
export class Excerpt {
  private readonly latest: Piece[] = [];
  private opening?: Message;
  private room = CONVERSATION_CHARS - FRAME_CHARS;
  private readonly passedOver = { messages: 0, toolCalls: 0, thinking: 0, attachments: 0 };

  constructor(private readonly rules: ExcerptRules) {}

  add(entry: Entry): void {
    if (entry.kind === 'thinking') this.passedOver.thinking++;
    else if (entry.kind === 'attachment') this.passedOver.attachments++;
    else this.keepIfItFits(entry as Message | ToolCall);
  }

  /** The entries as text, oldest first, and what the result says of them. */
  finish(): { text: string; counts: Omit<SentConversation, 'from' | 'characters'> } {
    const opening = this.opening ? [this.pieceOf(this.opening)] : [];
    // The opening takes its room from the oldest of the others.
    this.room -= opening[0]?.text.length ?? 0;
    while (this.room < 0) {
      const { entry, text } = this.latest.pop() as Piece;
      this.room += text.length + 1;
      this.passOver(entry);
    }
    this.passedOver.messages -= opening.length;

    const latest = this.latest.toReversed();
    const pieces = [...opening, ...latest];
    const sum = (of: (piece: Piece) => number | boolean | undefined): number =>
      pieces.reduce((total, piece) => total + Number(of(piece) ?? 0), 0);
    const toolCalls = sum(({ entry }) => entry.kind === 'tool');
    const leftOut = Object.entries({
      ...this.passedOver,
      cutCharacters: sum(({ cutCharacters }) => cutCharacters),
      deniedCalls: sum(({ isWithheld }) => isWithheld),
    });
    const gap = this.isFull ? [{ text: '[Older entries are left out here.]' }] : [];
    return {
      text: [...opening, ...gap, ...latest].map(({ text }) => text).join('\n'),
      counts: {
        messages: pieces.length - toolCalls,
        toolCalls,
        masked: sum(({ masks }) => masks),
        leftOut: Object.fromEntries(leftOut.filter(([, count]) => count > 0)),
      },
    };
  }

  private get isFull(): boolean {
    return this.passedOver.messages + this.passedOver.toolCalls > 0;
  }

  private keepIfItFits(entry: Message | ToolCall): void {
    const piece = this.isFull ? undefined : this.pieceOf(entry);
    if (piece && piece.text.length < this.room) {
      this.latest.push(piece);
      this.room -= piece.text.length + 1;
      return;
    }
    this.passOver(entry);
    if (entry.kind === 'user' || entry.kind === 'summary') this.opening = entry;
  }

  private passOver({ kind }: Entry): void {
    this.passedOver[kind === 'tool' ? 'toolCalls' : 'messages']++;
  }

  private pieceOf(entry: Message | ToolCall): Piece {
    const tally = { masks: 0, cutCharacters: 0 };
    // Masking comes first, since half a secret is no longer recognised.
    const safe = (raw: string, max: number): string => {
      const masked = this.rules.masker.text(raw).replace(OWN_TAG, '&lt;');
      const kept = cutMiddle(masked, max);
      tally.masks += Math.max(masksIn(kept) - masksIn(raw), 0);
      tally.cutCharacters += Math.max(masked.length - max, 0);
      return kept;
    };
    const tagged = (body: string): Piece => ({
      entry,
      text: `<${entry.kind}>\n${body.trim()}\n</${entry.kind}>`,
      ...tally,
    });
    if (entry.kind !== 'tool') return tagged(safe(entry.text, MESSAGE_CHARS));
    const name = safe(entry.name, TOOL_INPUT_CHARS);
    if (this.rules.namesDeniedFile(entry.input))
      return { ...tagged(`${name} ${WITHHELD}`), isWithheld: true };
    const input = safe(entry.input, TOOL_INPUT_CHARS);
    return tagged(`${name} ${input}\n${safe(entry.output, TOOL_OUTPUT_CHARS)}`);
  }
}
