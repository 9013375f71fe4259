import { AGENTS } from '../../agents/registry.ts';
import type { AgentName } from '../../base/product.ts';
import {
  choice,
  described,
  droppable,
  list,
  object,
  optional,
  text,
  word,
} from '../../base/schema.ts';
import { submit } from '../../jobs/submit.ts';
import {
  agentNames,
  CONTRACT_OPTIONS,
  PICTURE_OPTIONS,
  REVIEW_OPTION,
  RUN_OPTIONS,
  taskId,
  taskText,
  terse,
} from '../options.ts';
import { defineTool, type Tool } from '../tool.ts';

export function delegationTools(agent: AgentName): Tool[] {
  const { product: label, makesImages, hasNativeReview } = AGENTS[agent];
  const otherOptions = `Options: see delegate_to_${agent}.`;
  const native = {
    reviewer: optional(choice('bridge', 'native'), `native: ${label}'s own review mode.`),
  };
  return [
    defineTool({
      name: `delegate_to_${agent}`,
      toolset: 'core',
      agent,
      effect: 'write',
      showsImages: true,
      description: `Hand a task to ${label}: implement, diagnose or answer. Read-only unless writablePaths is given. Trust changedFiles and checks over the answer.`,
      input: object({
        task: described(
          taskText,
          `All that ${label} needs to know. It does not see this conversation.`,
        ),
        ...RUN_OPTIONS,
        ...CONTRACT_OPTIONS,
        ...REVIEW_OPTION,
      }),
      run: ({ review, ...args }, caller) =>
        submit({ agent, ...args, reviewOfWork: review }, caller),
    }),
    defineTool({
      name: `continue_${agent}_task`,
      toolset: 'core',
      agent,
      effect: 'write',
      showsImages: true,
      description: `Send a follow-up to a ${label} thread, also after a failure. It keeps the grant, checks and review; checks: [] and review: null drop them. ${otherOptions}`,
      input: object({
        threadId: word({ max: 100 }),
        task: taskText,
        ...(makesImages && terse(PICTURE_OPTIONS)),
        ...terse(RUN_OPTIONS),
        ...terse(CONTRACT_OPTIONS),
        review: droppable(terse(REVIEW_OPTION).review),
      }),
      run: ({ review, ...args }, caller) =>
        submit({ agent, ...args, reviewOfWork: review }, caller),
    }),
    defineTool({
      name: `review_with_${agent}`,
      toolset: 'core',
      agent,
      effect: 'read',
      description: `Get a read-only review from ${label} of the uncommitted work, or of base, commit, taskId, paths or text. ${otherOptions}`,
      input: object({
        base: optional(word({ max: 300 }), 'All work since this branch.'),
        commit: optional(word({ max: 300 }), 'One commit.'),
        taskId: optional(taskId, "That task's changes."),
        paths: optional(list(word(), { min: 1 }), 'Reviewed whole, or to narrow one of those.'),
        text: optional(taskText, 'A plan or design.'),
        focus: optional(text({ max: 20_000, allowBlank: true }), 'What to look at most.'),
        by: optional(agentNames, 'Both agents give one merged review.'),
        checks: described(CONTRACT_OPTIONS.checks, 'Run first, and shown to the reviewer.'),
        ...(hasNativeReview && native),
        ...terse(RUN_OPTIONS),
      }),
      run: (
        { base, commit, taskId: reviewed, paths, text: plan, focus = '', ...options },
        caller,
      ) =>
        submit(
          {
            agent,
            task: focus,
            review: { base, commit, taskId: reviewed, paths, text: plan },
            ...options,
          },
          caller,
        ),
    }),
  ];
}
