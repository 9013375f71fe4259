import { BridgeError } from '../../base/errors.ts';
import { firstMismatch } from '../../base/json-schema.ts';
import { type JsonObject, parseOrUndefined } from '../../base/schema.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Plan } from '../plan/plan.ts';
import { ACCEPTED_REVIEW, toFindings } from './review-findings.ts';

function parseChecked(answer: string, schema: JsonObject): unknown {
  const unfit = (reason: string): BridgeError =>
    new BridgeError(
      'agent_error',
      `The answer does not fit the schema: ${reason}.`,
      'Read "answer" as it is, or continue the thread and ask for the right form.',
      { phase: 'answer' },
    );
  const output = parseOrUndefined(/^```\w*\n(.*)\n```$/s.exec(answer.trim())?.[1] ?? answer);
  if (output === undefined) throw unfit('it is not JSON');
  const mismatch = firstMismatch(schema, output);
  if (mismatch) throw unfit(mismatch);
  return output;
}

/** What the answer adds to the result. Neither agent guarantees that it fits the schema that it was given. */
export async function interpretAnswer(
  { turn, review }: Plan,
  answer: string,
): Promise<Pick<TaskResult, 'answer' | 'output' | 'findings'>> {
  if (review) {
    return toFindings(
      parseChecked(answer, ACCEPTED_REVIEW),
      turn.access.cwd,
      turn.projectRoot,
      review.commit,
    );
  }
  return turn.outputSchema ? { output: parseChecked(answer, turn.outputSchema) } : {};
}
