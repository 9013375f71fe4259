// Claude Code folds a result away, and draws no image. So the person is told in a line how a task ended.

import { isObject, parseOrUndefined } from '../base/schema.ts';
import { forecastOf } from '../jobs/forecast.ts';
import { isPicture, type TaskResult } from '../tasks/result.ts';
import { userStore } from '../tasks/store.ts';
import { pathWithSize } from '../tools/wording/artifacts.ts';
import { forecastLine } from '../tools/wording/forecast-line.ts';
import { printable } from '../tools/wording/printable.ts';
import type { Hook, HookEvent } from './hook.ts';

/** A tool's result comes as JSON text, which is one of several blocks where there are images. */
function resultIn({ tool_response: response, error }: HookEvent): Partial<TaskResult> {
  const texts = [response ?? error].flat().map((block) => (isObject(block) ? block.text : block));
  return texts.map((text) => parseOrUndefined(String(text))).find(isObject) ?? {};
}

export const outcome: Hook = async (event) => {
  const { taskId, status, artifacts = [] } = resultIn(event);
  if (!taskId || status === 'running' || event.tool_input?.detail) return undefined;
  const lines = [
    forecastLine(await forecastOf(userStore(), taskId)),
    ...artifacts.filter(isPicture).map((picture) => `Picture: ${pathWithSize(picture)}`),
  ];
  return { output: { systemMessage: printable(lines.join('\n')) } };
};
