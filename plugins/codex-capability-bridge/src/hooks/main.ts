// The hooks of hooks/hooks.json. Each reads Claude Code's event on stdin, and needs no running bridge.

import { json } from 'node:stream/consumers';
import { trace } from '../base/trace.ts';
import { approve } from './approve.ts';
import { gateStart, gateStop } from './gate.ts';
import { gateSwitch } from './gate-switch.ts';
import { handover } from './handover.ts';
import type { Hook, HookEvent } from './hook.ts';
import { interrupted } from './interrupted.ts';
import { inherited, missed } from './missed.ts';
import { outcome } from './outcome.ts';
import { planGate } from './plan-gate.ts';
import { asks, ends } from './wake.ts';

const HOOKS = new Map<string, Hook>(
  Object.entries({
    approve,
    asks,
    ends,
    'gate-start': gateStart,
    'gate-stop': gateStop,
    'gate-switch': gateSwitch,
    handover,
    inherited,
    interrupted,
    missed,
    outcome,
    'plan-gate': planGate,
  }),
);

/** With this code, an `asyncRewake` hook wakes Claude with its stderr. */
const EXIT_WAKE = 2;

/** It never fails, since Claude Code would show the fault to the person. */
export async function hookMain([name = '', ...args]: string[]): Promise<number> {
  try {
    const answer = await HOOKS.get(name)?.((await json(process.stdin)) as HookEvent, args);
    if (answer && 'wake' in answer) {
      console.error(answer.wake);
      return EXIT_WAKE;
    }
    if (answer) console.log(JSON.stringify(answer.output));
  } catch (error) {
    trace(`hook ${name}`, error);
  }
  return 0;
}
