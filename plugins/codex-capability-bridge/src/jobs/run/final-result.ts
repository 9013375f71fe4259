import { toBridgeError } from '../../base/errors.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { nextStepOf } from './ending.ts';
import type { Recorder } from './recorder.ts';
import { resumeOf } from './resume.ts';

/**
 * Gives the result of a task or a race that this process ran, once `finish` has recorded its end.
 * The caller gets it even if the disk does not.
 */
export async function finalResult(
  store: Store,
  recorder: Recorder,
  finish: (durationMs: number) => Promise<void>,
): Promise<TaskResult> {
  const { record } = recorder;
  try {
    await finish(Date.now() - Date.parse(record.createdAt));
  } catch (error) {
    const message = `This result is not on disk, so keep it. ${toBridgeError(error).message}`;
    recorder.append({ type: 'warning', code: 'not_recorded', message });
  }
  return { ...recorder.result, resume: resumeOf(store, record), next: nextStepOf(store, record) };
}
