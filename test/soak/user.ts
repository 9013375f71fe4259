// The owner of the project, who goes on using git, and knows what each file should hold.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SCRATCH, scratchFileOf } from './jobs.ts';

const draftOf = ({ name }) => `draft beside ${name}\n`;

export class User {
  /** The text of each file that should be in the folder. */
  texts = new Map();
  acts = {};
  #modes = new Map();
  #acted = new Set();
  #left;

  constructor(w, jobs, onFault) {
    Object.assign(this, { w, onFault });
    const notes = [...new Set(jobs.map(({ note }) => note))];
    const stashers = jobs.filter(({ userAct }) => userAct?.startsWith('stash'));
    this.#write('.gitignore', '*.ignored\nraw/\ncoverage/\n');
    for (const folder of new Set(['desk', ...jobs.map(({ area }) => area)]))
      this.#write(`${folder}/README`, 'Mine.\n');
    for (const note of notes.filter((path) => /committed|dirty/.test(path)))
      this.#write(note, `committed ${note}\n`);
    // The other drafts are untracked.
    for (const { userFile } of stashers.filter((_, index) => index % 2))
      this.#write(userFile, 'committed\n');
    w.git('add', '--all');
    w.git('commit', '--quiet', '--message', 'Notes');
    for (const job of stashers) {
      const committed = this.texts.get(job.userFile);
      this.#write(job.userFile, draftOf(job));
      job.committedDraft = committed;
      if (job.userAct !== 'stash') this.#stash(job);
    }
    for (const note of notes.filter((path) => !/committed/.test(path)))
      this.#write(note, `only on disk: ${note}\r\n`, 0o640);
    for (const folder of SCRATCH) this.#write(`${folder}/old`, 'built\n');
    this.#left = this.#gitState();
  }

  #write(path, text, mode) {
    this.w.write(path, text, { mode });
    this.texts.set(path, text);
    this.#modes.set(path, lstatSync(this.w.path(path)).mode);
  }

  #stash({ name, userFile, committedDraft }) {
    this.w.git('stash', 'push', '--include-untracked', '--message', name, '--', userFile);
    if (committedDraft) this.texts.set(userFile, committedDraft);
    else this.texts.delete(userFile);
  }

  #unstash(job, verb) {
    const line = new RegExp(`^(stash@\\{\\d+\\}).* ${job.name}$`, 'm');
    this.w.git('stash', verb, '--quiet', line.exec(this.w.git('stash', 'list'))[1]);
    this.texts.set(job.userFile, draftOf(job));
  }

  /** To a branch that is one commit ahead, as a colleague's would be. */
  #switch(job) {
    const input = [
      `commit refs/heads/${job.name}branch`,
      'committer Test <test@example.invalid> 0 +0000\ndata 0',
      `from ${this.w.git('rev-parse', 'HEAD')}`,
      `M 644 inline ${job.userFile}\ndata <<END\n${draftOf(job)}END\n`,
    ].join('\n');
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: this.w.project,
      env: this.w.env,
      input,
    });
    this.w.git('switch', '--quiet', `${job.name}branch`);
    this.texts.set(job.userFile, draftOf(job));
  }

  /** Inside a grant it is the task's work that is committed, as an edit there would be the task's. */
  #commit(job) {
    const isInGrant = job.userFile.startsWith(job.area);
    if (!isInGrant) this.#write(job.userFile, draftOf(job));
    const paths = isInGrant ? job.files.filter((path) => !/ignored/.test(path)) : [job.userFile];
    this.w.git('add', '--', ...paths);
    this.w.git('commit', '--quiet', '--message', job.name, '--', ...paths);
  }

  #gitState() {
    const refs = this.w.git('for-each-ref').split('\n');
    return {
      index: this.w.read('.git/index', 'base64'),
      head: this.w.read('.git/HEAD'),
      stashes: this.w.exists('.git/logs/refs/stash') && this.w.read('.git/logs/refs/stash'),
      refs: refs.filter((line) => !line.includes('refs/heads/codex-bridge/')),
    };
  }

  checkGit() {
    const now = this.#gitState();
    for (const [part, left] of Object.entries(this.#left))
      assert.deepEqual(now[part], left, `Git's ${part} is not as the user left it`);
  }

  /** Once for each job, while its agent waits for the model. */
  actDuring(job) {
    if (!job.userAct || this.#acted.has(job)) return;
    this.#acted.add(job);
    const [act, verb] = job.userAct.split(' ');
    try {
      this.checkGit();
      if (act === 'commit') this.#commit(job);
      else if (act === 'switch') this.#switch(job);
      else if (verb) this.#unstash(job, verb);
      else this.#stash(job);
      this.acts[job.userAct] = (this.acts[job.userAct] ?? 0) + 1;
    } catch (error) {
      this.onFault(error, job);
    }
    this.#left = this.#gitState();
  }

  async editDuring({ area, name }) {
    // A person is slower than the clock of a file system.
    await sleep(100);
    this.#write(`${area}/typed.txt`, `typed during ${name}\n`);
    await sleep(100);
  }

  /** After a fault, so that it is not found again by each later job. */
  mend(job) {
    const { folder, note } = job;
    if (job.scratch) rmSync(this.w.path(scratchFileOf(job)), { force: true });
    rmSync(this.w.path(folder), { recursive: true, force: true });
    this.w.write(note, this.texts.get(note));
  }

  checkFiles() {
    const { w } = this;
    const found = readdirSync(w.project, { recursive: true }).filter(
      (path) => !/^\.git(\/|$)/.test(path),
    );
    const folders = new Set(
      [...this.texts.keys()].flatMap((path) => [dirname(path), dirname(dirname(path))]),
    );
    const strays = found.filter((path) => !this.texts.has(path) && !folders.has(path));
    assert.deepEqual(strays, [], `Left in the project: ${strays}`);
    for (const [path, text] of this.texts) assert.equal(w.read(path), text, path);
    for (const [path, mode] of this.#modes)
      if (this.texts.has(path)) assert.equal(lstatSync(w.path(path)).mode, mode, path);
  }
}
