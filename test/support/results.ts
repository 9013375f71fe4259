// Reading a task's result.
import assert from 'node:assert/strict';

export const changesOf = ({ changedFiles }) =>
  changedFiles?.map(({ path, change }) => `${change} ${path}`);
export const codesOf = ({ warnings = [] }) => warnings.map(({ code }) => code);
export const warningOf = ({ warnings = [] }, code) =>
  warnings.find((warning) => warning.code === code)?.message ?? '';
export const pathsOf = ({ changedFiles }) => changedFiles.map(({ path }) => path).sort();
export const kindOf = (result) => result.failure?.kind;

/** An error result whose text alone, which is all that Claude Code shows, has the kind, the cause and a next step. */
export function assertFails(result, kind, message, next = /\w/) {
  // The in-process agent gives a result as it is.
  if (result.raw) assert.ok(result.isError, JSON.stringify(result));
  const shown = result.raw ? JSON.parse(result.raw.content[0].text) : result;
  assert.ok(shown.failure, JSON.stringify(shown));
  assert.deepEqual([shown.status, shown.failure.kind], ['failed', kind], shown.failure.message);
  assert.match(shown.failure.message, message);
  assert.match(shown.next, next);
}

export function assertCompleted(result) {
  assert.equal(result.status, 'completed', JSON.stringify(result));
  return result;
}
