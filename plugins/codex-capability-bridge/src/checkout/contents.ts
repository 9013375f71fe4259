// What of the user's tree goes into a copy of it.

import { basename, dirname, join } from 'node:path';
import { type Access, mayWrite, protectedNameIn } from '../access/access.ts';
import type { DeniedPath } from '../access/denials/rules.ts';
import { isFileOfSecrets } from '../access/secret-files.ts';
import { MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import { isDependencyFolder } from '../base/package-folders.ts';
import { isInside, pathsBelow } from '../base/paths.ts';
import {
  hasKnownName,
  isBuildFolder,
  isCMakeBuild,
  isPackage,
  marksItself,
} from '../base/tool-folders.ts';
import { canRead, coveredBy, isUsuallyIgnored, Tree } from '../base/tree.ts';
import { Repository } from '../git/repository.ts';
import { pathsOf } from '../patch/patch.ts';
import type { PackageForm } from './dependencies.ts';
import { Inventory } from './inventory.ts';
import { type Blank, Withholding } from './withholding.ts';

const MAX_IGNORED_BYTES = 200 * MIB;
const MAX_IGNORED_FILES = 20_000;
const FEW_PACKAGE_FILES = 5000;

export interface CheckoutOptions {
  /** The bridge's home, which may lie in the project. */
  excluded: string;
  /** Of the task, in the copy. Absent where it installs nothing. */
  access?: Access;
  /** What the user's settings deny stays behind, unless git's history holds it anyway. */
  denied?: DeniedPath[];
  /** Where given, only these of the denied paths are missing from the copy. The others are unreadable. */
  rebuilt?: string[];
  /** Outside git, these folders stay behind. */
  tooLarge?: string[];
}

/** By paths from the top of the tree. */
export interface Mirror {
  /** The files that may differ from the last commit, or be deleted. */
  uncommitted: string[];
  /** The folders of installed packages. */
  linked: string[];
  packageForm: PackageForm;
  /** What git ignores and was too large to come along, but for builds. */
  missing: string[];
  /** The folders of submodules and other nested repositories. */
  repositories: string[];
}

export interface Contents extends Omit<Mirror, 'packageForm'> {
  files: string[];
  /** Those of the files that git holds as they are, and that are no secret. */
  committed: string[];
  folders: string[];
  blanks: Blank[];
}

/** The ignored entries that fit, smallest first, each whole or not at all. */
async function chooseIgnored(
  tree: Tree,
  entries: string[],
): Promise<{ files: string[]; taken: string[] }> {
  const sized: { entry: string; files: string[]; bytes: number }[] = [];
  for await (const entry of paced(entries)) {
    const skips = (path: string): boolean =>
      (isUsuallyIgnored(path) && basename(path) !== 'node_modules') ||
      isCMakeBuild(tree.absolute(path));
    const files = tree.isFolder(entry) ? tree.walk(entry, MAX_IGNORED_FILES, skips).files : [entry];
    if (files.length > MAX_IGNORED_FILES) continue;
    let bytes = 0;
    let isReadable = true;
    for await (const path of paced(files)) {
      const info = tree.info(path);
      bytes += info?.size ?? 0;
      if (info?.kind === 'file') isReadable &&= canRead(tree.absolute(path));
    }
    if (isReadable) sized.push({ entry, files, bytes });
  }
  const chosen = { files: [] as string[], taken: [] as string[] };
  let room = MAX_IGNORED_BYTES;
  for (const { entry, files, bytes } of sized.sort((one, other) => one.bytes - other.bytes)) {
    if (bytes > room || chosen.files.length + files.length > MAX_IGNORED_FILES) continue;
    room -= bytes;
    for (const path of files) chosen.files.push(path);
    chosen.taken.push(entry);
  }
  return chosen;
}

/** Going through each file of the packages can take seconds, so it is done where it is of use. */
export function packageFormFor(
  user: Tree,
  root: string,
  folders: string[],
  access?: Access,
): PackageForm {
  const isGranted = access && folders.some((folder) => mayWrite(access, join(root, folder)));
  if (!isGranted) return 'linked packages';
  if (access.network) return 'copies';
  const counts = folders.map(
    (folder) => user.walk(folder, FEW_PACKAGE_FILES, () => false).files.length,
  );
  return counts.reduce((sum, count) => sum + count) <= FEW_PACKAGE_FILES
    ? 'linked files'
    : 'linked packages';
}

/** A name such as "coverage" is not enough, as projects use it for their own files too. */
function isToolOutput(tree: Tree, path: string): boolean {
  const folder = tree.absolute(path);
  if (!tree.isFolder(path) || !hasKnownName(folder)) return false;
  return dirname(folder) === tree.root || isPackage(dirname(folder)) || marksItself(folder);
}

async function listRepository(user: Repository, options: CheckoutOptions): Promise<Contents> {
  const tree = new Tree(user.root);
  const inventory = new Inventory(tree, options.excluded);
  await inventory.add(user);
  const isWanted = (path: string): boolean => {
    return (
      !isToolOutput(tree, path) &&
      !protectedNameIn('.', path) &&
      !isInside(tree.absolute(path), options.excluded)
    );
  };
  const withholding = new Withholding(tree.root, options.denied);
  const ignored = inventory.ignored.filter(isWanted).filter(withholding.isCopied);
  const { files, taken } = await chooseIgnored(tree, ignored);
  const isTaken = new Set(taken);
  const left = new Set([
    ...inventory.linked,
    ...inventory.ignored.filter((path) => !isTaken.has(path)),
  ]);
  const staysBehind = (path: string): boolean =>
    left.has(path) || isUsuallyIgnored(path) || !isWanted(path) || !withholding.isCopied(path);
  const carried = inventory.untrackedFolders
    .filter((path) => !staysBehind(path))
    .flatMap((path) => [path, ...tree.walk(path, Number.POSITIVE_INFINITY, staysBehind).empty]);
  const isDenied = coveredBy(pathsBelow(tree.root, pathsOf(options.denied ?? [])));
  const isPlain = (path: string): boolean =>
    !inventory.uncommitted.has(path) && !isDenied(path) && !isFileOfSecrets(path);
  return {
    files: [...new Set([...inventory.files, ...files])].filter(withholding.isCopied),
    committed: [...inventory.files].filter(isPlain).filter(withholding.isCopied),
    repositories: inventory.repositories.filter(withholding.isCopied),
    blanks: withholding.blanks([...inventory.files], options.rebuilt),
    folders: [...inventory.submodules.filter((path) => tree.isFolder(path)), ...carried],
    uncommitted: [...inventory.uncommitted],
    linked: [...inventory.linked],
    missing: ignored.filter((path) => !isTaken.has(path) && !isBuildFolder(tree.absolute(path))),
  };
}

/** Outside git, only the usual names tell what the packages are. */
function listFolder(source: string, options: CheckoutOptions): Contents {
  const tree = new Tree(source);
  const withholding = new Withholding(source, options.denied);
  const isTooLarge = (path: string): boolean => !!options.tooLarge?.includes(tree.absolute(path));
  const skips = (path: string): boolean =>
    isUsuallyIgnored(path) || isTooLarge(path) || tree.absolute(path) === options.excluded;
  const { files, skipped, empty } = tree.walk('.', Number.POSITIVE_INFINITY, skips);
  return {
    files: files.filter(withholding.isCopied),
    blanks: withholding.blanks(files, options.rebuilt),
    linked: skipped.filter(
      (path) => withholding.isCopied(path) && isDependencyFolder(tree.absolute(path)),
    ),
    committed: [],
    repositories: [],
    folders: empty.filter(withholding.isCopied),
    uncommitted: [],
    missing: skipped
      .filter((path) => isTooLarge(path) && !isBuildFolder(tree.absolute(path)))
      .filter(withholding.isCopied),
  };
}

export async function listContents(source: string, options: CheckoutOptions): Promise<Contents> {
  const repository = await Repository.open(source).catch(() => undefined);
  return repository?.root === source
    ? listRepository(repository, options)
    : listFolder(source, options);
}
