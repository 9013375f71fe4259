// The soak test's tasks, and the scripted models that carry them out.
import { createRandom } from '../support/random.ts';

const AREAS = 6;
const FAULTS = ['cancel', 'cancel call', 'timeout', 'kill agent', 'kill owner'];

export function makeJobs(count, seed) {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, index) => {
    const area = `area-${random.int(1, AREAS)}`;
    const mode = random.pick(['read', 'write', 'write', 'isolate']);
    return {
      name: `job-${index}-`,
      agent: random.chance(0.2) ? 'claude' : 'codex',
      mode,
      area,
      // Each job overwrites one file of the user's, which git may or may not hold. A worktree has no ignored files.
      note: `${area}/note-${index}.${random.pick(['committed', 'dirty', 'untracked', mode === 'isolate' ? 'dirty' : 'ignored'])}`,
      added: `${area}/new-${index}/file.txt`,
      background: random.chance(0.4),
      hasCheck: mode !== 'read' && random.chance(0.15),
      fault: random.chance(0.4) ? random.pick(FAULTS) : undefined,
      /** The fault comes this long after the task is on record, so it can hit any phase. */
      faultAfterMs: random.int(0, 1500),
      action: random.pick(['apply', 'discard']),
      killSettleAfterMs: random.chance(0.2) ? random.int(0, 120) : undefined,
    };
  });
}

export function writeUserFiles(w, jobs) {
  w.write('.gitignore', '*.ignored\n');
  for (const { note } of jobs)
    if (/committed|dirty/.test(note)) w.write(note, `committed ${note}\n`);
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Notes');
  for (const { note } of jobs)
    if (!/committed/.test(note)) w.write(note, `only on disk: ${note}\r\n`, { mode: 0o640 });
}

export function argumentsOf({ name, mode, area, background, hasCheck, fault, faultAfterMs }) {
  return {
    task: name,
    background,
    ...(mode !== 'read' && { writablePaths: [area], isolate: mode === 'isolate' }),
    ...(hasCheck && { checks: [['sh', '-c', 'exit 0']] }),
    timeoutSeconds: fault === 'timeout' ? 0.05 + faultAfterMs / 1000 : 120,
  };
}

/** A job with a fault never finishes by itself. */
export function scriptModels(w, jobs) {
  const jobIn = (text) => jobs[/job-(\d+)-\s*$/m.exec(text)[1]];
  const ending = (job) => (job.fault ? { hang: true } : { say: `answer of ${job.name}` });
  w.codexModel.setScript(({ userTexts, afterTool, toolOutputs }) => {
    // The stand-ins keep every request, which 500 tasks have no use for.
    w.codexModel.requests.length = 0;
    const job = jobIn(userTexts.at(-1));
    // Shown with the job when an assertion fails.
    job.commandOutput = toolOutputs.at(-1);
    if (job.mode === 'read' || afterTool) return ending(job);
    const linger = job.fault && job.faultAfterMs % 2 ? '; sleep 8' : '';
    return {
      shell: `echo agent > ${job.note}; mkdir -p $(dirname ${job.added}); echo agent > ${job.added}${linger}`,
    };
  });
  w.claudeModel.setScript(({ text, toolResults }) => {
    const job = jobIn(text);
    return job.mode === 'read' || toolResults.length > 0
      ? ending(job)
      : { call: 'Write', input: { file_path: job.added, content: 'agent\n' } };
  });
}
