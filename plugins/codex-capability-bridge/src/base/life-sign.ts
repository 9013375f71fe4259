// Windows soon reuses a pid, and gives Node no process's start time. So there a process proves that
// it lives by listening on a named pipe, which Windows closes however the process ends.

import { closeSync, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { errorCode } from './errors.ts';
import { randomHex } from './ids.ts';

function pathOf(pipe: string): string {
  return `\\\\.\\pipe\\codex-bridge-${pipe}`;
}

/** Undefined where a start time does the job. */
export function newPipeName(): string | undefined {
  return process.platform === 'win32' ? randomHex(16) : undefined;
}

export function isPipeName(text: string): boolean {
  return /^[0-9a-f]+$/.test(text);
}

/** Listens for as long as this process lives, and reads nothing. False if that is refused. */
export function holdPipe(pipe: string): boolean {
  const server = createServer((caller) => caller.destroy());
  server.on('error', () => {});
  return server.listen(pathOf(pipe)).unref().listening;
}

export function isPipeHeld(pipe: string): boolean {
  try {
    closeSync(openSync(pathOf(pipe), 'r'));
    return true;
  } catch (error) {
    // A pipe that is busy, or closed to this user, has a holder all the same.
    return errorCode(error) !== 'ENOENT';
  }
}
