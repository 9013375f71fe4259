import { toBridgeError } from '../base/errors.ts';
import type { Next } from '../base/next.ts';

export interface Health {
  status: 'ok' | 'warn' | 'fail' | 'skip';
  detail: string;
  fix?: Next;
}

export interface Diagnosis extends Health {
  name: string;
}

export function ok(detail: string): Health {
  return { status: 'ok', detail };
}

export async function diagnose(
  name: string,
  check: () => Promise<Health> | Health,
): Promise<Diagnosis> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    const { message, next } = toBridgeError(error);
    return { name, status: 'fail', detail: message, fix: next };
  }
}
