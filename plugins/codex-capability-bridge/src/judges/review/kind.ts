// A review: the bridge gathers the material, and checks the findings against the files.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import type { DenySettings } from '../../access/denials/rules.ts';
import { isFileOfSecrets } from '../../access/secret-files.ts';
import { invalid, unlessThrows } from '../../base/errors.ts';
import { Masker } from '../../base/masker.ts';
import { advise, option } from '../../base/next.ts';
import { isInside, realPath, relocated } from '../../base/paths.ts';
import { paragraphs } from '../../base/text.ts';
import { openCheckout } from '../../checkout/open.ts';
import type { Kind, Workplace } from '../../kinds/kind.ts';
import type { GivenChange } from '../../kinds/request.ts';
import { findOutput } from '../../kinds/structured.ts';
import { Blobs } from '../../patch/blobs.ts';
import { type Patch, rebase } from '../../patch/patch.ts';
import { ACCEPTED_REVIEW, REVIEW_SCHEMA, toFindings } from './findings.ts';
import { gatherMaterial } from './gather.ts';
import type { ReviewedCommit } from './material.ts';
import { promptFor } from './prompt.ts';

/** A throwaway copy of `base` with the patch in it, for work that the user's folder does not hold. */
interface Copy {
  source: string;
  base: string;
  /** By paths from `source`. */
  patch: Patch;
  blobFolders: [string, string[]];
}

interface Spec {
  commits: ReviewedCommit[];
  copy?: Copy;
  isNative: boolean;
}

/** The sandbox hides only denied files that the user's folder has, so the copy gets no others. */
function copyFor(
  { root, patch, blobs, elsewhere }: GivenChange,
  { rules }: DenySettings,
): Copy | undefined {
  if (!elsewhere) return undefined;
  const allowed = patch
    .filter(({ path }) => isInside(elsewhere.source, join(root, path)))
    .map((change) =>
      ruleAgainst('read', join(root, change.path), rules) ? { ...change, after: null } : change,
    );
  return {
    ...elsewhere,
    patch: rebase(allowed, root, elsewhere.source),
    blobFolders: [blobs.folder, blobs.moreFolders],
  };
}

async function openCopy(
  { source, base, patch, blobFolders }: Copy,
  { store, taskId, access }: Workplace,
): Promise<void> {
  const root = store.scratchFile(taskId, 'reviewCopy');
  const options = {
    // A worktree lies in the bridge's home itself.
    excluded: isInside(store.home, base) ? root : store.home,
    denied: access.denied?.map(({ path, rule }) => ({ path: relocated(path, source, base), rule })),
  };
  await openCheckout(base, root, options, [{ patch, blobs: new Blobs(...blobFolders) }]);
  mkdirSync(access.cwd, { recursive: true });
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
    const copy = review.change && copyFor(review.change, denials);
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
      spec: { commits, copy, isNative },
      task,
      title: `Review ${subject}`,
      outputSchema: REVIEW_SCHEMA,
      isNativeReview: isNative,
      worksInCopyOf: copy?.source,
      warnings: [...warnings, ...material.warnings],
      shortcut: task ? undefined : nothingToReview,
    };
  },

  start: (spec, workplace) => ({
    setUp: async () => spec.copy && openCopy(spec.copy, workplace),
    interpret: (answers) => interpret(answers, spec, workplace),
  }),
};
