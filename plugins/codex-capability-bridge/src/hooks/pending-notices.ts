import { currentRecord } from '../jobs/current-record.ts';
import { isUnderWay, type Notice } from '../tasks/notices.ts';
import type { TaskRecord } from '../tasks/record.ts';

/** A task whose end Claude has not seen. */
export interface PendingNotice {
  notice: Notice;
  record: TaskRecord;
}

export function isRunning({ record }: PendingNotice): boolean {
  return record.result.status === 'running';
}

/** Those that are still pending, with their records. One whose task is gone is closed. */
export async function stillPending(notices: Notice[]): Promise<PendingNotice[]> {
  const pending: PendingNotice[] = [];
  for (const notice of notices) {
    const { store, taskId } = notice;
    const record = await currentRecord(store, taskId).catch(() => undefined);
    const call = notice.call();
    if (!call) continue;
    if (record) pending.push({ notice, record });
    else if (!store.has(taskId, 'record') && !isUnderWay(call)) notice.close();
  }
  return pending;
}
