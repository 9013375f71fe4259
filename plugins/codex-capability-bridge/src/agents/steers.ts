import type { Steer } from './agent.ts';

/** Holds the steers of one turn until it can take them. */
export class SteerQueue {
  private readonly waiting: Steer[] = [];
  private send?: (steer: Steer) => void;

  add(steer: Steer): void {
    if (this.send) this.send(steer);
    else this.waiting.push(steer);
  }

  open(send: (steer: Steer) => void): void {
    this.send = send;
    for (const steer of this.waiting.splice(0)) send(steer);
  }
}
