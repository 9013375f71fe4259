// Codex gains options with each release, and many of them start a program or loosen the sandbox.
// So what is not known to be harmless is refused.
import { needsAllowUnsafe, type Settings } from '../../base/config.ts';
import { denied } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import type { Tuning } from '../agent.ts';

/** These change only how the model thinks, and how much it reads and says. */
const HARMLESS_KEYS = [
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

export function vetCodexTuning(
  { approvalPolicy, isPolicyAllowed, config = {} }: Tuning,
  settings: Settings,
): void {
  if (approvalPolicy === 'never' && !isPolicyAllowed && !settings.allowUnsafe) {
    throw needsAllowUnsafe('approvalPolicy: never');
  }
  for (const [key, value] of Object.entries(config)) {
    if (HARMLESS_KEYS.includes(key) || (key === 'web_search' && value === 'disabled')) continue;
    throw denied(
      `"${oneLine(key, 100)}" in configOverrides is refused: it is not known to leave the sandbox alone and to start no program.`,
      `Use one of: ${HARMLESS_KEYS.join(', ')}, or web_search "disabled". The user can set any other in Codex's config.toml.`,
    );
  }
}
