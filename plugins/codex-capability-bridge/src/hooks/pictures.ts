import { isObject, type JsonObject, parseOrUndefined } from '../base/schema.ts';
import { type Artifact, isPicture } from '../tasks/result.ts';
import { pathWithSize } from '../tools/wording/artifacts.ts';
import { printable } from '../tools/wording/printable.ts';
import type { Hook, HookEvent } from './hook.ts';

/** A tool's result comes as JSON text, which is one of several blocks where there are images. */
function resultIn({ tool_response: response }: HookEvent): JsonObject | undefined {
  const texts = [response].flat().map((block) => (isObject(block) ? block.text : block));
  return texts.map((text) => parseOrUndefined(String(text))).find(isObject);
}

/** Claude Code folds a result away and draws no image, so the person is told where each one is. */
export const pictures: Hook = (event) => {
  const artifacts = (resultIn(event)?.artifacts ?? []) as Artifact[];
  const lines = artifacts.filter(isPicture).map((picture) => `Picture: ${pathWithSize(picture)}`);
  if (lines.length === 0) return undefined;
  return { output: { systemMessage: printable(lines.join('\n')) } };
};
