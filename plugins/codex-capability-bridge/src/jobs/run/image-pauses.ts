import { LIMITS } from '../../base/limits.ts';
import { type Countdown, deferred, settlesWithin } from '../../base/time.ts';

/** Stops a deadline's clock while the image tool works, for a limited time on each call. */
export class ImagePauses {
  private readonly open = new Map<string, () => void>();

  constructor(private readonly deadline: Countdown) {}

  note({ callId, isRunning }: { callId: string; isRunning: boolean }): void {
    if (isRunning) this.begin(callId);
    else this.end(callId);
  }

  endAll(): void {
    for (const callId of this.open.keys()) this.end(callId);
  }

  private begin(callId: string): void {
    if (this.open.has(callId)) return;
    const ended = deferred<void>();
    this.open.set(callId, ended.resolve);
    void this.deadline.holding(() => settlesWithin(ended.promise, LIMITS.imageToolMs));
  }

  private end(callId: string): void {
    this.open.get(callId)?.();
    this.open.delete(callId);
  }
}
