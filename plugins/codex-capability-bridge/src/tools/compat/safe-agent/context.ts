import { projectFolder } from '../../../access/roots.ts';
import { type Flags, setValue } from '../../../base/config.ts';
import type { Warning } from '../../../base/errors.ts';
import { isFolder } from '../../../base/files.ts';
import { realPath } from '../../../base/paths.ts';
import type { AgentName } from '../../../base/product.ts';
import type { Caller } from '../../../kinds/request.ts';
import { describeFailure, jsonReply } from '../../compat-settings/foreign.ts';
import { readSafeConfig, type SafeConfig } from '../../compat-settings/safe-agent.ts';
import type { Outcome, Reply } from '../../tool.ts';

export const TOOLSET = 'safe-agent';

export interface Context {
  /** With the values that are in force. */
  config: SafeConfig & { allowedRoots: string[] };
  /** Whether `--config` was given. Its roots are then the only ones; without it the project is one too. */
  hasFile: boolean;
  /** About roots that are gone. The others still work. */
  warnings: Warning[];
}

export function contextOf(agent: AgentName, { settings }: Caller, flags: Flags): Context {
  const stored = readSafeConfig(flags['--config'], agent);
  const hasFile = !!setValue(flags['--config']);
  const project = hasFile ? undefined : projectFolder(settings);
  const allowedRoots = [...new Set([project ?? [], settings.allowedRoots].flat())];
  const allowDangerFullAccess = hasFile
    ? stored.allowDangerFullAccess && settings.allowUnsafe !== false
    : !!settings.allowUnsafe;
  const gone = allowedRoots.filter((root) => !isFolder(root));
  return {
    config: {
      ...stored,
      allowedRoots,
      allowDangerFullAccess,
      redactTokens: true,
      redactEmails: !!settings.redactEmails,
    },
    hasFile,
    warnings: gone.map((root) => ({
      code: 'root_gone',
      message: `The allowed root ${root} no longer exists. Remove it from "allowedRoots".`,
    })),
  };
}

export function allowlistOf({
  config,
}: Context): { configured: string; realPath: string | null }[] {
  return config.allowedRoots.map((configured) => ({
    configured,
    realPath: isFolder(configured) ? realPath(configured) : null,
  }));
}

function refusal(outcome: Outcome): Reply {
  return jsonReply({ error: describeFailure(outcome) || 'The call was cancelled.' }, true);
}

/** For a tool that has put its reply in `body`, where it was masked with the rest. */
export function presentBody(outcome: Outcome): Reply {
  if (!outcome.body) return refusal(outcome);
  const warnings = outcome.warnings?.map(({ message }) => message) ?? [];
  return jsonReply({ ...outcome.body, ...(warnings.length > 0 && { warnings }) });
}
