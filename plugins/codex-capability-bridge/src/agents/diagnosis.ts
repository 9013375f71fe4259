import { toBridgeError } from '../base/errors.ts';
import type { Next } from '../base/next.ts';

export interface Verdict {
  status: 'ok' | 'warn' | 'fail' | 'skip';
  detail: string;
  fix?: Next;
}

export interface Diagnosis extends Verdict {
  name: string;
}

export function ok(detail: string): Verdict {
  return { status: 'ok', detail };
}

export async function diagnose(
  name: string,
  check: () => Promise<Verdict> | Verdict,
): Promise<Diagnosis> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    const { message, next } = toBridgeError(error);
    return { name, status: 'fail', detail: message, fix: next };
  }
}
