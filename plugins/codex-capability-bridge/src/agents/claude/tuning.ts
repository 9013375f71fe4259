// Many variables make Claude Code or its tools start a program or loosen the sandbox. So what is
// not known to be harmless is refused.

import { denied } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import type { Tuning } from '../agent.ts';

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

function objectionTo(name: string, value: string): string | undefined {
  if (HARMLESS_VARIABLE.test(name)) return undefined;
  if (!/^\w+$/.test(name) || RESERVED_FAMILY.test(name) || RESERVED_WORD.test(name)) {
    return 'it could start a program, widen the sandbox or redirect the login';
  }
  if (PLAIN_VALUE.test(value)) return undefined;
  return 'its value must be letters, digits, spaces and _.,:@+=-, with no dash first';
}

export function vetClaudeTuning({ env = {} }: Tuning): void {
  for (const [name, value] of Object.entries(env)) {
    const objection = objectionTo(name, value);
    if (!objection) continue;
    throw denied(
      `"${oneLine(name, 100)}" in env is refused: ${objection}.`,
      'Leave it out. The user can set it in the environment of the bridge.',
    );
  }
}
