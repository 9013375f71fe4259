// A review: the bridge gathers the material, and checks the findings against the files.

import { basename, dirname } from 'node:path';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import { isFileOfSecrets } from '../../access/secret-files.ts';
import { invalid, unlessThrows } from '../../base/errors.ts';
import { Masker } from '../../base/masker.ts';
import { advise, option } from '../../base/next.ts';
import { realPath } from '../../base/paths.ts';
import type { AgentName } from '../../base/product.ts';
import { paragraphs } from '../../base/text.ts';
import { Tree } from '../../base/tree.ts';
import type { Kind, Workplace } from '../../kinds/kind.ts';
import type { TaskRequest } from '../../kinds/request.ts';
import { findOutput } from '../../kinds/structured.ts';
import { hashOfPath } from '../../patch/blobs.ts';
import { pathsOf } from '../../patch/patch.ts';
import { type Copy, copyFor, openCopy } from './copy.ts';
import { ACCEPTED_REVIEW, LATER_REVIEW_SCHEMA, REVIEW_SCHEMA, toFindings } from './findings.ts';
import { gatherMaterial } from './gather.ts';
import { carriedOver } from './matching.ts';
import type { Material, ReviewedCommit } from './material.ts';
import { filesOfChange, rememberReview, type SeenFiles } from './memory.ts';
import { promptFor } from './prompt.ts';

interface Spec {
  reviewer: AgentName;
  /** In a review loop, which numbers the findings itself: the ids so far. */
  knownIds?: string[];
  /** What a pass would speak for. */
  seen?: SeenFiles;
  commits: ReviewedCommit[];
  copy?: Copy;
  isNative: boolean;
}

/** A review that looks at one aspect, or at a commit, says nothing of the files as they are. */
function seenBy(
  { review = {}, task: focus, isAutomatic, reviewOf }: TaskRequest,
  { excerpts }: Material,
): SeenFiles | undefined {
  if (focus || review.commit !== undefined || (isAutomatic && !reviewOf)) return undefined;
  const shown = new Set(pathsOf(excerpts));
  if (review.change && !review.paths) return filesOfChange(review.change);
  if (review.change) return filesOfChange(review.change).filter(([path]) => shown.has(path));
  return [...shown].map((path) => [
    path,
    hashOfPath(new Tree(dirname(path)), basename(path)) ?? '',
  ]);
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
    reviewer: spec.reviewer,
    knownIds: spec.knownIds ?? [],
    isDenied: (path) => [path, realPath(path)].some(isWithheld),
  });
  record({
    type: 'interpreted',
    answer: paragraphs(answers.with(found.index, summary)),
    findings: spec.knownIds ? findings : carriedOver([], findings),
  });
  if (spec.seen?.length) rememberReview(workplace.store, spec.seen, findings);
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
    const { subject, commits = [], earlier } = material;
    const [top] = commits;
    // The checks must run on the commit, and not on the folder as it is now.
    const hasChecks = !!request.checks?.length || !!request.checkIds?.length;
    const ofCommit =
      top && hasChecks
        ? { source: top.root, base: top.root, patch: [], commit: top.id }
        : undefined;
    const copy = review.change ? copyFor(review.change, denials) : ofCommit;
    const knownIds = review.change?.earlier?.findings.flatMap(({ id }) => id ?? []);
    const { task, warnings } = promptFor(material, {
      focus,
      cwd,
      denials,
      masker: new Masker(false, secretValues),
      isNative,
      isInCopy: !!copy,
    });
    const isOfUncommitted = Object.values(review).every((value) => value === undefined);
    const nothingToReview = {
      answer: `Nothing to review: found no content in ${subject} in ${cwd}. No model was called.`,
      next: isOfUncommitted
        ? advise`To review committed work, give ${option('base')} or ${option('commit')}.`
        : 'If you expected a change there, name another target.',
    };
    return {
      spec: {
        reviewer: request.agent,
        commits: ofCommit ? [] : commits,
        copy,
        isNative,
        knownIds,
        seen: seenBy(request, material),
      },
      task,
      title: `Review ${subject}`,
      outputSchema: earlier ? LATER_REVIEW_SCHEMA : REVIEW_SCHEMA,
      isNativeReview: isNative,
      worksInCopyOf: copy && { source: copy.source, base: copy.base },
      warnings: [...warnings, ...material.warnings],
      shortcut: task ? undefined : nothingToReview,
    };
  },

  start: (spec, workplace) => ({
    setUp: async () => spec.copy && openCopy(spec.copy, workplace),
    interpret: (answers) => interpret(answers, spec, workplace),
  }),
};
