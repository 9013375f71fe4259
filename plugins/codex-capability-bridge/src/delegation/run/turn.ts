import type { AgentEvent, MadeImage, Session, TurnInput } from '../../agents/agent.ts';
import type { ImageFailure } from '../../tasks/events.ts';
import { Answers } from '../../tasks/fold.ts';
import type { Collector } from '../kinds/kind.ts';
import type { RunningTask } from './running-task.ts';

/** Runs the turns of one task, and hands their events to its record and their yield to its kinds. */
export class Turns {
  /** Unmasked, which the record's are not. */
  readonly answers = new Answers();

  constructor(
    private readonly session: Session,
    private readonly task: RunningTask,
    private readonly collectors: Collector[],
    /** Leaves the tree still and clean. */
    private readonly tidy: () => Promise<void>,
  ) {}

  /** `repair` counts from 0, which is the task's first turn. */
  async run(input: TurnInput, repair: number): Promise<void> {
    const { task } = this;
    const images: MadeImage[] = [];
    const imageFailures: ImageFailure[] = [];
    const emit = (event: AgentEvent): void => {
      if (event.type === 'message') this.answers.add(event);
      if (event.type === 'image_failed') imageFailures.push(event);
      if (event.type === 'image') images.push(event);
      else if (event.type === 'image_call') task.imagePauses?.note(event);
      else if (event.type === 'writing') task.recorder.addToDraft(event.text);
      else task.append(event);
    };
    this.answers.beginTurn();
    task.append({ type: 'turn', repair });
    try {
      task.signal.throwIfAborted();
      await task.deadline.counting(() => this.session.turn(input, emit));
    } finally {
      task.imagePauses?.endAll();
      task.recorder.endDraft();
      await this.tidy();
      const wasLetOut = !!task.recorder.result.approved?.length;
      for (const collector of this.collectors)
        await collector.collect?.({ images, imageFailures, wasLetOut });
    }
  }
}
