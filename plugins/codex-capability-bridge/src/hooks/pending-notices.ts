import { currentRecord } from '../jobs/current-record.ts';
import { isUnderWay, type Notice } from '../tasks/notices.ts';
import type { TaskRecord } from '../tasks/record.ts';

/** A task whose end Claude has not seen. */
export interface Owed {
  notice: Notice;
  record: TaskRecord;
}

export function isRunning({ record }: Owed): boolean {
  return record.result.status === 'running';
}

/** Those that are still owed, with their records. One whose task is gone is closed. */
export async function stillOwed(notices: Notice[]): Promise<Owed[]> {
  const owed: Owed[] = [];
  for (const notice of notices) {
    const { store, taskId } = notice;
    const record = await currentRecord(store, taskId).catch(() => undefined);
    const call = notice.call();
    if (!call) continue;
    if (record) owed.push({ notice, record });
    else if (!store.has(taskId, 'record') && !isUnderWay(call)) notice.close();
  }
  return owed;
}
