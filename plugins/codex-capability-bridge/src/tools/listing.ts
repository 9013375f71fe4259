// The build replaces this module with its value, so that listing the tools loads none of them.
import type { JsonObject } from '../base/schema.ts';
import { ALL_TOOLS } from './registry.ts';
import type { Selectable } from './selection.ts';

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  control: { destructiveHint: false, openWorldHint: false },
  write: { destructiveHint: true },
};

export const LISTING: (Selectable & { advertised: JsonObject })[] = ALL_TOOLS.map(
  ({ name, toolset, agent, description, input, effect }) => ({
    name,
    toolset,
    agent,
    advertised: { name, description, inputSchema: input.json, annotations: ANNOTATIONS[effect] },
  }),
);
