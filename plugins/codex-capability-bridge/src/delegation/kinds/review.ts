// A review: the bridge gathers the material, and checks the findings against the files.

import { advise, option } from '../../base/next.ts';
import { paragraphs } from '../../base/text.ts';
import type { Kind } from './kind.ts';
import { ACCEPTED_REVIEW, REVIEW_SCHEMA, toFindings } from './review-findings.ts';
import { gatherReview } from './review-material.ts';
import { findOutput } from './structured.ts';

export const reviewKind: Kind<{ commit?: string }> = {
  async prepare({ request, authority, caller, denials }) {
    if (!request.review) return undefined;
    const { cwd } = authority;
    const { subject, task, commit, warnings } = await gatherReview(
      request.review,
      request.task,
      cwd,
      caller.roots,
      denials,
    );
    const nothingToReview = {
      answer: `Nothing to review: found no content in ${subject} in ${cwd}. No model was called.`,
      next: advise`To review committed work, give ${option('base')} or ${option('commit')}.`,
    };
    return {
      spec: { commit },
      task,
      title: `Review ${subject}`,
      outputSchema: REVIEW_SCHEMA,
      warnings,
      shortcut: task ? undefined : nothingToReview,
    };
  },

  start: ({ commit }, { access, projectRoot, record }) => ({
    async interpret(answers) {
      const { output, index } = findOutput(answers, ACCEPTED_REVIEW);
      const { summary, findings } = await toFindings(output, access.cwd, projectRoot, commit);
      record({ type: 'interpreted', answer: paragraphs(answers.with(index, summary)), findings });
    },
  }),
};
