// What a caller may hand through to an agent. Both CLIs gain options with each release, and many of them start a
// program or loosen the sandbox, so what is not known to be harmless is refused.
import type { Tuning } from '../../../agents/agent.ts';
import { denied } from '../../../base/errors.ts';
import { type Schema, word } from '../../../base/schema.ts';
import { oneLine } from '../../../base/text.ts';

type Overrides = NonNullable<Tuning['config']>;

/** These change only how the model thinks, and how much it reads and says. */
const CODEX_KEYS = [
  'model_reasoning_effort',
  'model_reasoning_summary',
  'model_supports_reasoning_summaries',
  'model_verbosity',
  'model_context_window',
  'model_auto_compact_token_limit',
  'tool_output_token_limit',
  'project_doc_max_bytes',
  'developer_instructions',
  'personality',
  'service_tier',
  'hide_agent_reasoning',
  'show_raw_agent_reasoning',
];

/** Of the names that Claude Code and common runtimes read, those that hold a login, a size or a language. */
const HARMLESS_VARIABLE =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_(OAUTH_TOKEN|MAX_OUTPUT_TOKENS|MAX_RETRIES|DISABLE_NONESSENTIAL_TRAFFIC)|BASH_(DEFAULT|MAX)_TIMEOUT_MS|BASH_MAX_OUTPUT_LENGTH|NODE_ENV|TZ)$/;
/** The rest of their names are refused, and so is any name that by its words chooses a program, a file or a host. */
const RESERVED_FAMILY =
  /^(ANTHROPIC|CLAUDE|CODEX|CC_BRIDGE|MCP_|OTEL_|AWS_|GOOGLE_|AZURE_|LD_|DYLD_|NODE_|BUN_|NPM_|PYTHON|PERL|RUBY|JAVA_|GIT_|SSH_|SSL_|OPENSSL_|RIPGREP_|BASH|ZDOT|XDG_|USE_|IS_|_)/i;
const RESERVED_WORD =
  /^(ENV|IFS|PS\d|TE?MP|COMSPEC|PATHEXT|VISUAL|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT)$|(PATH|HOME|DIR|SHELL|OPTS|OPTIONS|COMMAND|EDITOR|PAGER|BROWSER|ASKPASS|PROXY)$|SANDBOX/i;
/** With no slash, no shell syntax and no leading dash, a value cannot be a path, a URL, an option or code. */
const PLAIN_VALUE = /^(?!-)[\p{L}\p{N} _.,:@+=-]*$/u;

export const scalar: Schema<Overrides[string]> = {
  json: { anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] },
  parse: (value, at) =>
    typeof value === 'number' || typeof value === 'boolean'
      ? value
      : word({ max: 100_000, allowBlank: true }).parse(value, at),
};

function refuse(argument: string, key: string, why: string, next: string): never {
  throw denied(`"${oneLine(key, 100)}" in ${argument} is refused: ${why}.`, next);
}

export function checkOverrides(overrides: Overrides): void {
  for (const [key, value] of Object.entries(overrides)) {
    if (CODEX_KEYS.includes(key) || (key === 'web_search' && value === 'disabled')) continue;
    refuse(
      'configOverrides',
      key,
      'it is not known to leave the sandbox alone and to start no program',
      `Use one of: ${CODEX_KEYS.join(', ')}, or web_search "disabled". The user can set any other in Codex's config.toml.`,
    );
  }
}

export function checkEnv(env: Record<string, string>, allowlist: string[]): void {
  const setItYourself = 'Leave it out. The user can set it in the environment of the bridge.';
  for (const [name, value] of Object.entries(env)) {
    if (!allowlist.includes(name)) {
      refuse(
        'env',
        name,
        'it is not in "envPassthroughAllowlist"',
        'Leave it out, or ask the user to list it there.',
      );
    }
    if (HARMLESS_VARIABLE.test(name)) continue;
    if (!/^\w+$/.test(name) || RESERVED_FAMILY.test(name) || RESERVED_WORD.test(name)) {
      refuse(
        'env',
        name,
        'it could start a program, widen the sandbox or redirect the login',
        setItYourself,
      );
    }
    if (!PLAIN_VALUE.test(value)) {
      refuse(
        'env',
        name,
        'its value must be letters, digits, spaces and _.,:@+=-, with no dash first',
        setItYourself,
      );
    }
  }
}
