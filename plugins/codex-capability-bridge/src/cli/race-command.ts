import { invalid } from '../base/errors.ts';
import type { JsonObject } from '../base/schema.ts';
import type { CliCommand } from './command.ts';
import { AGENT_FLAGS, CONTRACT_FLAGS, many, seeHelp, toggle, type Values } from './flags.ts';

const { agent: _agent, ...RUN_FLAGS } = AGENT_FLAGS;
const { isolate: _isolate, 'read-only': _readOnly, ...RACE_CONTRACT_FLAGS } = CONTRACT_FLAGS;

/** The first hint goes to the first attempt, and so on. */
function attemptsOf(values: Values): JsonObject[] | undefined {
  const names = (values.attempt ?? []) as string[];
  const hints = (values.hint ?? []) as string[];
  const count = Math.max(names.length, hints.length);
  if (count === 0) return undefined;
  return Array.from({ length: names.length > 0 ? count : Math.max(count, 2) }, (_, index) => {
    const [agent, ...model] = names[index]?.split(':') ?? [];
    return { agent, model: model.join(':') || undefined, hint: hints[index] || undefined };
  });
}

/** `asRun` reads the task and the flags that a race shares with `run`. */
export function raceCommand(asRun: CliCommand['toCall']): CliCommand {
  return {
    usage: 'TASK',
    summary: 'Race attempts; the checks pick the winner.',
    notes:
      'It needs --check or --check-id, and each attempt spends usage. By default Codex races Claude, and they may write the whole folder, each in its own worktree. Nothing is applied until "apply".',
    options: {
      attempt: many('AGENT[:MODEL]', 'One of 2 to 4 attempts.'),
      hint: many('TEXT', 'Added to the task: the first for the first attempt, and so on.'),
      'first-to-pass': toggle('Cancel the rest at the first honest pass.'),
      ...RACE_CONTRACT_FLAGS,
      ...RUN_FLAGS,
    },
    async toCall(values, words, agent, session) {
      if (words.length === 0 && !values.contract)
        throw invalid('There is no task.', `Write it in quotes after "race". ${seeHelp('race')}`);
      const [, args] = (await asRun(values, words, agent, session)) ?? [];
      const attempts = attemptsOf(values) ?? args?.attempts;
      const firstToPass = values['first-to-pass'] ?? args?.firstToPass;
      return ['race_bridge_task', { ...args, attempts, firstToPass }];
    },
  };
}
