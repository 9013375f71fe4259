// The command that shows and switches the review gate.

import { describeGate, switchGate } from '../setup/gate-setting.ts';
import { printableJson } from '../tools/wording/printable.ts';
import type { Values } from './flags.ts';

export function gateCommand({ json }: Values, words: string[]): number {
  const state = switchGate(words);
  console.log(json ? printableJson(state) : describeGate(state));
  return 0;
}
