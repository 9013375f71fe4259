// Reading what is too long for a result.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { writeAtomic } from '../../base/files.ts';
import { LIMITS } from '../../base/limits.ts';
import { removeFile } from '../../base/removal.ts';
import { sliceWhole } from '../../base/text.ts';
import type { Caller } from '../../kinds/request.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { maskDiff, pageWarnings } from '../run/masks.ts';
import { baseNote, maskerForDiff, plainDiff } from './diff.ts';
import { answerOf } from './tasks.ts';

/** A part of a text of `total` characters, which begins at `start`. */
interface Window {
  text: string;
  start: number;
  total: number;
}

/** In UTF-16, each character's place in the file is known, so a page costs only its own size. */
function readWindow(path: string, offset: number): Window {
  const file = openSync(path, 'r');
  try {
    const total = fstatSync(file).size >> 1;
    // One character more at each end shows whether the page would split a surrogate pair.
    const start = Math.max(Math.min(offset, total) - 1, 0);
    const bytes = Buffer.alloc((LIMITS.answerChars + 2) * 2);
    const size = readSync(file, bytes, 0, bytes.length, start * 2);
    const text = bytes.toString('utf16le', 0, size);
    const isHalf = /^[\udc00-\udfff]/.test(text);
    return isHalf ? { text: text.slice(1), start: start + 1, total } : { text, start, total };
  } finally {
    closeSync(file);
  }
}

/** The last part of the text that `window` shows. */
function endOf(store: Store, taskId: string, { text, start, total }: Window): string {
  const hasEnd = start + text.length >= total;
  return hasEnd && start === 0
    ? text
    : readWindow(store.taskFile(taskId, 'diff'), Math.max(total - 100, 0)).text;
}

function wholeWindow(text: string): Window {
  return { text, start: 0, total: text.length };
}

/** The first page makes the diff afresh. The later ones are of that same diff. */
async function diffWindow(caller: Caller, record: TaskRecord, offset: number): Promise<Window> {
  const { store } = caller;
  const { taskId } = record;
  const file = store.taskFile(taskId, 'diff');
  if (offset > 0 && store.has(taskId, 'diff')) return readWindow(file, offset);
  const plain = await plainDiff(caller, record);
  const diff =
    baseNote(store, record) + maskDiff(plain, await maskerForDiff(caller, record, plain));
  if (diff.length > LIMITS.answerChars) writeAtomic(file, Buffer.from(diff, 'utf16le'));
  else removeFile(file);
  return wholeWindow(diff);
}

/** One page of a task's whole answer or diff. Both were masked whole, so no page shows half a secret. */
export async function pageOf(
  caller: Caller,
  record: TaskRecord,
  detail: 'answer' | 'diff',
  offset: number,
): Promise<object> {
  const { text, start, total } =
    detail === 'diff'
      ? await diffWindow(caller, record, offset)
      : wholeWindow(answerOf(caller.store, record) ?? '');
  const skipped = sliceWhole(text, 0, offset - start).length;
  let page = sliceWhole(text, skipped, skipped + LIMITS.answerChars);
  // Control characters take six times their length in JSON.
  while (JSON.stringify(page).length > LIMITS.resultChars - 1000)
    page = sliceWhole(page, 0, page.length >> 1);
  const end = start + skipped + page.length;
  const { taskId, status } = record.result;
  return {
    status,
    taskId,
    [detail]: page,
    offset: start + skipped,
    nextOffset: end < total ? end : undefined,
    totalCharacters: total,
    // The count of a diff's masks is in its last line.
    warnings: pageWarnings(
      detail,
      endOf(caller.store, record.taskId, { text, start, total }),
      record.result,
    ),
  };
}
