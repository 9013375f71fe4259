// The scripted models, which note on each job what they heard and said.
import { STACKED_TASK, scratchFileOf, steerOf, workOf } from './jobs.ts';

function shellOf(job, work) {
  const scratch = job.scratch ? [scratchFileOf(job), `"$TMPDIR/scratch-${job.name}"`] : [];
  const writes = [...scratch, ...job.files].map((path) => `echo ${work.trim()} > ${path}`);
  const steps = [`mkdir -p ${job.folder}`, ...writes];
  // Half of the faults hit a running command: one that has made only its folder, or all.
  const lingersAfter = [1, undefined, steps.length, undefined][job.faultAfterMs % 4];
  if (job.fault && lingersAfter) steps.splice(lingersAfter, 0, 'sleep 8');
  return steps.join(' && ');
}

export function scriptModels(w, jobs, user) {
  const jobIn = (text) => jobs[/Do job-(\d+)-/.exec(text)[1]];
  /** It finds one fault, and withdraws it once that is disputed. */
  function reviewOf(text) {
    if (jobIn(text).fault) return { hang: true };
    const findings = text.includes('findings of earlier rounds')
      ? []
      : [{ severity: 'high', title: 'Doubtful', detail: 'Why.' }];
    return { say: JSON.stringify({ summary: 'Seen.', findings }) };
  }
  /** `write` gives the step that does the work. A job with a fault never finishes by itself. */
  async function stepFor(text, outputs, write) {
    if (text.includes(STACKED_TASK)) return { say: 'Nothing to add.' };
    const job = jobIn(text);
    const attempt = job.winner && Number(/try-(\d)-/.exec(text)[1]);
    job.toolOutput = outputs.at(-1);
    if (text.includes(steerOf(job))) job.hasHeardSteer = true;
    if (job.mode !== 'read' && outputs.length === 0) return write(job, workOf(job, attempt));
    user.actDuring(job);
    if (job.userEdits) await user.editDuring(job);
    if (job.fault && !job.hasReview) return { hang: true };
    if (attempt !== job.winner) return { say: 'answer of the loser' };
    // A steer can make Codex drop a request, whose answer is then missing from its history.
    job.said = job.said?.filter((answer) => text.includes(answer)) ?? [];
    job.said.push(
      `answer ${job.said.length + 1} of ${job.name}${job.hasReview ? '. Dispute F1: it is right.' : ''}`,
    );
    return { say: job.said.at(-1) };
  }
  w.codexModel.setScript(({ body, toolOutputs }) => {
    // The stand-in keeps every request, which a long run has no use for.
    w.codexModel.requests.fill(undefined);
    if (body.text?.format) return reviewOf(JSON.stringify(body.input));
    return stepFor(JSON.stringify(body.input), toolOutputs, (job, work) => ({
      shell: shellOf(job, work),
      args: { yield_time_ms: 30_000 },
    }));
  });
  w.claudeModel.setScript(({ body, toolResults }) => {
    w.claudeModel.requests.fill(undefined);
    const outputs = toolResults.map(({ text }) => text);
    return stepFor(JSON.stringify(body.messages), outputs, (job, content) => ({
      calls: job.files.map((path) => ({ call: 'Write', input: { file_path: path, content } })),
    }));
  });
}
