import { warningIf } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { cutMiddle } from '../../base/text.ts';
import { eventsFrom } from '../../tasks/event-log.ts';
import type { TaskEvent } from '../../tasks/events.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';

const PAGE_CHARS = LIMITS.resultChars - 2000;
const EVENT_CHARS = PAGE_CHARS / 2;

function shrunk(event: TaskEvent, chars: number, entries: number): string {
  return JSON.stringify(event, (key, value) => {
    // The result words it for its reader.
    if (key === 'next') return undefined;
    if (typeof value === 'string') return cutMiddle(value, chars);
    return Array.isArray(value) ? value.slice(0, entries) : value;
  });
}

/** The result has the whole of what is cut here, and `isCut` says so. */
function forPage(event: TaskEvent): string {
  const whole = shrunk(event, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  if (whole.length <= LIMITS.answerChars) return whole;
  const marked = { ...event, isCut: true };
  const forms = [shrunk(marked, 3000, 100), shrunk(marked, 200, 10)];
  const bare = JSON.stringify({ at: event.at, type: event.type, isCut: true });
  return forms.find(({ length }) => length <= EVENT_CHARS) ?? bare;
}

/** A page of a task's events. While it runs there is always a `nextOffset`, from which to go on. */
export async function eventPageOf(
  store: Store,
  { taskId, result, dropsHistory }: TaskRecord,
  offset: number,
): Promise<object> {
  const events: unknown[] = [];
  let chars = 0;
  let position = offset;
  let hasMore = result.status === 'running';
  for await (const { event, end } of eventsFrom(store, taskId, offset)) {
    const json = forPage(event);
    chars += json.length + 1;
    if (chars > PAGE_CHARS || events.length === LIMITS.listEntries) {
      hasMore = true;
      break;
    }
    events.push(JSON.parse(json));
    position = end;
  }
  const why = dropsHistory ? '"keepHistory" is false' : 'an older release ran it';
  const isGone = result.status !== 'running' && !store.has(taskId, 'events');
  return {
    status: result.status,
    taskId,
    events,
    nextOffset: hasMore ? position : undefined,
    warnings: warningIf(isGone, 'no_history', `This task has no events, as ${why}.`),
  };
}
