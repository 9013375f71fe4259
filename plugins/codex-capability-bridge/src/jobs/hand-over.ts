import { AGENTS } from '../agents/registry.ts';
import { invalid } from '../base/errors.ts';
import { thisProcess } from '../base/process-tree.ts';
import type { AgentName } from '../base/product.ts';
import { paragraphs } from '../base/text.ts';
import type { Caller } from '../kinds/request.ts';
import { excerptRulesFor, quoteConversation, withQuote } from '../plan/conversation/quote.ts';
import type { Plan } from '../plan/shape.ts';
import type { Host } from '../rpc/mcp-server.ts';
import type { TaskResult } from '../tasks/result.ts';
import { planRequest } from './planning.ts';
import { resultOf } from './query/tasks.ts';
import { createRecord } from './run/first-record.ts';
import { Recorder } from './run/recorder.ts';
import { resumeLine } from './run/resume.ts';

const TAKE_OVER = 'The user goes on with that conversation here.';

/** Puts the caller's conversation into a new thread. It is recorded as a task with no turn, so that a follow-up finds it. */
export async function moveConversation(
  agent: AgentName,
  cwd: string | undefined,
  caller: Caller,
): Promise<TaskResult> {
  const { settings, store, host } = caller;
  const { product, startThread } = AGENTS[agent];
  if (!startThread)
    throw invalid(`${product} starts a thread only with a task.`, 'Give it a task instead.');
  const { plan: unquoted } = await planRequest(
    { agent, cwd, task: TAKE_OVER, label: 'hand-over' },
    caller,
  );
  const rules = await excerptRulesFor(unquoted, caller);
  const quoted = async (by: Host): Promise<Plan> =>
    withQuote(unquoted, await quoteConversation(unquoted, { ...caller, host: by }, rules));
  // What is saved so far shows whether there is anything to hand over.
  let plan = await quoted({ ...host, unsavedPrompt: undefined });
  const text = async (threadId: string): Promise<string> => {
    if (host.unsavedPrompt) {
      host.unsavedPrompt.answer(
        resumeLine(agent, threadId, plan.cwd, AGENTS[agent].program(settings)),
      );
      plan = await quoted(host);
    }
    return paragraphs([plan.input.conversation, plan.input.task]);
  };
  const name = `Hand-over ${plan.terms.taskId}`;
  const threadId = await startThread({ settings, cwd: plan.cwd, name, text }, host.signal);

  const recorder = new Recorder(store, createRecord(plan, store, thisProcess(), false));
  recorder.append({ type: 'session', threadId });
  recorder.append({ type: 'measured', changedFiles: [] });
  await recorder.finish({ status: 'completed' });
  return resultOf(store, recorder.record);
}
