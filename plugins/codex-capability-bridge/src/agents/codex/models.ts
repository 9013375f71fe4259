// Codex's own list of models, and of the efforts that each takes.

import { BridgeError, invalid } from '../../base/errors.ts';
import type { Connection } from './connection.ts';
import type { ResultOf } from './protocol.ts';

type Model = ResultOf<'model/list'>['data'][number];

export async function listModels(codex: Connection): Promise<Model[]> {
  return (await codex.ask('model/list', { includeHidden: true }))?.data ?? [];
}

/** With no name, the default one. */
export function findModel(models: Model[], name?: string | null): Model | undefined {
  return models.find(({ id, isDefault }) => (name ? id === name : isDefault));
}

/** Codex would send any word. Of a model that it does not list, nothing is known. */
export async function checkEffort(
  codex: Connection,
  effort: string,
  name?: string | null,
): Promise<void> {
  const model = findModel(await listModels(codex), name);
  const efforts =
    model?.supportedReasoningEfforts?.map(({ reasoningEffort }) => reasoningEffort) ?? [];
  if (efforts.length === 0 || efforts.includes(effort)) return;
  throw invalid(
    `The model ${model?.id} has no effort "${effort}".`,
    `Give one of: ${efforts.join(', ')}.`,
  );
}

/** `error` is of a turn with the model `name`. Where Codex does not list that, the advice names those that it does. */
export function withKnownModels(error: BridgeError, models: Model[], name: string): BridgeError {
  const ids = models.filter(({ hidden }) => !hidden).map(({ id }) => id);
  if (ids.length === 0 || findModel(models, name)) return error;
  return new BridgeError(
    error.kind,
    error.message,
    `Leave "model" out, or give one that Codex lists: ${ids.join(', ')}.`,
  );
}
