// The slash command "gate". A hook does all of it, so that it spends no usage and only the user can switch.

import { toBridgeError } from '../base/errors.ts';
import { NAME } from '../base/product.ts';
import { describeGate, switchGate } from '../setup/gate-setting.ts';
import { printable } from '../tools/wording/printable.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import type { Hook } from './hook.ts';

function reply(words: string[]): string {
  try {
    return describeGate(switchGate(words));
  } catch (error) {
    const { message, next } = toBridgeError(error);
    return `${message} ${terminalVoice(next)}`;
  }
}

export const gateSwitch: Hook = ({ command_name: command, command_args: args = '' }) => {
  if (command !== `${NAME}:gate`) return undefined;
  const words = args.split(/\s+/).filter(Boolean);
  return { output: { continue: false, stopReason: printable(reply(words)) } };
};
