const POLL_MS = 20;

/** Calls `listener` when `signal` aborts, or at once if it has. The returned function stops listening. */
export function whenAborted(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener('abort', listener);
  return () => signal?.removeEventListener('abort', listener);
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', wake);
  });
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred<T>(): {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
} {
  let resolve: (value: T) => void = () => {};
  let reject: (error: unknown) => void = () => {};
  const promise = new Promise<T>((...settlers) => {
    [resolve, reject] = settlers;
  });
  return { promise, resolve, reject };
}

export function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    const settled = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(settled, settled);
  });
}

/** Waits for `promise`, but rejects with the signal's reason as soon as it aborts. */
export function orAbort<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = whenAborted(signal, () => reject(signal.reason));
    promise.then(resolve, reject).finally(stopListening);
  });
}

/** Runs `work` with a signal that aborts when `signal` does, or after `ms` with the reason `late`. */
export async function withDeadline<T>(
  signal: AbortSignal,
  ms: number,
  late: Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limited = new AbortController();
  const timer = setTimeout(() => limited.abort(late), ms);
  const stopListening = whenAborted(signal, () => limited.abort(signal.reason));
  try {
    return await work(limited.signal);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}

/** Polls for what sends no event, such as the end of a process that is not our child. It gives up after about `ms`. */
export async function waitWhile(holds: () => boolean, ms: number): Promise<void> {
  for (let waited = 0; waited < ms && holds(); waited += POLL_MS) await sleep(POLL_MS);
}

/** A deadline whose clock runs only while it is counting and not held. */
export class Countdown {
  private timer?: NodeJS.Timeout;
  private since = 0;
  private holds = 1;

  constructor(
    private leftMs: number,
    private readonly onExpiry: () => void,
  ) {}

  get remainingMs(): number {
    return this.leftMs - (this.holds === 0 ? performance.now() - this.since : 0);
  }

  /** Runs `work` with the clock going. */
  counting<T>(work: () => Promise<T>): Promise<T> {
    this.adjust(-1);
    return work().finally(() => this.adjust(1));
  }

  /** Runs `work` with the clock stopped. */
  holding<T>(work: () => Promise<T>): Promise<T> {
    this.adjust(1);
    return work().finally(() => this.adjust(-1));
  }

  private adjust(change: number): void {
    if (this.holds === 0) this.leftMs -= performance.now() - this.since;
    clearTimeout(this.timer);
    this.holds += change;
    this.since = performance.now();
    if (this.holds === 0) this.timer = setTimeout(this.onExpiry, Math.max(0, this.leftMs));
  }
}
