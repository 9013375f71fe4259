import { appendFileSync, createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { errorCode } from '../base/errors.ts';
import { readText, targetStats } from '../base/files.ts';
import { LIMITS } from '../base/limits.ts';
import { Masker } from '../base/masker.ts';
import { removeFile } from '../base/removal.ts';
import { isObject, parseOrUndefined } from '../base/schema.ts';
import { cutMiddle, oneLine, sliceWhole } from '../base/text.ts';
import { trace } from '../base/trace.ts';
import type { EventBody, TaskEvent } from './events.ts';
import { type Finding, NAMING_FIELDS } from './result.ts';
import type { Store } from './store.ts';

const ACTIVITY_CHARS = 200;
const APPROVAL_CHARS = 500;
const COMMAND_CHARS = 1000;
const CODE_CHARS = 500;
const OUTPUT_CHARS = 2000;
const ONLY_FOR_WATCHING = ['activity', 'plan', 'reasoning', 'command'];

function isEvent(value: unknown): value is TaskEvent {
  return isObject(value) && typeof value.type === 'string' && typeof value.at === 'string';
}

/** A line that a crash or a full disk has cut is left out. */
export function readEvents(store: Store, taskId: string): TaskEvent[] {
  const lines = readText(store.taskFile(taskId, 'events'))?.split('\n') ?? [];
  return lines.map(parseOrUndefined).filter(isEvent);
}

/** The whole lines from the byte `start` on, each with the byte at which the next begins. */
export async function* eventsFrom(
  store: Store,
  taskId: string,
  start: number,
): AsyncGenerator<{ event: TaskEvent; end: number }> {
  const file = store.taskFile(taskId, 'events');
  const size = targetStats(file)?.size ?? 0;
  if (start >= size) return;
  // One character for each byte keeps the count right, even in a line that a crash has cut.
  const input = createReadStream(file, { start, end: size - 1, encoding: 'latin1' });
  let end = start;
  try {
    for await (const line of createInterface({ input })) {
      end += line.length + 1;
      const event = parseOrUndefined(Buffer.from(line, 'latin1').toString());
      if (end <= size && isEvent(event)) yield { event, end };
    }
  } catch (error) {
    // With "keepHistory": false, the task's end removes the file.
    if (errorCode(error) !== 'ENOENT') throw error;
  } finally {
    input.destroy();
  }
}

function isOnlyForWatching(event: TaskEvent): boolean {
  if (event.type === 'message') return event.role === 'commentary' || event.role === 'aside';
  return ONLY_FOR_WATCHING.includes(event.type);
}

function withShortCode(finding: Finding): Finding {
  const { code = '' } = finding;
  if (code.length <= CODE_CHARS) return finding;
  return { ...finding, code: `${sliceWhole(code, 0, CODE_CHARS)}…` };
}

/** Before masking, since a colour code inside a secret would hide it. */
function withoutColours(body: EventBody): EventBody {
  if (body.type !== 'command') return body;
  return { ...body, output: stripVTControlCharacters(body.output) };
}

/** Cutting comes after masking, since half a secret is no longer recognised. */
function masked(body: EventBody, masker: Masker): EventBody {
  const event = masker.deep(withoutColours(body), NAMING_FIELDS);
  switch (event.type) {
    case 'activity':
      return { ...event, what: oneLine(event.what, ACTIVITY_CHARS) };
    case 'approval':
      return { ...event, what: oneLine(event.what, APPROVAL_CHARS) };
    case 'command':
      return {
        ...event,
        command: cutMiddle(event.command, COMMAND_CHARS),
        output: sliceWhole(event.output, Math.max(0, event.output.length - OUTPUT_CHARS)),
      };
    case 'interpreted':
      return {
        ...event,
        // In the agent's own data, a key such as "path" names nothing of ours.
        output: masker.deep(event.output),
        ...(event.findings && { findings: event.findings.map(withShortCode) }),
      };
    default:
      return event;
  }
}

/** The file of a task's events. Only the process that runs or recovers the task appends to it. */
export class EventLog {
  private readonly file: string;
  private bytes: number;
  private isFull = false;
  /** Whether the last line may have been cut, by a dead writer or by a write that failed. */
  private mayBeTorn: boolean;

  constructor(
    store: Store,
    taskId: string,
    private readonly masker = new Masker(),
  ) {
    this.file = store.taskFile(taskId, 'events');
    this.bytes = targetStats(this.file)?.size ?? 0;
    this.mayBeTorn = this.bytes > 0;
  }

  /** The one place where events are masked. Gives the event as it is kept. */
  append(body: EventBody): TaskEvent {
    const at = new Date().toISOString();
    const event = { at, ...masked(body, this.masker) };
    const line = JSON.stringify(event);
    const fits = !this.isFull && this.bytes + Buffer.byteLength(line) < LIMITS.eventLogBytes;
    if (fits || !isOnlyForWatching(event)) this.write(line);
    else if (!this.isFull) {
      this.isFull = true;
      this.write(JSON.stringify({ at, type: 'log_full' } satisfies TaskEvent));
    }
    return event;
  }

  remove(): void {
    removeFile(this.file);
  }

  private write(line: string): void {
    try {
      appendFileSync(this.file, `${this.mayBeTorn ? '\n' : ''}${line}\n`, { mode: 0o600 });
      this.bytes += Buffer.byteLength(line) + 1;
      this.mayBeTorn = false;
    } catch (error) {
      // The task goes on, and its result is folded in memory.
      trace('event', error);
      this.mayBeTorn = true;
    }
  }
}
