import { posix, win32 } from 'node:path';

/** A Machine of another platform that holds `files` ({ path: text }). Later entries count as newer. */
export function fakeMachine(platform, files) {
  const { normalize, sep } = platform === 'win32' ? win32 : posix;
  const fold = (path) => (platform === 'win32' ? normalize(path).toLowerCase() : normalize(path));
  const paths = Object.keys(files);
  const find = (path) => paths.find((known) => fold(known) === fold(path));
  return {
    platform,
    arch: 'x64',
    file: (path) =>
      find(path) && { realPath: find(path), changedAt: paths.indexOf(find(path)) + 1 },
    isExecutable: (path) => find(path) !== undefined,
    read: (path) => files[find(path)],
    list(folder) {
      const below = paths.filter((path) => fold(path).startsWith(fold(folder) + sep));
      return [...new Set(below.map((path) => path.slice(folder.length + 1).split(sep)[0]))];
    },
  };
}
