// The review of a task's own work, as one judge in its loop.

import { AGENTS } from '../../agents/registry.ts';
import { BridgeError, denied } from '../../base/errors.ts';
import { advise, inTurn, option, settling } from '../../base/next.ts';
import { paragraphs } from '../../base/text.ts';
import type { Judge } from '../../judges/loop.ts';
import { aboutChecks } from '../../judges/review/prompt.ts';
import { ReviewRounds, type Reviews } from '../../judges/review/rounds.ts';
import type { WorkSoFar } from '../../judges/work.ts';
import { callerFor, type EarlierReview, type GivenChange } from '../../kinds/request.ts';
import { compose, invert, isSamePatch, type Patch } from '../../patch/patch.ts';
import { planTask } from '../../plan/plan.ts';
import type { PlannedReview, Reviewer } from '../../plan/review.ts';
import type { Plan } from '../../plan/shape.ts';
import { failedWith, type ReviewOutcome, type TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { tasksOfThread } from '../../tasks/threads.ts';
import type { Judged, TaskVerdict } from './checking.ts';
import { prepareKinds } from './kinds.ts';
import { faultOf, runSideReview, type Sideline } from './side-reviews.ts';

/** Someone who keeps editing must not keep the task from ending. */
const MAX_LOOKS = 3;
const READ_THEM = 'Read "findings", and the author\'s "answer" for any that is disputed.';

export class WorkReview implements Judge {
  readonly maxSendBacks: number;
  private readonly rounds: ReviewRounds;
  /** The work as the last review saw it. */
  private seen?: Patch;
  /** How many of the author's answers came before that review. */
  private answersSeen = 0;

  constructor(
    private readonly plan: Plan,
    private readonly terms: PlannedReview,
    private readonly judged: Judged,
    private readonly sideline: Sideline,
  ) {
    this.maxSendBacks = terms.rounds;
    this.rounds = new ReviewRounds(terms.earlier, terms.failOn);
  }

  async judge(sendBacks: number): Promise<TaskVerdict> {
    const { task, turns, measure } = this.judged;
    const { rounds } = this;
    const work = await turns.asWork(measure);
    const answers = turns.answers.all;
    const reply = paragraphs(answers.slice(this.answersSeen));
    const disputed = rounds.disputedIn(reply);
    let patch = await work.unreviewed();
    const isUnchanged = this.seen && isSamePatch(this.seen, patch);
    if (isUnchanged && disputed.length === 0) rounds.noteNoChange();
    else {
      task.enterPhase('review');
      for (let look = 1; ; look++) {
        const since = this.seen ? compose([invert(this.seen), patch]) : [];
        const earlier = { findings: rounds.findings, reply, since };
        const reviews = await this.askReviewers(work, patch, earlier);
        task.signal.throwIfAborted();
        rounds.noteReviews(reviews, disputed);
        for (const fault of reviews.faults) task.warn('review_partial', fault);
        this.seen = patch;
        patch = await work.unreviewed();
        if (rounds.verdict !== 'clean' || isSamePatch(this.seen, patch)) break;
        if (look < MAX_LOOKS) continue;
        rounds.noteEditsMeanwhile();
        break;
      }
    }
    this.answersSeen = answers.length;
    this.record(rounds.verdict ?? 'open', sendBacks);
    return { failure: this.failure(), objection: rounds.objection };
  }

  async sendBack(objection: string, round: number): Promise<void> {
    const { task, turns } = this.judged;
    task.enterPhase('repair');
    task.report(`Sending the findings back (round ${round} of ${this.maxSendBacks})`);
    this.rounds.noteSentBack();
    await turns.run({ task: objection, images: [] }, { reviewRound: round });
  }

  private record(verdict: ReviewOutcome['verdict'], rounds: number): void {
    const { findings } = this.rounds;
    this.judged.task.append({
      type: 'review',
      review: { verdict, rounds },
      findings,
      of: this.maxSendBacks,
    });
  }

  private failure(): BridgeError | undefined {
    const { flaw, verdict } = this.rounds;
    if (!flaw) return undefined;
    const { isolation, terms } = this.plan;
    const takeBack = settling(terms.taskId, isolation ? 'discard' : 'undo');
    const cure =
      verdict === 'unavailable'
        ? advise`Once that is mended, continue the thread, or name another reviewer in ${option('review')}.`
        : `${READ_THEM} Continue the thread to have them fixed.`;
    return new BridgeError(
      'review_failed',
      flaw,
      inTurn(cure, advise`The work stays, until ${takeBack} takes it back.`),
      { phase: 'review' },
    );
  }

  private changeOf({ root, blobs }: WorkSoFar, patch: Patch, earlier: EarlierReview): GivenChange {
    const { isolation, terms, taskText = '' } = this.plan;
    const { store, task } = this.sideline;
    const before = tasksOfThread(store, task.record).filter(
      ({ taskId }) => taskId !== terms.taskId,
    );
    const texts = before.map(({ taskId, title }) => store.readTaskText(taskId) ?? title);
    return {
      subject: `the changes of task ${terms.taskId}`,
      description: paragraphs([...texts, taskText]),
      root: isolation?.source ?? root,
      patch,
      blobs,
      elsewhere: isolation && { source: isolation.source, base: isolation.root },
      earlier,
    };
  }

  private async askReviewers(
    work: WorkSoFar,
    patch: Patch,
    earlier: EarlierReview,
  ): Promise<Reviews> {
    const { reviewers } = this.terms;
    if (patch.length === 0)
      return { findings: [], ran: reviewers.map(({ agent }) => agent), faults: [] };
    const change = this.changeOf(work, patch, earlier);
    const results = await Promise.all(
      reviewers.map((reviewer) => this.ask(reviewer, change).catch(failedWith)),
    );
    const reviews: Reviews = { findings: [], ran: [], faults: [] };
    for (const [index, result] of results.entries()) {
      const { agent } = reviewers[index] as Reviewer;
      if (result.status === 'completed') {
        reviews.findings.push(result.findings ?? []);
        reviews.ran.push(agent);
      } else reviews.faults.push(faultOf(agent, result));
    }
    return reviews;
  }

  private async ask({ agent, settings }: Reviewer, change: GivenChange): Promise<TaskResult> {
    const { cwd, terms, thread, timeoutMs } = this.plan;
    const { task, host } = this.sideline;
    task.report(`${AGENTS[agent].label} is reviewing the work`);
    const caller = callerFor(
      { ...settings, projectDir: terms.usersProject },
      { ...host, signal: task.signal },
    );
    const request = {
      agent,
      task: '',
      notes: aboutChecks(task.recorder.result.checks ?? []),
      review: { change },
      reviewOf: terms.taskId,
      isAutomatic: true,
      cwd,
      scratchPaths: thread.scratchPaths,
      timeoutSeconds: timeoutMs / 1000,
    };
    const planners = {
      prepareKinds,
      latestOf: async (store: Store, taskId: string) => store.read(taskId),
    };
    const { plan, shortcut } = await planTask(request, caller, planners);
    if (shortcut) throw denied("the user's settings deny it all of the changed files.", '');
    return runSideReview(plan, this.sideline);
  }
}
