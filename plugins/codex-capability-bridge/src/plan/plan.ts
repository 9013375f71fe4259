import { coversWholeFolder } from '../access/access.ts';
import { secretValuesOf } from '../access/secret-files.ts';
import type { Settings } from '../base/config.ts';
import type { Warning } from '../base/errors.ts';
import { randomHex } from '../base/ids.ts';
import { Masker } from '../base/masker.ts';
import { isInside } from '../base/paths.ts';
import { oneLine, paragraphs } from '../base/text.ts';
import { rootInFrame } from '../checkout/frame.ts';
import { RepositoryLookup } from '../git/repository-lookup.ts';
import type { Deliverables, Planning, Prepared } from '../kinds/kind.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { type ApprovalNeed, approvalOfGap } from './approval.ts';
import { contractNotes, denialNotes } from './briefing.ts';
import { refuseUnrunnable } from './check-program.ts';
import { checkTermsOf, resolveChecks, resolveSetup } from './checks.ts';
import { quoteConversation, withQuote } from './conversation/quote.ts';
import { applyDenials, findDenials, refuseIfDenied, topOf } from './denials.ts';
import { grantFor } from './grant.ts';
import { checkPromptSize, resolveImages, resolveSkill } from './inputs.ts';
import { intoCopy, intoWorktree, planIsolation } from './isolation.ts';
import { Authority, surroundingsOf } from './policy.ts';
import { projectRules } from './project-rules.ts';
import { planReview, reviewNote } from './review.ts';
import { planScratch } from './scratch.ts';
import type { Plan } from './shape.ts';
import { basesOf, planStack } from './stack.ts';
import { followUpOf } from './thread.ts';

const CAPABILITY_TIMEOUT_MS = 5 * 60_000;
const TASK_TIMEOUT_MS = 30 * 60_000;
const TITLE_CHARS = 200;

export interface Planned {
  plan: Plan;
  /** What the user must allow before the plan may run. */
  approvals: ApprovalNeed[];
  /** The whole result, where there is nothing to ask the agent. */
  shortcut?: Prepared['shortcut'];
}

/** What planning needs of the layers above it. */
interface Planners {
  prepareKinds(planning: Planning): Promise<Deliverables>;
  /** A task's record, once a dead owner's task has been wound up. */
  latestOf(store: Store, taskId: string): Promise<TaskRecord>;
}

function timeoutOf(
  { timeoutSeconds, capability, background }: TaskRequest,
  settings: Settings,
): number {
  if (timeoutSeconds) return timeoutSeconds * 1000;
  return (
    settings.timeoutMs ?? (capability && !background ? CAPABILITY_TIMEOUT_MS : TASK_TIMEOUT_MS)
  );
}

async function authorityFor(
  wanted: string[] = [],
  caller: Caller,
  { cwd, projectRoot }: { cwd: string; projectRoot: string },
): Promise<Authority> {
  const leavesFolder = wanted.some((path) => path.startsWith('..'));
  const repository = leavesFolder ? await surroundingsOf(cwd, caller.roots) : undefined;
  return new Authority(caller, cwd, projectRoot, repository);
}

/** Turns a request into an authorised plan, or refuses it. It asks nobody, and writes nothing in the project. */
export async function planTask(
  request: TaskRequest,
  caller: Caller,
  { prepareKinds, latestOf }: Planners,
): Promise<Planned> {
  const { settings, store, roots } = caller;
  const taskId = request.taskId ?? randomHex(12);
  const followUp = await followUpOf(request, caller, latestOf);
  const defaults = followUp?.thread.defaults;
  const place = await roots.workingFolder(followUp?.thread.cwd ?? request.cwd);
  const { cwd, projectRoot } = place;
  const git = new RepositoryLookup(cwd);
  const authority = await authorityFor(
    request.writablePaths ?? defaults?.writablePaths,
    caller,
    place,
  );
  authority.checkDepth();

  const grant = grantFor(request, defaults, authority, settings);
  const granted = grant.access.writable;
  const checkTerms = checkTermsOf(request, followUp?.latest.thread);
  const checks = resolveChecks(checkTerms, settings);
  refuseUnrunnable(checks, grant.access);
  const { images, approvals } = await resolveImages(caller, cwd, request);
  const denials = await findDenials(caller, place);
  for (const image of images) refuseIfDenied(denials, image, ['read'], 'sent');
  const top = topOf(place);
  const deniedInProject = denials.denied.filter(({ path }) => isInside(top, path));
  const secretValues = await secretValuesOf(
    top,
    request.review ? denials.denied : deniedInProject,
    store.home,
  );
  const masker = new Masker(settings.redactEmails, secretValues);
  const skill = await resolveSkill(caller, cwd, request.capability);
  const from = basesOf(request, followUp?.latest);
  const isolated = await planIsolation(
    from ? { ...request, isolate: true } : request,
    followUp?.latest,
    taskId,
    authority,
    git,
    store,
  );
  const { isolation } = isolated;
  const stack = from && (await planStack(from, { taskId, isolation, authority }, caller, latestOf));
  const whereItWorks = (path: string): string => intoWorktree(isolation, path);
  const scratchPaths = request.scratchPaths ?? defaults?.scratchPaths;
  const forScratch = {
    taskId,
    named: scratchPaths,
    access: grant.access,
    isIsolated: !!isolation,
    git,
  };
  const { scratch, namedInPlace, warnings } = await planScratch(forScratch, authority, caller);
  const limited = await applyDenials(denials, { ...grant.access, scratch }, place, store);
  const access = isolated.confine(limited.access);
  const reviewTerms =
    request.reviewOfWork === undefined
      ? followUp?.latest.thread.review
      : (request.reviewOfWork ?? undefined);
  const review = await planReview(reviewTerms, request, {
    caller,
    writes: granted.length > 0 || !!request.fullAccess || !!from,
    latest: followUp?.latest,
  });
  const thread = {
    writablePaths: grant.asRequested,
    network: access.network && !request.fullAccess,
    scratchPaths,
    staysIsolated: (isolation && granted.length === 0) || undefined,
    // A review's checks are for what it was shown, and not for its follow-ups.
    ...(!request.review && checkTerms),
    review: reviewTerms,
    from: from ?? followUp?.latest.thread.from,
    setup: request.setup ?? followUp?.latest.thread.setup,
    changedTests: request.changesTests,
    imageSize: request.imageSize ?? defaults?.imageSize,
    model: request.model ?? defaults?.model,
    effort: request.effort ?? defaults?.effort,
    serviceTier: request.serviceTier ?? defaults?.serviceTier,
    capability: skill?.name ?? defaults?.capability,
    conversationMark: defaults?.conversationMark,
  };
  const wanted = await prepareKinds({
    request,
    caller,
    authority,
    granted,
    denials,
    secretValues,
    git,
    skillName: skill?.name,
    threadSkillName: thread.capability,
    threadImageSize: thread.imageSize,
    images,
    whereItWorks,
  });

  for (const { path } of wanted.ownWrites) refuseIfDenied(denials, path, ['edit'], 'written');

  const task = wanted.task ?? request.task;
  const notes = paragraphs([
    request.notes,
    wanted.notes,
    denialNotes(limited.access, denials.commands),
    contractNotes(
      request.acceptanceCriteria ?? [],
      request.review ? [] : checks,
      request.changesTests,
    ),
    review && reviewNote(review),
  ]);
  checkPromptSize(notes, task);
  const rules = request.threadId
    ? undefined
    : await projectRules({
        agent: request.agent,
        settings,
        access: limited.access,
        projectRoot,
        git,
        denials,
        promptChars: notes.length + task.length,
        change: request.review?.change,
      });
  const { source, base } = wanted.worksInCopyOf ?? {};
  const copy = source && {
    source,
    root: rootInFrame(store.scratchFile(taskId, 'reviewCopy'), source),
  };
  const asked = paragraphs([request.task, contractNotes(request.acceptanceCriteria ?? [], [])]);
  const title = oneLine(masker.text(wanted.title ?? task), TITLE_CHARS);
  const label = request.label
    ? oneLine(masker.text(request.label), TITLE_CHARS)
    : followUp?.latest.result.label;
  const plan: Plan = {
    agent: request.agent,
    terms: {
      taskId,
      settings,
      access,
      projectRoot: whereItWorks(projectRoot),
      ...(copy && intoCopy({ ...copy, base }, access, projectRoot, store)),
      usersProject: projectRoot,
      notes,
      toolRules: denials.ofOtherTools,
      threadId: request.threadId,
      threadName: label ?? title,
      isEphemeral: request.isAutomatic,
      loadsNoRules: rules?.loadsNoRules,
      model: thread.model,
      effort: thread.effort,
      serviceTier: thread.serviceTier,
      mayGetNetwork: authority.mayGetNetwork,
      isBackground: !!request.background,
      outputSchema: wanted.outputSchema,
      wantsImage: !!wanted.wantsImage,
      needsImageTool: !!wanted.needsImageTool,
      tuning: request.tuning ?? {},
      privateFolder: store.taskFile(taskId, 'live'),
    },
    input: {
      task: paragraphs([rules?.text, task]),
      images,
      skill,
      isNativeReview: wanted.isNativeReview,
    },
    title,
    turn: (followUp?.latest.turn ?? 0) + 1,
    taskText: masker.text(asked),
    label,
    cwd,
    thread,
    timeoutMs: timeoutOf(request, settings),
    hasDefaultTimeout: !request.timeoutSeconds && !settings.timeoutMs,
    isolation,
    passingCopy:
      copy || (isolation?.id === taskId && granted.length === 0 && !stack ? isolation : undefined),
    setup: resolveSetup(request, followUp?.latest.thread, { isolation, taskId }, settings),
    checks,
    repairRounds: checkTerms.repairRounds ?? 0,
    checksComeFirst: !!request.review,
    review,
    stack,
    partOf: request.reviewOf ?? request.variantOf,
    isExport: request.isExport,
    kinds: wanted.kinds,
    outputPaths: wanted.outputPaths ?? [],
    hasFullAccess: !!request.fullAccess,
    mayAskUser: !isolation && authority.isUnlimited && coversWholeFolder(access),
    yieldsGrant: !!wanted.yieldsGrant,
    inherited: authority.inherited,
    warnings: [
      ...settings.warnings,
      ...(request.warnings ?? []),
      ...grant.warnings,
      ...limited.gaps.map(({ message }): Warning => ({ code: 'denial_not_enforced', message })),
      ...warnings,
      ...isolated.warnings,
      ...wanted.warnings,
      ...(rules?.warnings ?? []),
      ...(await git.warnings()),
    ],
    callerData: request.callerData,
    secretValues,
  };
  const writes = [...granted, ...namedInPlace, ...wanted.ownWrites];
  const who = request.isExport ? 'an export' : `a ${request.agent} task`;
  const what = `${who} to write ${authority.show(writes)}`;
  const approval = writes.length > 0 ? authority.approvalFor(what) : undefined;
  const ofGaps = limited.gaps.map((gap) => approvalOfGap(gap, cwd, settings));
  const ofNetwork = thread.network ? authority.approvalOfNetwork() : undefined;
  const quotes = request.conversation && !wanted.shortcut;
  return {
    plan: quotes ? withQuote(plan, await quoteConversation(plan, caller)) : plan,
    approvals: [...approvals, ...ofGaps, ofNetwork, approval].filter((need) => need !== undefined),
    shortcut: wanted.shortcut,
  };
}
