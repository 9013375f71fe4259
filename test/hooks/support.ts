import { renameSync } from 'node:fs';
import { deferred } from '../../plugins/codex-capability-bridge/src/base/time.ts';
import { addFilePatch } from '../support/codex-model.ts';
import { recordOf, recordPath } from '../support/tasks.ts';
import { until } from '../support/wait.ts';

export const WRITE_TASK = { task: 'Add the notes', writablePaths: ['.'] };
export const BACKGROUND_TASK = { ...WRITE_TASK, background: true };

/** Scripts a Codex that writes notes.txt, and then is silent until `finish` gives it its answer. */
export function holdCodex(w) {
  const { promise: answer, resolve: finish } = deferred();
  const index = w.codexModel.requests.length + 1;
  w.codexModel.setScript(async (_request, step) =>
    step === 0 ? { patch: addFilePatch('notes.txt', 'work\n') } : { say: await answer },
  );
  const isHeld = () => until(() => w.codexModel.requests[index], 'Codex to write', 60_000);
  return { finish, isHeld };
}

export function hasEnded(w, taskId) {
  return until(() => recordOf(w, taskId).result.status !== 'running', 'the task to end');
}

/** Stops a task's worker, which would write over `setQuestions`. Gives the way to let it go on. */
export function pauseWorker(w, taskId) {
  const { pid } = recordOf(w, taskId).owner;
  process.kill(pid, 'SIGSTOP');
  return () => process.kill(pid, 'SIGCONT');
}

/** Puts questions into a running task's record, as its worker does. */
export function setQuestions(w, taskId, questions) {
  const record = recordOf(w, taskId);
  const text = JSON.stringify({ ...record, result: { ...record.result, questions } });
  renameSync(w.write(`${recordPath(w, taskId)}.new`, text), recordPath(w, taskId));
}

/** The names of the hooks that are running. */
export function liveHooks(w) {
  return w.processes().flatMap(({ command }) => /internal-hook (\w+)$/.exec(command)?.[1] ?? []);
}

export const noHookIsLeft = (w) => until(() => liveHooks(w).length === 0, 'the hooks to end');
