// What is on the disk, in a form that tests can compare.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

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
