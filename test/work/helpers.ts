// Settling from a terminal, as a user other than root, for whom modes are no mere advice.

import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SERVER } from '../support/binaries.ts';
import { openInProcess } from '../support/in-process.ts';
import { treeOf } from '../support/trees.ts';

export const WRITE = { writablePaths: ['.'] };
export const ISOLATED = { ...WRITE, isolate: true };
export const FAIL_AT_STEP = join(import.meta.dirname, 'fail-at-step.cjs');

const IS_ROOT = process.getuid?.() === 0;
const NOBODY = { uid: 65534, gid: 65534 };

/** Gives a function that runs the command line. Under root, it hands the world to nobody meanwhile. */
function terminalOf(w) {
  const server = w.write(join(w.root, 'plugin', 'server.mjs'), readFileSync(SERVER));
  const stopper = w.write(join(w.root, 'fail-at-step.cjs'), readFileSync(FAIL_AT_STEP));
  const user = IS_ROOT ? NOBODY : {};
  let node = process.execPath;
  chmodSync(w.root, 0o755);
  if (spawnSync(node, ['--version'], { ...user, env: {} }).error) {
    node = join(w.root, 'node');
    copyFileSync(process.execPath, node);
  }
  const giveTo = (owner, folders) =>
    IS_ROOT && execFileSync('chown', ['-hR', owner, ...folders.filter(existsSync)]);
  return (args, { cwd = w.project, env, nodeFlags = [] } = {}) => {
    const folders = [cwd, w.bridgeHome];
    const preload = env?.FAIL_AT ? ['--require', stopper] : [];
    giveTo(`${NOBODY.uid}:${NOBODY.gid}`, folders);
    const ended = spawnSync(node, [...nodeFlags, ...preload, server, ...args], {
      ...user,
      cwd,
      env: { ...w.env, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      timeout: 60_000,
      killSignal: 'SIGKILL',
    });
    giveTo('0:0', folders);
    return ended;
  };
}

export async function openAsUser(t, options) {
  const world = await openInProcess(t, options);
  const { w } = world;
  const cli = terminalOf(w);
  const json = (args, more) => {
    const { stdout, stderr } = cli([...args, '--json'], more);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  };
  return {
    ...world,
    cli,
    json,
    settle: ({ taskId }, action, ...more) => json([action, taskId, ...more]),
    worktreeOf: ({ taskId }) => join(w.bridgeHome, 'worktrees', taskId, 'tree'),
    taskFile: ({ taskId }, name) => join(w.bridgeHome, 'tasks', taskId, name),
    /** The text of each saved copy. */
    savedTexts() {
      const saved = join(w.bridgeHome, 'saved');
      return existsSync(saved) ? textsIn(saved) : [];
    },
  };
}

export function textsIn(folder) {
  return Object.values(treeOf(folder)).flatMap((entry) => /^\d+ (.*)/s.exec(entry)?.[1] ?? []);
}
