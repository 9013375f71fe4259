import { createHash } from 'node:crypto';

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Short enough for a result, and long enough to tell files apart. */
export function digestOf(bytes: Buffer): string {
  return hashOf(bytes).slice(0, 16);
}
