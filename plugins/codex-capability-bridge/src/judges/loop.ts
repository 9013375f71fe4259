// Repair rounds and the review gate are one loop: judge the work, and send it back while rounds are left.

export interface Verdict {
  /** What the author is to mend. Absent where the work passed, or no edit could help. */
  objection?: string;
}

/** Checks, or a review. */
export type Judge<V extends Verdict> = () => Promise<V>;

export interface Loop<V extends Verdict> {
  judge: Judge<V>;
  /**
   * Lets the author go on. `objection` is absent where the work is not sent back.
   * Gives whether there is new work to judge now.
   */
  answer(objection: string | undefined, sendBacks: number): Promise<boolean>;
  /** How often the author has been sent back before. */
  sendBacks: number;
  maxSendBacks: number;
}

/** Gives the last verdict. */
export async function judgeUntilDone<V extends Verdict>(
  loop: Loop<V>,
): Promise<{ verdict: V; sendBacks: number }> {
  let { sendBacks } = loop;
  for (;;) {
    const verdict = await loop.judge();
    const objection = sendBacks < loop.maxSendBacks ? verdict.objection : undefined;
    if (objection) sendBacks++;
    if (!(await loop.answer(objection, sendBacks))) return { verdict, sendBacks };
  }
}
