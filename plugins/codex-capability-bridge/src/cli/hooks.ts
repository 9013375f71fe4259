// The hooks of hooks/hooks.json. Each reads Claude Code's event on stdin, and needs no running bridge.

import { json } from 'node:stream/consumers';
import { isObject, type JsonObject, parseOrUndefined } from '../base/schema.ts';
import { trace } from '../base/trace.ts';
import { type Artifact, isPicture } from '../tasks/result.ts';
import { pathWithSize } from './render.ts';
import { printable } from './terminal.ts';

/** Gives what Claude Code is told, if anything. */
type Hook = (event: JsonObject) => JsonObject | undefined;

/** A tool's result comes as JSON text, which is one of several blocks where there are images. */
function resultIn({ tool_response: response }: JsonObject): JsonObject | undefined {
  const texts = [response].flat().map((block) => (isObject(block) ? block.text : block));
  return texts.map((text) => parseOrUndefined(String(text))).find(isObject);
}

/** Claude Code folds a result away and draws no image, so the person is told where each one is. */
const pictures: Hook = (event) => {
  const artifacts = (resultIn(event)?.artifacts ?? []) as Artifact[];
  const lines = artifacts.filter(isPicture).map((picture) => `Picture: ${pathWithSize(picture)}`);
  return lines.length > 0 ? { systemMessage: printable(lines.join('\n')) } : undefined;
};

const HOOKS = new Map<string, Hook>([['pictures', pictures]]);

/** It always succeeds, since Claude Code would show any fault to the person. */
export async function hookMain([name = '']: string[]): Promise<number> {
  try {
    const output = HOOKS.get(name)?.((await json(process.stdin)) as JsonObject);
    if (output) console.log(JSON.stringify(output));
  } catch (error) {
    trace(`hook ${name}`, error);
  }
  return 0;
}
