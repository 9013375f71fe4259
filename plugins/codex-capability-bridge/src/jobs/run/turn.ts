import type { AgentEvent, MadeImage, Session, TurnInput } from '../../agents/agent.ts';
import { steerText } from '../../agents/steers.ts';
import { FILE_CLOCK_LAG_MS } from '../../base/periods.ts';
import { paragraphs } from '../../base/text.ts';
import { whenAborted } from '../../base/time.ts';
import { asWork, type EditLog } from '../../checkout/edit-log.ts';
import type { Collector } from '../../kinds/kind.ts';
import type { EventBody, ImageFailure } from '../../tasks/events.ts';
import { Answers } from '../../tasks/fold.ts';
import type { RunningTask } from './running-task.ts';

/** Each of these comes only after the model has got the turn's input. */
const SHOW_A_RESPONSE = [
  'writing',
  'message',
  'reasoning',
  'command',
  'edit',
  'plan',
  'image_call',
];

/** Which round a turn is, where it is one. */
type Round = Partial<Pick<Extract<EventBody, { type: 'turn' }>, 'repair' | 'reviewRound'>>;

interface BetweenTurns {
  edits?: EditLog;
  onCommand(ran: { command: string; output: string }): void;
  /** Leaves the tree still and clean. */
  tidy(): Promise<void>;
  /** Makes again what `tidy` took away. */
  reopen(): void;
}

/** Runs the turns of one task, and hands their events to its record and their yield to its kinds. */
export class Turns {
  /** Unmasked, which the record's are not. */
  readonly answers = new Answers();
  private count = 0;

  constructor(
    private readonly session: Session,
    private readonly task: RunningTask,
    private readonly collectors: Collector[],
    private readonly tree: BetweenTurns,
  ) {}

  get isSteered(): boolean {
    return this.task.steering.pending().length > 0;
  }

  /** All that changes meanwhile is the task's. */
  asWork<T>(work: () => T | Promise<T>): Promise<T> {
    return asWork(this.tree.edits, work);
  }

  /** Runs a turn, and one more for as long as steers come too late for the last. */
  async run(input: TurnInput, round: Round = {}): Promise<void> {
    await this.runOne(input, round);
    while (this.isSteered) await this.runOne({ task: '', images: [] }, round);
  }

  /** Hands pictures to the kinds. */
  async collect(images: MadeImage[], imageFailures: ImageFailure[] = []): Promise<void> {
    const wasLetOut = !!this.task.recorder.result.approved?.length;
    for (const collector of this.collectors)
      await collector.collect?.({ images, imageFailures, wasLetOut });
  }

  private async runOne(given: TurnInput, round: Round): Promise<void> {
    const { task, session } = this;
    const carried = task.steering.pending();
    const messages = carried.map(steerText);
    const input = { ...given, task: paragraphs([given.task, ...messages]) };
    const turnId = this.count++;
    const images: MadeImage[] = [];
    const imageFailures: ImageFailure[] = [];
    const running = new Set<string>();
    const emit = (event: AgentEvent): void => {
      if (SHOW_A_RESPONSE.includes(event.type))
        for (const { id } of carried) task.steering.noteDelivery(id);
      if (event.type === 'message') this.answers.add(event);
      if (event.type === 'command') {
        running.delete(event.command);
        this.tree.onCommand(event);
      }
      if (event.type === 'sent_on') this.answers.beginTurn();
      if (event.type === 'image_failed') imageFailures.push(event);
      if (event.type === 'image') images.push(event);
      else if (event.type === 'command_began') running.add(event.command);
      else if (event.type === 'image_call') task.imagePauses?.note(event);
      else if (event.type === 'busy') this.tree.edits?.note(`${turnId} ${event.id}`, event);
      else if (event.type === 'writing') task.recorder.addToDraft(event.text);
      else if (event.type === 'steered') task.steering.noteDelivery(event.id);
      else task.append(event);
    };
    // An agent that is stopped reports its command as ended, although that may only be starting.
    const stopListening = whenAborted(task.signal, () =>
      emit({ type: 'busy', id: 'stopping', from: Date.now() - FILE_CLOCK_LAG_MS }),
    );
    this.answers.beginTurn();
    task.append({ type: 'turn', repair: 0, ...round });
    try {
      task.signal.throwIfAborted();
      if (turnId > 0) await this.asWork(this.tree.reopen);
      await task.steering.during(
        (steer) => session.steer(steer),
        () => task.deadline.counting(() => session.turn(input, emit)),
      );
      for (const { id } of carried) task.steering.noteDelivery(id);
    } finally {
      stopListening();
      for (const command of running)
        task.append({ type: 'command', command, output: '', isInterrupted: true });
      task.imagePauses?.endAll();
      task.recorder.endDraft();
      await this.asWork(async () => {
        await this.tree.tidy();
        await this.collect(images, imageFailures);
      }).finally(() => this.tree.edits?.endAgentsPeriods());
    }
  }
}
