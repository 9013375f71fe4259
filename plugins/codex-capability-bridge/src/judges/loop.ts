// Repair rounds, the review loop and the gates are one loop: judge the work, and send it back while rounds are left.

export interface Verdict {
  /** Where the work has failed this judge, the later ones do not see it. */
  failure?: unknown;
  /** What the author is to mend. Absent where the work passed, or no edit could help. */
  objection?: string;
}

/** Checks, or a review. */
export interface Judge<V extends Verdict = Verdict> {
  maxSendBacks: number;
  /** How often it has sent the author back before this loop. */
  sendBacks?: number;
  judge(sendBacks: number): Promise<V>;
  /** Has the author mend the work. Absent where the author goes on by itself, once the loop has ended. */
  sendBack?(objection: string, sendBacks: number): Promise<void>;
}

/**
 * Asks the judges in order, and from the first again after each change. `goOn` lets the author take
 * up anything else, and gives whether it did. Gives the last verdict, and how often its judge has objected.
 */
export async function judgeUntilDone<V extends Verdict>(
  judges: [Judge<V>, ...Judge<V>[]],
  goOn: () => Promise<boolean> = async () => false,
): Promise<{ verdict: V; sendBacks: number }> {
  const counts = new Map(judges.map((judge) => [judge, judge.sendBacks ?? 0]));
  const countOf = (judge: Judge<V>): number => counts.get(judge) ?? 0;
  for (;;) {
    let [judge] = judges;
    let verdict = await judge.judge(countOf(judge));
    for (const next of judges.slice(1)) {
      if (verdict.failure) break;
      judge = next;
      verdict = await judge.judge(countOf(judge));
    }
    const objection = countOf(judge) < judge.maxSendBacks && verdict.objection;
    if (objection) counts.set(judge, countOf(judge) + 1);
    if (objection && judge.sendBack) await judge.sendBack(objection, countOf(judge));
    else if (!(await goOn())) return { verdict, sendBacks: countOf(judge) };
  }
}
