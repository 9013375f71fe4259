// A review: the bridge gathers the material, and checks the findings against the files.

import { invalid, unlessThrows } from '../../../base/errors.ts';
import { Masker } from '../../../base/masker.ts';
import { advise, option } from '../../../base/next.ts';
import { realPath } from '../../../base/paths.ts';
import { paragraphs } from '../../../base/text.ts';
import { ruleAgainst } from '../../../workspace/denials/matcher.ts';
import { isFileOfSecrets } from '../../../workspace/secret-files.ts';
import type { Denials } from '../../plan/denials.ts';
import type { LeftFiles } from '../../request.ts';
import type { Kind, Workplace } from '../kind.ts';
import { findOutput } from '../structured.ts';
import { makeCopy } from './copy.ts';
import { ACCEPTED_REVIEW, REVIEW_SCHEMA, toFindings } from './findings.ts';
import { gatherMaterial } from './gather.ts';
import type { ReviewedCommit } from './material.ts';
import { promptFor } from './prompt.ts';

interface Spec {
  commits: ReviewedCommit[];
  left?: LeftFiles;
  isNative: boolean;
}

/** The sandbox hides only denied files that the user's folder has, so the copy gets no others. */
function withoutDenied(left: LeftFiles, denials: Denials): LeftFiles {
  const files = left.files.map(({ path, state }) => ({
    path,
    state: ruleAgainst('read', path, denials.rules) ? null : state,
  }));
  return { ...left, files };
}

async function interpret(answers: string[], spec: Spec, workplace: Workplace): Promise<void> {
  const { access, projectRoot, record } = workplace;
  const find = (): ReturnType<typeof findOutput> => findOutput(answers, ACCEPTED_REVIEW);
  // No schema holds a native review to its form, so prose is no fault there.
  const found = spec.isNative ? unlessThrows(find) : find();
  if (!found) {
    const message = 'The review is prose, from which no findings could be read. Read "answer".';
    record({ type: 'warning', code: 'findings_unparsed', message });
    return;
  }
  const isWithheld = (path: string): boolean =>
    isFileOfSecrets(path) || !!ruleAgainst('read', path, access.rules);
  const { summary, findings } = await toFindings(found.output, {
    cwd: access.cwd,
    root: projectRoot,
    commits: spec.commits,
    isDenied: (path) => [path, realPath(path)].some(isWithheld),
  });
  record({ type: 'interpreted', answer: paragraphs(answers.with(found.index, summary)), findings });
}

export const reviewKind: Kind<Spec> = {
  async prepare({ request, authority, caller, denials, secretValues, git }) {
    const { review, task: focus } = request;
    if (!review) return undefined;
    const { cwd } = authority;
    const isNative = request.reviewer === 'native';
    if (isNative && request.images?.length) {
      const next = advise`Leave out the images, or ${option('reviewer')}.`;
      throw invalid('A native review takes no images.', next);
    }
    const material = await gatherMaterial(review, { cwd, denials, git }, caller.roots);
    const { subject, commits = [] } = material;
    const left = review.change?.left && withoutDenied(review.change.left, denials);
    const { task, warnings } = promptFor(material, {
      focus,
      cwd,
      denials,
      masker: new Masker(false, secretValues),
      isNative,
      isInCopy: !!left,
    });
    const isOfUncommitted = Object.values(review).every((value) => value === undefined);
    const nothingToReview = {
      answer: `Nothing to review: found no content in ${subject} in ${cwd}. No model was called.`,
      next: isOfUncommitted
        ? advise`To review committed work, give ${option('base')} or ${option('commit')}.`
        : 'If you expected a change there, name another target.',
    };
    return {
      spec: { commits, left, isNative },
      task,
      title: `Review ${subject}`,
      outputSchema: REVIEW_SCHEMA,
      isNativeReview: isNative,
      worksInCopyOf: left?.source,
      warnings: [...warnings, ...material.warnings],
      shortcut: task ? undefined : nothingToReview,
    };
  },

  start: (spec, workplace) => ({
    setUp: async () => spec.left && makeCopy(spec.left, workplace),
    interpret: (answers) => interpret(answers, spec, workplace),
  }),
};
