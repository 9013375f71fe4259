import type { Action, OptionName } from '../../base/next.ts';
import { typedWord } from '../../base/shell-line.ts';

const FLAG_OF: Record<OptionName, string> = {
  base: '--base',
  changesTests: '--changes-tests',
  setup: '--setup',
  from: '--from',
  questionId: '--question',
  review: '--review',
  checkIds: '--check-id',
  commit: '--commit',
  conversation: '"conversation"',
  imageSize: '--size',
  isolate: '--isolate',
  network: '--network',
  outputPath: '--output',
  preview: '--preview',
  reviewer: '--reviewer',
  scratchPaths: '--scratch',
  timeoutSeconds: '--timeout',
  writablePaths: '--write',
};

function command(words: string): string {
  return `"codex-bridge ${words}"`;
}

function shellWord(path: string): string {
  return typedWord(path.startsWith('-') ? `./${path}` : path);
}

function extentOf({ paths, wholeThread }: Extract<Action, { action: 'settle' }>): string[] {
  const named = paths?.length === 0 ? ['PATH…'] : (paths ?? []).map(shellWord);
  return wholeThread ? ['--whole-thread', ...named] : named;
}

/** An action as a person types it. */
export function forTerminal(step: Action): string {
  const id = ('taskId' in step && step.taskId) || 'ID';
  switch (step.action) {
    case 'doctor':
    case 'search':
      return command(step.action);
    case 'list':
      return command('tasks');
    case 'wait':
      return command(`show ${id} --wait SECONDS`);
    case 'cancel':
      return command(`cancel ${id}`);
    case 'steer':
      return command(`steer ${id} MESSAGE`);
    case 'diff':
      return command(`show ${id} --diff`);
    case 'settle':
      return step.choices
        .map((choice) => command([choice, id, ...extentOf(step)].join(' ')))
        .join(' or ');
    case 'continue':
      return command(`run --agent ${step.agent} --thread ${step.threadId} TASK`);
    case 'build-on':
      return command(
        `run --agent ${step.agent} ${step.taskIds.map((each) => `--from ${each}`).join(' ')} TASK`,
      );
    case 'option':
      return FLAG_OF[step.name];
    case 'ask-user':
      return 'Please';
    case 'guide-model':
      return '';
  }
}

/** Someone who sits at the terminal is better served by these commands than a script is. */
export function forPerson(step: Action): string {
  if (step.action === 'wait') return command(`watch ${step.taskId ?? 'ID'}`);
  if (step.action === 'diff') return command(`diff ${step.taskId ?? 'ID'}`);
  // Without the default agent, it fits 80 columns.
  if (step.action === 'continue') return forTerminal(step).replace(' --agent codex', '');
  return forTerminal(step);
}
