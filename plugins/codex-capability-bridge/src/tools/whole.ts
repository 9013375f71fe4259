import type { JsonObject } from '../base/schema.ts';
import type { Outcome } from './tool.ts';

export type Call = (tool: string, args: JsonObject) => Promise<Outcome>;

/** Calls a tool, and joins all pages of a diff. */
export async function callWhole(call: Call, tool: string, args: JsonObject): Promise<Outcome> {
  let outcome = await call(tool, args);
  while (outcome.nextOffset !== undefined) {
    const page = await call(tool, { ...args, offset: outcome.nextOffset });
    outcome = page.failure ? page : { ...page, offset: 0, diff: `${outcome.diff}${page.diff}` };
  }
  return outcome;
}
