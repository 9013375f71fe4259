import { bytesOfMarked } from '../patch/raw-bytes.ts';
import { withoutEmptyFields } from '../tools/shorten.ts';
import type { Outcome } from '../tools/tool.ts';
import { lookOf, printableDeep, printableJson } from '../tools/wording/printable.ts';
import { renderBody, renderDiff } from './render.ts';
import { renderVerdict, renderWarnings } from './verdict.ts';

export function printJson(outcome: Outcome, indent?: number): void {
  console.log(printableJson(withoutEmptyFields(outcome), indent));
}

/** The answer goes to stdout, where a pipe gets it byte for byte, and the verdict to stderr. */
export function printOutcome(outcome: Outcome): void {
  const out = lookOf(process.stdout);
  const err = lookOf(process.stderr);
  const safe = printableDeep(outcome);
  const shown = out.isTerminal ? safe : outcome;
  const diff = outcome.diff as string | undefined;
  const body =
    diff === undefined ? renderBody(shown, out) : out.isTerminal && renderDiff(diff, out);
  if (body) console.log(body);
  else if (diff) process.stdout.write(bytesOfMarked(diff));
  if (diff !== undefined && !err.isTerminal) return;
  const verdict = diff === undefined ? renderVerdict(safe, err) : renderWarnings(safe, err);
  const gap = body && out.isTerminal && err.isTerminal ? '\n' : '';
  if (verdict) console.error(gap + verdict);
  if (diff === '') console.error(`Task ${outcome.taskId} has no changes.`);
}
