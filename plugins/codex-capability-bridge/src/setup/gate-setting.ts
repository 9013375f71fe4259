// Shows and switches the review gate.

import { bridgeHome, readConfigFile } from '../base/config.ts';
import { denied, invalid, toBridgeError } from '../base/errors.ts';
import { SEVERITIES } from '../base/severity.ts';
import { paragraphs } from '../base/text.ts';
import { MAX_SEND_BACKS } from '../jobs/gate/gate.ts';
import { isDelegated } from '../plan/inheritance.ts';
import { Store } from '../tasks/store.ts';
import { loadSettings } from '../tools/settings.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import { addGateHooks, gateFaultInCodex } from './codex-hooks.ts';
import { storeConfig } from './stored-settings.ts';

const LEVELS = ['off', ...SEVERITIES] as const;
const USUAL = 'high';

interface GateState {
  reviewGate: (typeof LEVELS)[number];
  planGate: (typeof LEVELS)[number];
  /** The files that were changed, and what is left for the user to do. */
  notes: string[];
}

/** "on" keeps a severity that is set. */
function levelOf(words: string[], now: GateState['reviewGate']): GateState['reviewGate'] {
  const wanted = words.join(' ').toLowerCase();
  if (wanted === 'on') return now === 'off' ? USUAL : now;
  const level = LEVELS.find(
    (each) => wanted === each || (each !== 'off' && wanted === `on ${each}`),
  );
  if (level) return level;
  throw invalid(
    `The gate cannot be "${words.join(' ')}".`,
    `Give "on", "off", or the lowest severity that sends the author back: ${SEVERITIES.join(', ')}.`,
  );
}

/** A fault in Codex's files is only a note, since the gate is on all the same. */
function prepareCodex(addsHooks: boolean): string[] {
  const notes: string[] = [];
  try {
    const settings = loadSettings({});
    if (addsHooks) addGateHooks(settings, (line) => notes.push(line));
    const fault = gateFaultInCodex(settings);
    if (fault) notes.push(`In Codex, ${fault.detail}. ${fault.fix}`);
  } catch (error) {
    const { message, next } = toBridgeError(error);
    notes.push(`It may not run in Codex: ${message} ${terminalVoice(next)}`);
  }
  return notes;
}

/** With no words, it changes nothing. */
export function switchGate(words: string[]): GateState {
  const home = bridgeHome(process.env);
  const config = readConfigFile(home);
  const levels = { reviewGate: config.reviewGate ?? 'off', planGate: config.planGate ?? 'off' };
  const isForPlans = words[0]?.toLowerCase() === 'plans';
  const level = isForPlans ? words.slice(1) : words;
  if (level.length > 0) {
    if (isDelegated(new Store(home)))
      throw denied('A delegated task cannot switch the gate.', 'Only the user can.');
    const gate = isForPlans ? 'planGate' : 'reviewGate';
    levels[gate] = levelOf(level, levels[gate]);
    storeConfig({ ...config, [gate]: levels[gate] }, home, () => {});
  }
  const concernsCodex = levels.reviewGate !== 'off' && !isForPlans;
  return { ...levels, notes: concernsCodex ? prepareCodex(level.length > 0) : [] };
}

export function describeGate({ reviewGate, planGate, notes }: GateState): string {
  const state =
    reviewGate === 'off'
      ? 'The review gate is off.'
      : `The review gate is on, in all your projects. When a turn changes files, the other agent reviews them, which spends its usage. A finding of ${reviewGate} or above sends the author back, at most ${MAX_SEND_BACKS} times for one prompt.`;
  const ofPlans =
    planGate === 'off'
      ? 'The plan gate is off.'
      : `The plan gate is on. Codex reviews each plan before Claude Code shows it. A finding of ${planGate} or above sends Claude back, at most ${MAX_SEND_BACKS} times.`;
  return paragraphs([state, ofPlans, notes.join('\n')]);
}
