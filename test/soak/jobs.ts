// The soak test's tasks. The seed fixes all about them but their timing.
import { createRandom } from '../support/random.ts';

const AREAS = 6;
/** Jobs take turns at this many files of the user's, so that the project stays small. */
const NOTES = 40;

export const MODES = ['read', 'write', 'write', 'write', 'isolate', 'isolate', 'race'];
export const FAULTS = ['cancel', 'cancel call', 'timeout', 'kill agent', 'kill owner'];
export const USER_ACTS = ['commit', 'switch', 'stash', 'stash apply', 'stash pop'];
/** A folder that the bridge knows and git ignores, and one that only the request names. */
export const SCRATCH = ['coverage', 'out'];

export const STACKED_TASK = 'Stand on that work';

/** Each of these leaves the user's folder as it was. "part" is the first file alone. */
const SETTLINGS = {
  read: [[]],
  write: [['undo'], ['undo part', 'undo', 'undo'], ['undo', 'apply part', 'apply', 'undo']],
  isolate: [
    ['discard', 'discard'],
    ['apply', 'apply', 'undo'],
    ['apply part', 'apply', 'undo part', 'undo'],
    ['apply part', 'undo', 'discard'],
    ['discard', 'apply', 'undo', 'apply', 'undo'],
  ],
  race: [
    ['discard'],
    ['apply', 'undo', 'apply loser', 'undo'],
    ['apply loser', 'undo', 'undo'],
    ['apply part', 'apply', 'undo'],
  ],
};

/** Deals every card before it repeats one, so that a short run has each kind of job too. */
function deck(random, cards, blanks = 0) {
  let left = [];
  return () => {
    if (left.length === 0) left = random.shuffle([...cards, ...Array(blanks).fill(undefined)]);
    return left.pop();
  };
}

export function makeJobs(count, seed) {
  const random = createRandom(seed);
  const extras = createRandom(`${seed} extras`);
  const nextReview = deck(extras, [true], 2);
  const nextStack = deck(extras, [true], 1);
  const nextEdit = deck(extras, [true], 1);
  const nextMode = deck(random, MODES);
  const nextFault = deck(random, FAULTS, 9);
  const nextAgent = deck(random, ['claude', 'codex', 'codex', 'codex', 'codex']);
  const nextAct = deck(random, USER_ACTS, count > 100 ? 10 : 0);
  const nextScratch = deck(random, SCRATCH, 2);
  const areas = Array.from({ length: NOTES }, () => `area-${random.int(1, AREAS)}`);
  return Array.from({ length: count }, (_, index) => {
    const mode = nextMode();
    const fault = nextFault();
    const agent = nextAgent();
    const area = areas[index % NOTES];
    const kind = ['committed', 'dirty', 'untracked', 'ignored'][index % 4];
    const note = `${area}/${kind === 'ignored' && index % 8 === 3 ? 'raw/' : ''}note-${index % NOTES}.${kind}`;
    const folder = `${area}/new-${index}`;
    // Claude may not overwrite what it has not read, and a worktree's ignored files are not work.
    const keepsNote = agent === 'claude' || (kind === 'ignored' && mode !== 'write');
    const settling = random.pick(SETTLINGS[mode]);
    // Only in these does the user know that the task is not being measured just then.
    const userArea = mode === 'write' && !fault ? area : 'desk';
    return {
      name: `job-${index}-`,
      agent,
      mode,
      area,
      note,
      folder,
      files: mode === 'read' ? [] : [`${folder}/a.txt`, keepsNote ? `${folder}/b.txt` : note],
      scratch: mode === 'read' || agent === 'claude' ? undefined : nextScratch(),
      /** The number of the attempt that passes the check. */
      winner: mode === 'race' ? random.int(1, 2) : undefined,
      background: random.chance(0.4),
      hasCheck: mode === 'race' || (mode !== 'read' && random.chance(0.15)),
      fault,
      /** This and the steer come so long after the task is on record, so they can hit any phase. */
      faultAfterMs: random.int(0, 1500) * random.pick([1, 1, 3]),
      steerAfterMs: random.chance(0.3) ? random.int(0, 1000) * random.pick([1, 4]) : undefined,
      /** With a fault, it is the reviewer that never finishes. */
      hasReview: /write|isolate/.test(mode) && !/timeout|agent/.test(fault ?? '') && nextReview(),
      /** Another task stands on it, and lands it first. */
      isStacked: mode === 'isolate' && !fault && nextStack(),
      /** The user saves a file inside the grant, while the agent thinks. */
      userEdits: mode === 'write' && !fault && nextEdit(),
      userAct: nextAct(),
      userFile: `${userArea}/mine-${index}.txt`,
      settling,
      killedStep: random.chance(0.2) ? random.int(0, settling.length - 1) : undefined,
      killAfterMs: random.int(0, 400),
    };
  });
}

/** What the agent writes into each of its files. Outside a race, there is no `attempt`. */
export function workOf({ name, winner }, attempt) {
  return `${attempt === winner ? 'right' : 'wrong'} work of ${name}\n`;
}

export function scratchFileOf({ name, scratch }) {
  return scratch && `${scratch}/scratch-${name}`;
}

/** Claude is also shown the names of the user's branches and commits, so the name alone will not do. */
export function taskOf({ name }) {
  return `Do ${name}`;
}

export function steerOf({ name }) {
  return `One more thing for ${name}`;
}

export function callOf(job) {
  const { mode, agent, area, background, fault, faultAfterMs } = job;
  const args = {
    task: taskOf(job),
    background,
    timeoutSeconds: fault === 'timeout' ? 0.05 + faultAfterMs / 1000 : 240,
    ...(mode !== 'read' && { writablePaths: [area] }),
    ...(job.scratch === 'out' && { scratchPaths: ['out'] }),
    ...(job.hasReview && { review: { by: ['codex'] } }),
    ...(job.hasCheck && { checks: [['sh', '-c', `grep -rq ^right ${job.folder}`]] }),
  };
  if (mode !== 'race') return [`delegate_to_${agent}`, { ...args, isolate: mode === 'isolate' }];
  const attempts = [agent, 'codex'].map((each, at) => ({ agent: each, hint: `try-${at + 1}-` }));
  return ['race_bridge_task', { ...args, attempts }];
}
