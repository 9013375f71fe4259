import { join } from 'node:path';
import type { Turn } from '../../agents/agent.ts';
import { vetGrant } from '../../agents/codex/profile.ts';
import type { AgentName, Settings } from '../../base/config.ts';
import { BridgeError, invalid, type Warning } from '../../base/errors.ts';
import { randomHex } from '../../base/ids.ts';
import { formatCount, LIMITS } from '../../base/limits.ts';
import { isInside, isInsideAny, realPath, relativePath } from '../../base/paths.ts';
import { redact } from '../../base/redact.ts';
import type { JsonObject } from '../../base/schema.ts';
import { oneLine, paragraphs } from '../../base/text.ts';
import { IMAGE_SKILL } from '../../catalog/capabilities.ts';
import { discover } from '../../catalog/discover.ts';
import { findRunnable } from '../../catalog/lookup.ts';
import type { TaskRecord, ThreadDefaults } from '../../tasks/store.ts';
import { type Access, coversWholeFolder, writablePathsOf } from '../../workspace/access.ts';
import { imageTypeByName } from '../../workspace/images.ts';
import { foldersOfProject, protectedPathsBelow } from '../../workspace/protected.ts';
import { REVIEW_SCHEMA } from '../kinds/review-findings.ts';
import { gatherReview } from '../kinds/review-material.ts';
import type { Caller, TaskRequest } from '../request.ts';
import { lookAt } from '../run/recovery.ts';
import { type Isolation, intoWorktree, planIsolation } from '../run/worktree.ts';
import { notesFor, scopeNote } from './briefing.ts';
import { chainVariables, type Inherited } from './inheritance.ts';
import {
  checkSchema,
  checkWarnings,
  OUTPUT_FOLDER,
  type PlannedCheck,
  resolveChecks,
  resolveImages,
  resolveOutput,
} from './inputs.ts';
import { Authority } from './policy.ts';

const CAPABILITY_TIMEOUT_MS = 5 * 60_000;
const TASK_TIMEOUT_MS = 30 * 60_000;

/** An authorised task. It is plain JSON, so that a worker can be handed it. */
export interface Plan {
  agent: AgentName;
  turn: Omit<Turn, 'chain'>;
  title: string;
  /** The user's folder. The agent works in `turn.access.cwd`, which is another one under isolation. */
  cwd: string;
  thread: ThreadDefaults;
  timeoutMs: number;
  isolation?: Isolation;
  checks: PlannedCheck[];
  repairRounds: number;
  outputPath?: string;
  /** Where images with no `outputPath` go. Absent where the policy does not allow that folder. */
  imageFolder?: string;
  /** `task` is empty where there is nothing to review. */
  review?: { commit?: string };
  hasFullAccess: boolean;
  /** Whether a request to leave the sandbox may go to the user. */
  mayAskUser: boolean;
  /** Rather than wait for the project's lock, the task gives up its grant. */
  yieldsGrant: boolean;
  inherited: Inherited;
  warnings: Warning[];
  callerData?: JsonObject;
}

async function earlierTurn(
  { agent, threadId, cwd }: TaskRequest,
  { store, roots }: Caller,
): Promise<TaskRecord | undefined> {
  if (threadId === undefined) return undefined;
  const taskId = store.latestTaskOf(threadId);
  if (!taskId) {
    const message = `The bridge has no record of the thread "${oneLine(threadId, 80)}".`;
    throw new BridgeError(
      'not_found',
      message,
      'Use the threadId, not the taskId, of an earlier result; get_bridge_task lists them. Or start a new task.',
    );
  }
  const record = await lookAt(store, taskId);
  await roots.rootOf(record.cwd, "The thread's folder");
  const owner = record.result.agent;
  if (owner !== agent) throw invalid(`That thread is ${owner}'s.`, `Use continue_${owner}_task.`);
  if (cwd !== undefined && (await roots.workingFolder(cwd)).cwd !== record.cwd) {
    throw invalid(
      `A follow-up stays in its thread's folder, ${record.cwd}.`,
      'Leave "cwd" out, or start a new task.',
    );
  }
  return record;
}

function authorise(
  request: TaskRequest,
  earlier: ThreadDefaults | undefined,
  authority: Authority,
  caller: Caller,
): { access: Access; warnings: Warning[] } {
  const { cwd, projectRoot, ceiling } = authority;
  const { writable, warnings } = authority.grant(
    request.writablePaths ?? earlier?.writablePaths ?? (request.capability ? ['.'] : []),
  );
  const network = request.network ?? earlier?.network ?? false;
  if (request.fullAccess) authority.checkFullAccess();
  else if (network) authority.checkNetwork();
  const isSandboxed =
    !request.fullAccess && !(request.agent === 'codex' && caller.settings.unsandboxed);
  if (!isSandboxed) {
    const why = request.fullAccess
      ? 'full access was asked for'
      : '"unsandboxed" is set, so the grant is only checked afterwards';
    warnings.push({ code: 'unsandboxed', message: `Codex runs with no sandbox: ${why}.` });
  }
  const closed = [
    ...ceiling.readOnly,
    ...foldersOfProject(projectRoot),
    ...protectedPathsBelow(writable),
  ];
  const readOnly = [...new Set(closed)].filter(
    (path) => !writablePathsOf({ writable }).includes(path),
  );
  if (request.agent === 'codex' && isSandboxed)
    warnings.push(...vetGrant(writable, caller.settings.codexHome));
  return {
    access: { cwd, writable, readOnly, network: network || !!request.fullAccess, isSandboxed },
    warnings,
  };
}

function checkPromptSize({ notes, task }: Plan['turn']): void {
  const size = notes.length + task.length;
  if (size <= LIMITS.promptChars) return;
  throw invalid(
    `The prompt has ${formatCount(size)} characters; the limit is ${formatCount(LIMITS.promptChars)}.`,
    'Put the bulk in a file and name that file.',
  );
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

/** Resolves real paths and the grant: requested ∩ inherited ∩ local policy. It starts no task. */
export async function plan(request: TaskRequest, caller: Caller): Promise<Plan> {
  const { settings, store, roots, host } = caller;
  const earlier = await earlierTurn(request, caller);
  const { cwd, projectRoot } = await roots.workingFolder(earlier?.cwd ?? request.cwd);
  const authority = new Authority(caller, cwd, projectRoot);
  authority.checkDepth();
  const granted = authorise(request, earlier?.thread, authority, caller);
  const checks = resolveChecks(request, settings);
  checkSchema(request.outputSchema);
  const images = await resolveImages(caller, cwd, request.images);

  const skill =
    request.capability === undefined
      ? undefined
      : findRunnable(await discover(settings, cwd, host.signal), request.capability);
  const isImageTask = skill?.name === IMAGE_SKILL || !!imageTypeByName(request.outputPath ?? '');
  const output = resolveOutput(authority, request.outputPath, isImageTask, granted.access.writable);
  const material = request.review && (await gatherReview(request.review, request.task, cwd, roots));

  const taskId = request.taskId ?? randomHex(12);
  const isolated = await planIsolation(request, earlier, taskId, authority, store);
  const { isolation } = isolated;
  const move = (path: string): string => intoWorktree(isolation, path);
  const access = isolated.confine(granted.access);
  const imageFolder = realPath(join(cwd, OUTPUT_FOLDER));
  const outputPath = output && move(output);
  const [model, effort] = [
    request.model ?? earlier?.thread.model,
    request.effort ?? earlier?.thread.effort,
  ];
  const briefing = {
    isImageTask,
    outputPath,
    acceptanceCriteria: request.acceptanceCriteria ?? [],
    checks: checks.map(({ command }) => command),
  };
  const turn: Plan['turn'] = {
    taskId,
    settings,
    access,
    projectRoot: move(projectRoot),
    notes: paragraphs([request.notes, notesFor(briefing)]),
    task: material ? material.task : request.task,
    threadId: request.threadId,
    model,
    effort,
    images,
    outputSchema: material ? REVIEW_SCHEMA : request.outputSchema,
    skill: skill && { name: skill.name, path: skill.path, plugin: skill.plugin },
    needsImageTool: isImageTask,
    tuning: request.tuning ?? {},
    scratch: store.scratch(taskId),
  };
  checkPromptSize(turn);

  const { writable } = granted.access;
  const writes = [
    ...writable,
    ...(isImageTask ? [{ path: output ?? imageFolder, isFile: !!output }] : []),
  ];
  if (writes.length > 0 && !request.preview) {
    await authority.confirm(`a ${request.agent} task to write ${authority.show(writes)}`);
  }
  const needsNoAsking =
    !settings.policy.requireApproval ||
    isInsideAny(writablePathsOf({ writable: writes }), imageFolder);
  const mayKeepImages =
    isInside(cwd, imageFolder) && authority.allows(imageFolder) && needsNoAsking;
  return {
    agent: request.agent,
    turn,
    title: oneLine(redact(material?.title ?? request.task, settings.redactEmails), 200),
    cwd,
    thread: {
      writablePaths: writable.map(
        ({ path, isFile }) => relativePath(cwd, path) + (isFile ? '' : '/'),
      ),
      network: access.network && !request.fullAccess,
      model,
      effort,
      capability: skill?.name ?? earlier?.thread.capability,
    },
    timeoutMs: timeoutOf(request, settings),
    isolation,
    checks,
    repairRounds: request.repairRounds ?? 0,
    outputPath,
    imageFolder: mayKeepImages ? move(imageFolder) : undefined,
    review: material && { commit: material.commit },
    hasFullAccess: !!request.fullAccess,
    mayAskUser: !isolation && authority.isUnlimited && coversWholeFolder(access),
    yieldsGrant: skill?.name === IMAGE_SKILL && !request.writablePaths,
    inherited: authority.inherited,
    warnings: [
      settings.warnings,
      request.warnings ?? [],
      granted.warnings,
      checkWarnings(checks, earlier?.result.checks),
      isolated.warnings,
      material?.warnings ?? [],
    ].flat(),
    callerData: request.callerData,
  };
}

/** The turn as the agent gets it. The lock and the worktree can still narrow the planned `access`. */
export function turnOf({ turn, inherited }: Plan, access: Access = turn.access): Turn {
  const self = { home: realPath(turn.settings.home), taskId: turn.taskId };
  const notes = paragraphs([scopeNote(access), turn.notes]);
  return { ...turn, access, notes, chain: chainVariables(inherited, self, access) };
}
