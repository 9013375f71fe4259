import { AGENTS } from '../../../agents/registry.ts';
import type { FailureKind } from '../../../base/errors.ts';
import { hashOf } from '../../../base/hash.ts';
import { randomHex } from '../../../base/ids.ts';
import type { AgentName } from '../../../base/product.ts';
import type { JsonObject } from '../../../base/schema.ts';
import { listSome, oneLine } from '../../../base/text.ts';
import { touchedCheckInputs } from '../../../judges/checks/file-roles.ts';
import type { Caller } from '../../../kinds/request.ts';
import type { ChangedFile, CheckResult, TaskResult } from '../../../tasks/result.ts';
import { Work } from '../../../work/work.ts';
import { USUAL_REPORT_CHARS } from '../../compat-settings/cc-bridge.ts';
import { describeChanges, describeFailure } from '../../compat-settings/foreign.ts';
import type { Outcome } from '../../tool.ts';
import { report } from './report.ts';

/** What a HandoffResult needs beside the task's result. */
interface HandoffFacts {
  title?: string;
  maxChars?: number;
  /** The task could write an ignored folder, which is not compared. */
  hasBlindSpot?: boolean;
}

const OWN_STATUSES: (FailureKind | undefined)[] = [
  'approval_required',
  'policy_denied',
  'scope_violation',
];

/** Our kinds that cc-bridge names otherwise. */
const FAILURE_KINDS: Partial<Record<FailureKind, string | null>> = {
  invalid_request: 'invalid_contract',
  not_found: 'invalid_contract',
  approval_required: null,
  agent_error: 'crashed',
  artifact_invalid: 'crashed',
  conflict: 'project_busy',
};

export function withFacts(result: TaskResult, { store }: Caller): TaskResult & HandoffFacts {
  const record = result.taskId === undefined ? undefined : store.tryRead(result.taskId);
  if (!record) return result;
  return {
    ...result,
    title: oneLine(record.title, 120),
    maxChars: record.callerData?.maxChars as number | undefined,
    hasBlindSpot: !!new Work(store, record).measuredTurn()?.unmeasured?.length,
  };
}

export function stateOf({ status, failure }: Outcome): string {
  if (status === 'cancelled') return 'interrupted';
  return failure && OWN_STATUSES.includes(failure.kind) ? failure.kind : String(status);
}

export function noteOn(outcome: Outcome): string {
  const { status, agent, lastActivity, changedFiles, taskId, warnings = [] } = outcome;
  const sentences = [
    status === 'running' &&
      `${lastActivity?.what ?? 'Running'}. Ask again with ${agent}_handoff_result.`,
    status === 'cancelled' && 'It was cancelled. What it had done is kept.',
    status === 'completed' && `${agent}_handoff_result has the result.`,
    outcome.failure && describeFailure(outcome),
    taskId && status !== 'running' && `Changed files: ${describeChanges(changedFiles)}.`,
    ...warnings.map(({ message }) => message),
  ];
  return sentences.filter(Boolean).join(' ');
}

function routeReason({ agent, grant, failure, warnings = [] }: Outcome): string {
  const reasons = warnings.filter(({ code }) => ['fallback', 'grant_narrowed'].includes(code));
  const writes = grant?.writablePaths.length
    ? `writing ${listSome(grant.writablePaths)}`
    : 'reading only';
  const route =
    agent && grant
      ? `${AGENTS[agent].label} was granted ${writes}, ${grant.network ? 'with' : 'without'} network.`
      : `Nothing was started. ${failure?.message ?? 'The call was cancelled.'}`;
  return [...reasons.map(({ message }) => message), route].join(' ');
}

function evidenceClass(isTainted: boolean, changedTests: string[]): string {
  if (isTainted) return 'tainted';
  return changedTests.length > 0 ? 'candidate' : 'authoritative';
}

function checkEntry(
  { id, command, exitCode, passed, output }: CheckResult,
  changed?: ChangedFile[],
): JsonObject {
  const { tests, definitions } = touchedCheckInputs(changed ?? [], [command]);
  const isTainted = !changed || definitions.length > 0;
  return {
    check_id: id ?? command.join(' '),
    exit_code: exitCode,
    passed,
    output_summary: output,
    evidence_class: evidenceClass(isTainted, tests),
    definition_hash: hashOf(Buffer.from(JSON.stringify(command))),
    touched_inputs: [...new Set([...definitions, ...tests])],
  };
}

function worktreeEffect({ changedFiles, violations = [], settled }: Outcome): string {
  if (!changedFiles) return 'unknown';
  if (changedFiles.length + violations.length === 0) return 'none';
  const isGone = changedFiles.length === 0 || settled === 'undone' || settled === 'discarded';
  return isGone ? 'detected_and_reverted' : 'detected_but_not_reverted';
}

function evidenceLevel({
  changedFiles,
  hasBlindSpot,
  warnings = [],
}: Outcome & HandoffFacts): string {
  if (!changedFiles) return 'unknown';
  const isPartial = hasBlindSpot || warnings.some(({ code }) => code === 'measured_late');
  return isPartial ? 'best_effort' : 'verified';
}

export function handoffResult(
  outcome: Outcome & HandoffFacts,
  agent: AgentName,
  caller?: Caller,
): JsonObject {
  const {
    failure,
    changedFiles,
    usage,
    title,
    maxChars = USUAL_REPORT_CHARS,
    durationMs = 0,
  } = outcome;
  const violations = outcome.violations?.map(({ path }) => path) ?? [];
  const renamed = failure && FAILURE_KINDS[failure.kind];
  return {
    contract_version: '1',
    // A refusal has no task, but callers expect an id in every result.
    handoff_id: outcome.taskId ?? randomHex(12),
    status: stateOf(outcome).replace('interrupted', 'failed'),
    failure_kind: renamed === undefined ? (failure?.kind ?? null) : renamed,
    agent_used:
      failure?.kind === 'agent_unavailable' && !outcome.threadId ? null : (outcome.agent ?? null),
    route_reason: routeReason(outcome),
    summary: report(outcome, { agent, title, maxChars }, caller),
    verified_files_changed:
      changedFiles?.map(({ path }) => path).filter((path) => !violations.includes(path)) ?? [],
    scope_violations: violations,
    checks: outcome.checks?.map((check) => checkEntry(check, changedFiles)) ?? [],
    side_effects: {
      worktree_files: worktreeEffect(outcome),
      outside_project_files: 'unknown',
      git_index: 'unknown',
      git_refs: 'unknown',
      processes: 'unknown',
      network: 'unsupported',
      external_services: 'unknown',
    },
    evidence_level: evidenceLevel(outcome),
    duration_seconds: durationMs / 1000,
    token_usage: usage
      ? { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens }
      : null,
  };
}
