import { distinctWarnings, type Warning } from '../base/errors.ts';
import type { AgentName } from '../base/product.ts';
import { oneLine, paragraphs } from '../base/text.ts';
import type { Message, SessionFacts, TaskEvent } from './events.ts';
import type { Artifact, Question, TaskResult, Usage } from './result.ts';

/** All that the agent addressed to its caller, in order. */
export class Answers {
  private readonly given: string[] = [];
  /** What a turn said last counts too, where it ends with no answer after it. */
  private lastWords: string[] = [];

  add({ text, role }: Message): void {
    if (!text || role === 'aside') return;
    if (role !== 'unfinished') this.lastWords = [];
    (role === 'answer' ? this.given : this.lastWords).push(text);
  }

  beginTurn(): void {
    this.given.push(...this.lastWords.splice(0));
  }

  get all(): string[] {
    return [...this.given, ...this.lastWords];
  }
}

function sumOf(one?: Usage, other?: Usage): Usage {
  return {
    inputTokens: (one?.inputTokens ?? 0) + (other?.inputTokens ?? 0),
    outputTokens: (one?.outputTokens ?? 0) + (other?.outputTokens ?? 0),
  };
}

/** A message that names no question answers all that are open. */
export function answeredBy(
  { questionId }: { questionId?: string },
  open: Question[] = [],
): Question[] {
  return open.filter(({ id }) => !questionId || id === questionId);
}

/** Folds a task's events, one at a time, into its result. */
export class Fold {
  /** By the agent's own events. */
  readonly edited = new Set<string>();
  /** By the bridge. */
  readonly saved = new Set<string>();
  private readonly answers = new Answers();
  private readonly warnings: Warning[] = [];
  private readonly fields: Partial<TaskResult> = {};
  private readonly reviewersUsage = new Map<AgentName, Usage>();
  private ownUsage?: Usage;
  /** For each steer, the questions that it can answer. */
  private readonly askedBefore = new Map<string, Question[]>();

  /** The thread, once the agent has opened it. */
  get threadId(): string | undefined {
    return this.fields.threadId;
  }

  add(event: TaskEvent): void {
    const { fields } = this;
    switch (event.type) {
      case 'session':
        this.addFacts(event);
        break;
      case 'activity':
        fields.lastActivity = { at: event.at, what: event.what };
        break;
      case 'turn':
        this.answers.beginTurn();
        if (event.repair > 0) fields.repairs = event.repair;
        // The work is about to change, and the last review no longer speaks of it.
        fields.review &&= { verdict: 'open', rounds: event.reviewRound ?? fields.review.rounds };
        break;
      case 'message':
        this.answers.add(event);
        break;
      case 'sent_on':
        this.answers.beginTurn();
        break;
      case 'question': {
        const { id, question, options } = event;
        fields.questions = [...(fields.questions ?? []), { id, question, options }];
        break;
      }
      case 'steer':
        fields.steers = [
          ...(fields.steers ?? []),
          { id: event.id, message: event.message, delivered: false },
        ];
        this.askedBefore.set(event.id, answeredBy(event, fields.questions));
        break;
      case 'steered':
        this.noteDelivery(event.id);
        break;
      case 'edit':
        for (const path of event.paths) this.edited.add(path);
        break;
      case 'saved':
        this.saved.add(event.path);
        break;
      case 'usage':
        fields.usage = sumOf(fields.usage, event);
        if (event.reviewer)
          this.reviewersUsage.set(
            event.reviewer,
            sumOf(this.reviewersUsage.get(event.reviewer), event),
          );
        else this.ownUsage = sumOf(this.ownUsage, event);
        break;
      case 'review':
        fields.review = event.review;
        fields.findings = event.findings;
        break;
      case 'approval': {
        const list = event.isApproved ? 'approved' : 'declined';
        fields[list] = [...(fields[list] ?? []), event.what];
        break;
      }
      case 'warning':
        this.warnings.push({ code: event.code, message: event.message, next: event.next });
        break;
      case 'artifact':
        this.addArtifact(event.artifact, event.isOutput);
        break;
      case 'checks':
        fields.checks = event.checks;
        fields.changedCheckInputs = event.changedCheckInputs;
        fields.passedWithOriginals = event.passedWithOriginals;
        fields.repairs ??= 0;
        break;
      case 'grant':
      case 'interpreted':
      case 'standings':
      case 'measured': {
        const { at: _at, type: _type, ...values } = event;
        Object.assign(fields, values);
        break;
      }
      case 'settled': {
        const { at: _at, type: _type, ...values } = event;
        Object.assign(fields, values, { partlyApplied: event.partlyApplied || undefined });
        if (event.settled) fields.branch = undefined;
        break;
      }
      case 'end': {
        const { status, failure, next, durationMs } = event;
        Object.assign(fields, { status, failure, next, durationMs, lastActivity: undefined });
        break;
      }
    }
  }

  /** The result so far. `planned` has what was known before the first event. */
  over(planned: TaskResult): TaskResult {
    const warnings = [...(planned.warnings ?? []), ...this.warnings, ...this.lostSteers()];
    return {
      ...planned,
      ...this.fields,
      ...this.usageByAgent(planned.agent),
      answer: this.fields.answer ?? paragraphs(this.answers.all),
      warnings: distinctWarnings(warnings),
    };
  }

  private usageByAgent(own?: AgentName): Pick<TaskResult, 'usageByAgent'> {
    if (!own || this.reviewersUsage.size === 0) return {};
    const ofReviewers = Object.fromEntries(this.reviewersUsage);
    return { usageByAgent: { ...ofReviewers, [own]: sumOf(this.ownUsage, ofReviewers[own]) } };
  }

  private addFacts({ threadId, transport, model, billing, allowance }: SessionFacts): void {
    const { fields } = this;
    if (allowance) fields.allowance = allowance;
    if (threadId) fields.threadId = threadId;
    if (transport) fields.transport = transport;
    if (model) fields.model = model;
    if (billing !== undefined) fields.billing = billing ?? undefined;
  }

  private lostSteers(): Warning[] {
    const { status, steers = [] } = this.fields;
    const lost = status ? steers.filter(({ delivered }) => !delivered) : [];
    return lost.map(({ message }) => ({
      code: 'steer_not_delivered',
      message: `The task ended before the agent got this message: ${oneLine(message, 200)}`,
    }));
  }

  private noteDelivery(id: string): void {
    const { fields } = this;
    const answered = this.askedBefore.get(id) ?? [];
    fields.steers = fields.steers?.map((steer) =>
      steer.id === id ? { ...steer, delivered: true } : steer,
    );
    fields.questions = fields.questions?.filter((question) => !answered.includes(question));
  }

  /** The file at `outputPath` comes first. */
  private addArtifact(artifact: Artifact, isOutput: boolean): void {
    const others = this.fields.artifacts?.filter(({ path }) => path !== artifact.path) ?? [];
    this.fields.artifacts = isOutput ? [artifact, ...others] : [...others, artifact];
  }
}
