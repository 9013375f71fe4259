import { BridgeError, denied } from '../base/errors.ts';
import { advise, DOCTOR, guideModel } from '../base/next.ts';
import { describeExit, type Exit } from '../base/process.ts';
import { redact } from '../base/redact.ts';
import { cutMiddle } from '../base/text.ts';

export function rateLimited(message: string, resetsAt?: string): BridgeError {
  const when = resetsAt ? `after ${resetsAt}` : 'once the limit has reset';
  return new BridgeError(
    'rate_limited',
    message,
    advise`Do not retry now. ${guideModel('Tell the user.')} The thread can be continued ${when}.`,
    { resetsAt },
  );
}

export function contextFull(message: string): BridgeError {
  return new BridgeError(
    'agent_error',
    message,
    'The thread is too long for the model, and continuing it will fail too. Start a new task with only what it needs, or split the work.',
  );
}

export function modelRefused(message: string): BridgeError {
  return new BridgeError(
    'agent_error',
    message,
    'Give a "model" that this login has, or leave it out.',
  );
}

export function blockedByProvider(message: string): BridgeError {
  return denied(
    message,
    advise`The model's provider has refused this request, and a retry will not change that. ${guideModel('Tell the user.')} Only they can decide whether to change the task.`,
  );
}

export function agentError(message: string): BridgeError {
  return new BridgeError(
    'agent_error',
    message,
    'Correct what the message names, such as the model or the size of the task. After a server or network fault, continue the thread.',
  );
}

export function crashed(label: string, exit: Exit, stderr: string): BridgeError {
  const output = cutMiddle(redact(stderr).trim(), 1500);
  const message = `${label} ${describeExit(exit)} before it had finished.${output && ` Its last output:\n${output}`}`;
  return exit.startError
    ? new BridgeError('agent_unavailable', message, advise`Run ${DOCTOR}, and follow its fix.`)
    : new BridgeError(
        'crashed',
        message,
        advise`Look at the changed files, then continue the thread or run the task again. If it repeats, run ${DOCTOR}.`,
      );
}

export function isoTime(epochSeconds: unknown): string | undefined {
  const time = new Date(typeof epochSeconds === 'number' ? epochSeconds * 1000 : Number.NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
