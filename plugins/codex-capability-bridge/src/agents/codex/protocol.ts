// The requests that the bridge sends to Codex, with the fields that it uses. A test holds them
// against the types that Codex generates.
import type { JsonObject } from '../../base/schema.ts';

export interface McpServerConfig {
  command?: string;
  url?: string;
  enabled?: boolean;
  required?: boolean;
}

export interface CodexConfig {
  model?: string | null;
  review_model?: string | null;
  model_reasoning_summary?: string | null;
  project_doc_fallback_filenames?: string[] | null;
  mcp_servers?: Record<string, McpServerConfig>;
  features?: JsonObject;
  permissions?: Record<string, JsonObject>;
  windows?: { sandbox?: string | null } | null;
}

export interface Dependency {
  type: string;
  value: string;
  url?: string;
}

export interface ListedSkill {
  name: string;
  description: string;
  shortDescription?: string;
  interface?: { shortDescription?: string } | null;
  dependencies?: { tools?: Dependency[] } | null;
  path: string;
  scope: 'system' | 'user' | 'repo' | 'admin';
  enabled: boolean;
  pluginId?: string | null;
}

export interface SkillListing {
  skills: ListedSkill[];
  errors: { path: string; message: string }[];
}

export interface SandboxChoice {
  permissions?: string;
  sandboxPolicy?: { type: string };
}

interface ThreadSettings {
  cwd: string;
  model?: string;
  config: JsonObject;
  sandbox: 'read-only';
  approvalPolicy: string | JsonObject;
  approvalsReviewer: 'user';
}

export interface OpenedThread {
  thread: { id: string; path?: string | null };
  model: string;
  serviceTier?: string | null;
  approvalPolicy?: unknown;
}

interface RateWindow {
  usedPercent: number;
  windowDurationMins?: number | null;
  resetsAt?: number | null;
}

export interface RateLimits {
  limitId?: string | null;
  primary?: RateWindow | null;
  secondary?: RateWindow | null;
}

/** What a past turn did. Codex has more kinds than these. */
export type PastItem =
  | { type: 'userMessage'; content: { type: string; text?: string }[] }
  | { type: 'agentMessage' | 'plan'; text: string }
  | { type: 'exitedReviewMode'; review: string }
  | { type: 'reasoning' | 'imageView' | 'imageGeneration' }
  | { type: 'commandExecution'; command: string; aggregatedOutput?: string | null }
  | { type: 'fileChange'; changes: { path: string; diff: string }[] }
  | { type: 'webSearch'; query: string }
  | {
      type: 'mcpToolCall';
      tool: string;
      arguments: unknown;
      result?: { content: { text?: string }[] } | null;
      error?: { message: string } | null;
    };

interface Call<Params, Result = unknown> {
  params: Params;
  result: Result;
}

type NoParams = Record<never, never>;

export interface AppServerRequests {
  initialize: Call<{ clientInfo: { name: string; version: string }; capabilities: JsonObject }>;
  'config/read': Call<{ cwd: string }, { config: CodexConfig }>;
  'skills/list': Call<{ cwds: string[]; forceReload: boolean }, { data: SkillListing[] }>;
  'account/read': Call<
    NoParams,
    { account?: { type: string; planType?: string } | null; requiresOpenaiAuth?: boolean }
  >;
  getAuthStatus: Call<NoParams, { authMethod?: string | null; requiresOpenaiAuth?: boolean }>;
  'experimentalFeature/list': Call<
    { limit: number },
    { data: { name: string; enabled: boolean }[] }
  >;
  'model/list': Call<
    { includeHidden: boolean },
    {
      data: {
        id: string;
        isDefault: boolean;
        hidden?: boolean;
        inputModalities?: string[];
        supportedReasoningEfforts?: { reasoningEffort: string }[];
      }[];
    }
  >;
  'command/exec': Call<
    {
      command: string[];
      cwd: string;
      permissionProfile: string;
      env?: Record<string, string | undefined>;
      timeoutMs?: number;
      processId?: string;
      streamStdoutStderr?: boolean;
      disableOutputCap?: boolean;
    },
    { exitCode: number; stdout: string; stderr: string }
  >;
  'configRequirements/read': Call<
    undefined,
    { requirements?: { allowedPermissionProfiles?: unknown; allowedSandboxModes?: unknown } | null }
  >;
  'windowsSandbox/readiness': Call<undefined, { status: string }>;
  'account/rateLimits/read': Call<undefined, { rateLimits?: RateLimits }>;
  'thread/start': Call<
    ThreadSettings & { ephemeral?: boolean; experimentalRawEvents?: boolean },
    OpenedThread
  >;
  'thread/resume': Call<ThreadSettings & { threadId: string; excludeTurns: boolean }, OpenedThread>;
  'thread/settings/update': Call<SandboxChoice & { threadId: string; approvalPolicy?: string }>;
  'thread/inject_items': Call<{ threadId: string; items: JsonObject[] }>;
  'thread/name/set': Call<{ threadId: string; name: string }>;
  'thread/turns/list': Call<
    {
      threadId: string;
      cursor?: string | null;
      limit: number;
      sortDirection: string;
      itemsView: string;
    },
    { data: { id: string; items: PastItem[] }[]; nextCursor?: string | null }
  >;
  'turn/start': Call<
    SandboxChoice & {
      threadId: string;
      input: JsonObject[];
      model?: string;
      effort?: string;
      outputSchema?: JsonObject;
    }
  >;
  'review/start': Call<{ threadId: string; target: { type: 'custom'; instructions: string } }>;
  'turn/steer': Call<{
    threadId: string;
    expectedTurnId: string;
    input: JsonObject[];
    clientUserMessageId: string;
  }>;
  'turn/interrupt': Call<{ threadId: string; turnId: string }>;
}

interface McpServerRequests {
  'tools/call': Call<
    { name: string; arguments: JsonObject },
    { isError?: boolean; content?: { text?: string }[] }
  >;
}

type Requests = AppServerRequests & McpServerRequests;

export type Method = keyof Requests;
export type ParamsOf<M extends Method> = Requests[M]['params'];
export type ResultOf<M extends Method> = Requests[M]['result'];
