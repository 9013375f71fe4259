// What happens to a task after its end is an event too.

import { EventLog } from './event-log.ts';
import type { EventBody } from './events.ts';
import { Fold } from './fold.ts';
import type { TaskRecord } from './record.ts';
import type { Store } from './store.ts';

export function amend(store: Store, record: TaskRecord, ...events: EventBody[]): void {
  const { taskId } = record;
  const log = store.has(taskId, 'events') ? new EventLog(store, taskId) : undefined;
  const fold = new Fold();
  for (const body of events)
    fold.add(log?.append(body) ?? { at: new Date().toISOString(), ...body });
  // The answer has a file of its own.
  const { answer: _answer, ...result } = fold.over(record.result);
  store.write({ ...record, result });
}
