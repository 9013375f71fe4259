import { number, optional, type Schema } from './schema.ts';
import { stored } from './stored.ts';

/** In milliseconds since 1970. With no `to`, it has not ended. */
export interface Period {
  from: number;
  to?: number;
}

export const periodSchema: Schema<Period> = stored({ from: number(), to: optional(number()) });

/** A file's times come from a clock that is up to this far behind the process's. */
export const FILE_CLOCK_LAG_MS = 20;

export function overlapsAny(periods: readonly Period[], { from, to = Infinity }: Period): boolean {
  return periods.some((other) => other.from <= to && from <= (other.to ?? Infinity) + 1);
}
