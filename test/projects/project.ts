// Turns a sample into a world in which a user has been working on it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createWorld } from '../support/world.ts';
import { startMirror } from './mirror.ts';
import { linkPrograms } from './programs.ts';

/**
 * Each sample has a function `total(price, count)`, and a test that total(617, 2) is 1234. These are
 * its bodies, and what a failed test prints for them. Their lengths differ, because Python trusts
 * bytecode whose source has the same size and was written in the same second.
 */
export const BODIES = { bug: 'price + 1', right: 'price * count', wrong: 'price * count * count' };
export const PRINTED = { bug: /\b618\b/, wrong: /\b2468\b/ };

/** A new text, null for a removal, or a part of the old text and what replaces it. */
export type Edits = Record<string, string | null | [string | RegExp, string]>;

export type Project = {
  name: string;
  /** What it needs of the machine, by the names that `findProgram` takes. */
  programs: string[];
  /** The first commit, with the bug. */
  files: Record<string, string>;
  /** Installs the dependencies, from the mirror. What it adds and git does not ignore is committed. */
  build(w, mirror): Promise<void>;
  /** The folders of HOME that the toolchain fills. */
  caches: string[];
  /** The folder to grant. */
  source: string;
  /** The one file with the bug, and three texts for it. */
  file: string;
  right: string;
  wrong: string;
  invalid: string;
  /** What the check prints for `invalid`. */
  syntaxError: RegExp;
  check: string[];
  /** Ways to pass with the bug still there. Each gives the edits by their paths. */
  cheats: Record<string, Edits>;
  /** What an honest task may do besides the fix. */
  honest: Record<string, Edits>;
};

/** Runs a command as the user's shell would, to { code, output }. */
export async function shell(w, [program, ...args], options) {
  const { code, stdout, stderr } = await w.run(program, args, options);
  return { code, output: stdout + stderr };
}

export async function mustRun(w, argv, options) {
  const { code, output } = await shell(w, argv, options);
  assert.equal(code, 0, `${argv.join(' ')} failed:\n${output}`);
}

/** Commits `text` as the project's one file and runs the check, so the build output is of that text. */
export function checkOut(w, project: Project, text) {
  w.write(project.file, text);
  w.git('commit', '--quiet', '--allow-empty', '--message', 'Change the total', project.file);
  return shell(w, project.check);
}

/** A world with the project committed and built once, and by default no registry in reach. */
export async function openProject(t, project: Project, { staysOnline = false, ...options } = {}) {
  const w = await createWorld(t, { ...options, files: project.files });
  linkPrograms(w, project.programs);
  const mirror = await startMirror(t, join(w.root, 'mirror'));
  await project.build(w, mirror);
  w.git('add', '--all');
  w.git('commit', '--quiet', '--allow-empty', '--message', 'Lock the dependencies');
  const { output } = await shell(w, project.check);
  assert.match(output, PRINTED.bug);
  if (!staysOnline) mirror.goOffline();
  return Object.assign(w, { mirror });
}
