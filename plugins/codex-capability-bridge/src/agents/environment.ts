import type { Env } from '../base/config.ts';

const CLAUDE_OWN = /^(ANTHROPIC_|CLAUDE_|CLAUDECODE$)/i;
const CODEX_KEYS = /^(OPENAI_API_KEY|CODEX_API_KEY|CODEX_ACCESS_TOKEN)$/i;
/** These tie a process to the Claude Code session that started the bridge. */
const HOST_SESSION =
  /^(CLAUDECODE|CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_\w+|CLAUDE_CODE_(MESSAGING_\w+|SESSION_ID|ENTRYPOINT|SSE_PORT))$/i;

function without(...patterns: RegExp[]): Env {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !patterns.some((pattern) => pattern.test(name))),
  );
}

/** Codex hands its whole environment to the commands that it runs, so Claude's credentials stay out of it. */
export function codexEnv(): Env {
  return process.env.CLAUDE_CODE_USE_BEDROCK || process.env.CLAUDE_CODE_USE_MANTLE
    ? without(CLAUDE_OWN, /^AWS_BEARER_TOKEN_BEDROCK$/)
    : without(CLAUDE_OWN);
}

export function claudeEnv(): Env {
  return without(CODEX_KEYS, HOST_SESSION);
}

/** For the project's own code, which gets no agent's keys. */
export function keylessEnv(): Env {
  const forClaude = claudeEnv();
  return Object.fromEntries(Object.entries(codexEnv()).filter(([name]) => name in forClaude));
}
