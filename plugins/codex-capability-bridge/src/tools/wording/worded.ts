import type { Diagnosis } from '../../agents/diagnosis.ts';
import type { Warning } from '../../base/errors.ts';
import { actionsIn, inWords, type Next } from '../../base/next.ts';
import type { CheckResult } from '../../tasks/result.ts';
import type { Outcome } from '../tool.ts';
import { forModels, namesTool } from './for-models.ts';
import { forTerminal } from './for-terminal.ts';

/** Words one piece of advice for one edge. */
export type Voice = (next: Next) => string;

export const terminalVoice: Voice = (next) => inWords(next, forTerminal);

/** A caller of another bridge's toolset may not have the tools that advice names. */
export function modelVoice(hasCoreTools: boolean): Voice {
  return (next) => {
    const text = inWords(next, forModels);
    if (hasCoreTools || !actionsIn(next).some(namesTool)) return text;
    return `${text} (Those tools need "core" in --tools. In a terminal, see "codex-bridge --help".)`;
  };
}

/** The places where what a tool returns can hold advice. */
interface Advised {
  next?: Next;
  warnings?: Warning[];
  checks?: (CheckResult | Diagnosis)[];
}

function wordedWarning({ code, message, next }: Warning, voice: Voice): Warning {
  return { code, message: next ? `${message} ${voice(next)}` : message };
}

export function worded(raw: Advised, voice: Voice): Outcome {
  const { next, warnings, checks } = raw;
  const wordedCheck = (check: CheckResult | Diagnosis): object =>
    'fix' in check && check.fix ? { ...check, fix: voice(check.fix) } : check;
  return {
    ...raw,
    next: next && voice(next),
    warnings: warnings?.map((warning) => wordedWarning(warning, voice)),
    checks: checks?.map(wordedCheck),
  } as Outcome;
}
