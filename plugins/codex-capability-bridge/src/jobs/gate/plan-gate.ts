// The plan gate: the other agent reviews a host's plan before the user is shown it.

import { mkdirSync } from 'node:fs';
import { PRIVATE_FOLDER } from '../../base/files.ts';
import type { AgentName } from '../../base/product.ts';
import { removeFile } from '../../base/removal.ts';
import { number, optional } from '../../base/schema.ts';
import { anyText, stored, texts } from '../../base/stored.ts';
import { findingLine } from '../../judges/review/rounds.ts';
import type { Caller } from '../../kinds/request.ts';
import { readState, writeState } from '../../tasks/store.ts';
import {
  focusOf,
  type GateResult,
  lowestSeverity,
  MAX_SEND_BACKS,
  projectAt,
  reviewForGate,
  runOneRound,
} from './gate.ts';

const roundsSchema = stored({
  turnId: optional(anyText),
  sendBacks: number(),
  findings: texts,
  taskId: optional(anyText),
});

interface ShownPlan {
  sessionId: string;
  turnId?: string;
  cwd?: string;
  plan: string;
}

export async function judgePlan(
  { sessionId, turnId, cwd, plan }: ShownPlan,
  reviewer: AgentName,
  caller: Caller,
): Promise<GateResult> {
  const { store } = caller;
  const lowest = lowestSeverity(caller, 'planGate');
  if (!lowest) return {};
  const file = store.gateFile(`plan of ${sessionId}`);
  const earlier = readState(file, roundsSchema);
  removeFile(file);
  const {
    sendBacks = 0,
    findings = [],
    taskId,
  } = earlier && earlier.turnId === turnId ? earlier : {};
  if (sendBacks >= MAX_SEND_BACKS) return { verdict: 'exhausted', taskId };
  const request = {
    agent: reviewer,
    task: focusOf(findings),
    review: { text: plan },
    label: 'Plan gate',
    cwd: await projectAt(cwd, caller),
  };
  const result = await runOneRound(sendBacks, () => reviewForGate(request, lowest, caller));
  if (!result.blocking) return result;
  mkdirSync(store.gateFolder, PRIVATE_FOLDER);
  writeState(file, {
    turnId,
    sendBacks: result.sendBacks,
    findings: result.blocking.map(findingLine),
    taskId: result.taskId,
  });
  return result;
}
