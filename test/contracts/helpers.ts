import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { IS_WINDOWS } from '../support/machine.ts';
import { createWorld } from '../support/world.ts';

/** These tests write shell lines, links and modes. */
export const POSIX = { skip: IS_WINDOWS };

/** Each file, link and folder below `root`, with its mode and bytes. A repository's own `.git` is left out. */
export function treeOf(root, folder = '') {
  const entries = readdirSync(join(root, folder)).flatMap((name) => {
    const path = folder + name;
    const file = join(root, folder, name);
    const stats = lstatSync(file);
    if (name === '.git' && (stats.isFile() ? stats.size : readdirSync(file).length) > 0) return [];
    if (stats.isDirectory())
      return [[`${path}/`, 'folder'], ...Object.entries(treeOf(root, `${path}/`))];
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(file)}`]];
    return [[path, `${(stats.mode & 0o7777).toString(8)} ${readFileSync(file, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}

/** What a task must never move in the user's repository. */
export function gitStateOf(w) {
  const index = w.git('rev-parse', '--git-path', 'index');
  return {
    index: w.read(index, 'hex'),
    head: w.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    stash: w.git('stash', 'list'),
  };
}

export const changesOf = ({ changedFiles }) =>
  changedFiles?.map(({ path, change }) => `${change} ${path}`);
export const codesOf = ({ warnings = [] }) => warnings.map(({ code }) => code);
export const warningOf = ({ warnings = [] }, code) =>
  warnings.find((warning) => warning.code === code)?.message ?? '';

/** A bridge with short forms of its calls. A step that is a string is a shell line, and a function gives its step. */
export async function connect(w, options) {
  const b = await w.bridge(options);
  const play = (steps) => {
    const left = [steps].flat();
    w.codexModel.setScript((request) => {
      const step = left.shift() ?? { say: 'done' };
      return typeof step === 'string'
        ? { shell: step }
        : typeof step === 'function'
          ? step(request)
          : step;
    });
  };
  const start = (steps, args) => {
    play(steps);
    return b.start(args?.threadId ? 'continue_codex_task' : 'delegate_to_codex', {
      task: 'Work.',
      ...args,
    });
  };
  return {
    b,
    start,
    delegate: (steps, args) => start(steps, args).result,
    settle: ({ taskId }, action) => b.call('settle_bridge_task', { taskId, action }),
    /** What the model was told about its last step. */
    lastOutput: () => w.codexModel.requests.at(-1).toolOutputs.at(-1),
  };
}

export async function open(t, options) {
  const w = await createWorld(t, options);
  return { w, ...(await connect(w)) };
}
