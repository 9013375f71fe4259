import type { Action } from '../../base/next.ts';

function callOf(tool: string, ...details: (string | undefined)[]): string {
  const given = details.filter(Boolean);
  return given.length > 0 ? `${tool} (${given.join(', ')})` : tool;
}

/** An action as a model with the core tools takes it. */
export function forModels(step: Action): string {
  const id = 'taskId' in step && step.taskId ? `taskId "${step.taskId}"` : undefined;
  switch (step.action) {
    case 'doctor':
      return 'codex_bridge_doctor';
    case 'list':
      return callOf('get_bridge_task', 'no taskId');
    case 'search':
      return 'search_codex_capabilities';
    case 'wait':
      return callOf('get_bridge_task', id, 'waitSeconds');
    case 'cancel':
      return callOf('cancel_bridge_task', id);
    case 'steer':
      return callOf('steer_bridge_task', id);
    case 'diff':
      return callOf('get_bridge_task', id, 'detail "diff"');
    case 'settle':
      return callOf(
        'settle_bridge_task',
        id,
        `action "${step.choices.join('" or "')}"`,
        step.paths && (step.paths.length > 0 ? `paths ${JSON.stringify(step.paths)}` : 'paths'),
        step.wholeThread ? 'wholeThread true' : undefined,
      );
    case 'continue':
      return `continue_${step.agent}_task`;
    case 'build-on':
      return callOf(`delegate_to_${step.agent}`, `from ${JSON.stringify(step.taskIds)}`);
    case 'option':
      return step.name;
    case 'ask-user':
      return 'Ask the user to';
    case 'guide-model':
      return step.advice;
  }
}

export function namesTool({ action }: Action): boolean {
  return !['option', 'ask-user', 'guide-model'].includes(action);
}
