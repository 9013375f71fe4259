// An answer that is JSON, and fits the caller's schema.

import { isDeepStrictEqual } from 'node:util';
import { BridgeError, invalid } from '../base/errors.ts';
import { firstMismatch, schemaFault } from '../base/json-schema.ts';
import { inCallersForm } from '../base/json-schema-answer.ts';
import { formatCount } from '../base/limits.ts';
import { type JsonObject, parseOrUndefined } from '../base/schema.ts';
import { paragraphs, wellFormed } from '../base/text.ts';
import type { Kind } from './kind.ts';

/** Claude takes the schema as one argument. */
const MAX_SCHEMA_CHARS = 30_000;

function checkSchema(schema: JsonObject): void {
  const size = JSON.stringify(schema).length;
  const fault =
    size > MAX_SCHEMA_CHARS
      ? `it has ${formatCount(size)} characters, and the limit is ${formatCount(MAX_SCHEMA_CHARS)}`
      : schemaFault(schema);
  if (fault)
    throw invalid(`"outputSchema" cannot be checked: ${fault}.`, 'Correct or simplify the schema.');
}

/** The latest answer that fits `schema`, and its place. Neither agent guarantees that one does. */
export function findOutput(
  answers: string[],
  schema: JsonObject,
): { output: unknown; index: number; isAsWritten: boolean } {
  let lastMismatch: string | undefined;
  for (const [index, answer] of [...answers.entries()].reverse()) {
    const unfenced = /^```\w*\n(.*)\n```$/s.exec(answer.trim())?.[1] ?? answer;
    const written = parseOrUndefined(unfenced);
    if (written === undefined) continue;
    const output = inCallersForm(schema, written);
    const mismatch = firstMismatch(schema, output);
    if (!mismatch) return { output, index, isAsWritten: isDeepStrictEqual(output, written) };
    lastMismatch ??= mismatch;
  }
  throw new BridgeError(
    'agent_error',
    `The answer does not fit the schema: ${lastMismatch ?? 'it is not JSON'}.`,
    'Read "answer" as it is, or continue the thread and ask for the right form.',
    { phase: 'answer' },
  );
}

export const structuredKind: Kind<JsonObject> = {
  async prepare({ request: { outputSchema } }) {
    if (!outputSchema) return undefined;
    checkSchema(outputSchema);
    const schema = wellFormed(outputSchema);
    return { spec: schema, outputSchema: schema };
  },

  start: (schema, { record }) => ({
    async interpret(answers) {
      const { output, index, isAsWritten } = findOutput(answers, schema);
      // An output that is too large for a result is read from the answer, so that has the caller's form too.
      const answer = paragraphs(answers.with(index, JSON.stringify(output)));
      record({ type: 'interpreted', output, ...(!isAsWritten && { answer }) });
    },
  }),
};
