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
export function deferred<T>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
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
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort);
    if (signal.aborted) onAbort();
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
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
