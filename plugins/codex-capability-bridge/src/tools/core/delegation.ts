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
  imageSize,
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
  const output = {
    outputPath: optional(word(), 'As in run_codex_capability, like imageSize.'),
    imageSize: optional(imageSize),
  };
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
      description: `Hand a task to ${label}: implement, diagnose or answer. Read-only unless writablePaths is given. The bridge measures changedFiles and checks: trust them over the answer. Use background for long work.`,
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
      description: `Send a follow-up to an earlier ${label} thread, also after a failure or a restart. It keeps its folder, and its grant, checks and review unless others are given; checks: [] and review: null drop them. ${otherOptions}`,
      input: object({
        threadId: described(word({ max: 100 }), 'From the earlier result.'),
        task: taskText,
        ...(makesImages && output),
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
      description: `Get a read-only review from ${label}, with findings by severity. Give one of base, commit, taskId, paths or text; with none, it reviews the uncommitted work. "located" only says that a finding's line exists. ${otherOptions}`,
      input: object({
        base: optional(
          word({ max: 300 }),
          'A branch: all since it was left, uncommitted work too.',
        ),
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
