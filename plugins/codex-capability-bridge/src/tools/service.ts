import type { Flags } from '../base/config.ts';
import type { JsonObject } from '../base/schema.ts';
import type { ToolService } from '../rpc/mcp-server.ts';
import { callTool } from './dispatch.ts';
import { ALL_TOOLS } from './registry.ts';
import { asListed, type Selection, selectionFor, served } from './selection.ts';
import { type Tool, titleOf } from './tool.ts';

// Hosts with no skills, and hosts that defer tools, route by these words alone.
const ROUTING = {
  codex: [
    "This server hands work to the user's local Codex.",
    'When the user asks for a Codex plugin or skill, or for a picture from Codex: call search_codex_capabilities with their words and English keywords, pick an executable match, call run_codex_capability, and report the absolute path in "artifacts". Never describe a picture instead of making it.',
    'To have Codex implement, diagnose or answer: delegate_to_codex. For its review of a change or a plan: review_with_codex. For a follow-up: continue_codex_task.',
  ],
  claude: [
    "This server hands work to the user's Claude Code.",
    'Use it when the user asks for Claude by name or wants a second opinion. For a review of a change or a plan: review_with_claude. To have Claude find a bug, answer or implement: delegate_to_claude. For a follow-up: continue_claude_task.',
    'A task gets no more than your own sandbox has. Do not hand back a task that was delegated to you.',
  ],
};

const COMMON = [
  'A delegated task is read-only unless you give writablePaths. The other agent does not see this conversation, so put all that it needs in the task.',
  'When the status is "running", call get_bridge_task with the taskId and waitSeconds until it ends.',
  'After a failure, do what "next" says, at most twice, and then tell the user what went wrong. Never answer in the other agent\'s place.',
];

function instructionsFor({ agents, tools }: Selection): string {
  if (!tools.includes('core')) {
    return `This server hands tasks to the local ${agents.join(' and ')} CLI. Never answer in its place.`;
  }
  return [...agents.flatMap((agent) => ROUTING[agent]), ...COMMON].join('\n');
}

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  control: { destructiveHint: false, openWorldHint: false },
  write: { destructiveHint: true },
};

function advertised(tool: Tool): JsonObject {
  const { name, description, input, effect } = tool;
  const annotations = { title: titleOf(tool), ...ANNOTATIONS[effect] };
  return { name, description, inputSchema: input.json, annotations };
}

export function toolService(flags: Flags): ToolService {
  return {
    instructions() {
      const selection = selectionFor(flags);
      return asListed(instructionsFor(selection), selection);
    },
    list() {
      const selection = selectionFor(flags);
      const tools = served(ALL_TOOLS, selection).map(advertised);
      // Descriptions name other tools too.
      return JSON.parse(asListed(JSON.stringify(tools), selection));
    },
    call: (name, args, host) => callTool(name, args, flags, host),
  };
}
