// A race is planned as one ordinary isolated task for each attempt, and one for itself.

import { distinctWarnings, invalid } from '../../base/errors.ts';
import { advise, option } from '../../base/next.ts';
import type { AgentName } from '../../base/product.ts';
import { paragraphs } from '../../base/text.ts';
import type { Caller, TaskRequest } from '../../kinds/request.ts';
import type { ApprovalNeed } from '../../plan/approval.ts';
import { quoteConversation, withQuote } from '../../plan/conversation/quote.ts';
import type { Planned } from '../../plan/plan.ts';
import { isAtHand, refuseIfSwitchedOff } from '../../plan/review.ts';
import type { Plan } from '../../plan/shape.ts';
import type { Store } from '../../tasks/store.ts';

const PORTS_NOTE =
  'Other work runs on this machine at the same time. Let any server that you start pick a free port.';

interface AttemptRequest {
  agent?: AgentName;
  model?: string;
  effort?: string;
  hint?: string;
}

export interface RaceRequest extends Omit<TaskRequest, 'agent'> {
  attempts?: AttemptRequest[];
  firstToPass?: boolean;
}

type Entrant = AttemptRequest & { agent: AgentName };

const NO_WISH: AttemptRequest = {};

/** Attempts that name no agent take the served ones in turn. */
async function entrantsOf(request: RaceRequest, caller: Caller): Promise<Entrant[]> {
  const { attempts } = request;
  const { settings } = caller;
  const agents = [...settings.agents];
  const unnamed = (attempts ?? [NO_WISH]).filter(({ agent }) => !agent);
  // A model or an effort was chosen for the served agent, and would mean nothing to another.
  const isTuned = [request, ...unnamed].some(({ model, effort }) => model || effort);
  const needsChoice = unnamed.length > 0 && !isTuned;
  for (const agent of settings.allowedAgents)
    if (needsChoice && !agents.includes(agent) && (await isAtHand(agent, caller)))
      agents.push(agent);
  const usual = Array.from({ length: Math.max(agents.length, 2) }, () => NO_WISH);
  return (attempts ?? usual).map((attempt, index) => {
    const agent = attempt.agent ?? (agents[index % agents.length] as AgentName);
    refuseIfSwitchedOff(agent, `Attempt ${index + 1}`, settings);
    return { ...attempt, agent };
  });
}

function refuseUnfit(request: RaceRequest, entrants: Entrant[]): void {
  if (!request.checks?.length && !request.checkIds?.length)
    throw invalid(
      'A race needs a check, since the checks pick the winner.',
      advise`Add a check, such as ["npm","test"], or name one with ${option('checkIds')}.`,
    );
  if (request.writablePaths?.length === 0)
    throw invalid(
      'A race cannot be read-only, since its winner must change something.',
      advise`Name ${option('writablePaths')}, or leave them out to grant the whole folder.`,
    );
  if (request.isolate === false)
    throw invalid('Attempts are always isolated.', advise`Leave ${option('isolate')} out.`);
  const sharingModel = new Set(entrants.filter(({ model }) => !model).map(({ agent }) => agent));
  if (request.model && sharingModel.size > 1)
    throw invalid(
      `The model "${request.model}" cannot serve both agents.`,
      'Name a model in each attempt instead.',
    );
}

/** Only a sandbox on Linux, with no network, gives each check a loopback of its own. */
function checksSharePorts({ terms, checks }: Plan): boolean {
  const hasBareCheck = checks.some(({ sandboxed }) => sandboxed === false);
  const hasOwnLoopback = process.platform === 'linux' && !terms.access.network;
  return hasBareCheck || !!terms.settings.unsandboxed || !hasOwnLoopback;
}

/** Lane 0 has the project's usual caches. The others keep theirs from race to race. */
function inLane(plan: Plan, lane: number, store: Store): Plan {
  const { access } = plan.terms;
  if (lane === 0 || !access.scratch) return plan;
  const caches = store.cacheFolder(`${access.scratch.caches}:${lane}`);
  const scratch = { ...access.scratch, caches };
  return { ...plan, terms: { ...plan.terms, access: { ...access, scratch } } };
}

/** All attempts have one contract, so the user is asked once. */
function approvalsFor(planned: Planned[], entrants: Entrant[]): ApprovalNeed[] {
  const agents = entrants.map(({ agent }) => agent).join(', ');
  const race = `a race of ${entrants.length} attempts (${agents})`;
  const needs = planned.flatMap(({ plan, approvals }) =>
    approvals.map((need) => ({ ...need, what: need.what.replace(`a ${plan.agent} task`, race) })),
  );
  return [...new Map(needs.map((need) => [`${need.what}${need.why}`, need])).values()];
}

export async function planRace(
  request: RaceRequest,
  caller: Caller,
  planRequest: (request: TaskRequest, caller: Caller) => Promise<Planned>,
): Promise<Planned> {
  const entrants = await entrantsOf(request, caller);
  refuseUnfit(request, entrants);
  const { attempts: _attempts, firstToPass = false, conversation, ...shared } = request;
  const planOne = ({ agent, hint, model, effort }: Entrant, label?: string): Promise<Planned> =>
    planRequest(
      {
        ...shared,
        agent,
        label,
        task: paragraphs([shared.task, hint]),
        notes: PORTS_NOTE,
        model: model ?? shared.model,
        effort: effort ?? shared.effort,
        writablePaths: shared.writablePaths ?? ['.'],
        isolate: true,
      },
      { ...caller, settings: caller.settingsOf?.(agent) ?? caller.settings },
    );
  const labelOf = (index: number): string => `${shared.label ?? 'attempt'} #${index + 1}`;
  // The race's own plan gives it the terms under which it runs the checks itself.
  const [{ plan: own }, ...planned] = await Promise.all([
    planOne({ agent: (entrants[0] as Entrant).agent }, shared.label),
    ...entrants.map((entrant, index) => planOne(entrant, labelOf(index))),
  ]);
  const raceId = own.terms.taskId;
  const checkQueue = checksSharePorts(own) ? raceId : undefined;
  // It is read once, so that all attempts get the same.
  const quote = conversation && (await quoteConversation(own, caller));
  const attempts = planned.map(({ plan }, lane) => ({
    ...inLane(quote ? withQuote(plan, quote) : plan, lane, caller.store),
    groupId: raceId,
    checkQueue,
  }));
  const plan = {
    ...inLane(own, attempts.length, caller.store),
    checkQueue,
    conversation: attempts[0]?.conversation,
    warnings: distinctWarnings(attempts.flatMap(({ warnings }) => warnings)),
    group: { members: attempts, firstToPass },
  };
  return { plan, approvals: approvalsFor(planned, entrants) };
}
