// Gives a copy of the project the user's installed packages, without opening the user's own.

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { linkStats } from '../base/files.ts';
import { linkOrCopy, makeLink } from '../base/links.ts';
import { paced } from '../base/pace.ts';
import { isVirtualEnv } from '../base/package-folders.ts';
import { isInside, realPath, relativePath } from '../base/paths.ts';
import { removeTree } from '../base/removal.ts';
import { hasKnownName } from '../base/tool-folders.ts';
import { copyAsNew, Tree } from '../base/tree.ts';

/** Scripts and pointers are small. A larger file in a virtual environment's `bin` is a program. */
const MAX_POINTER_BYTES = 64 * 1024;
/** In a virtual environment, the folders that lead to its packages. */
const VENV_FRAME = /^(bin|Scripts|[lL]ib(64)?(\/(python|pypy)[^/]*)?(\/site-packages)?)$/;
/** The files in it that name its own path, or the project's. */
const VENV_POINTER =
  /^(bin|Scripts)\/|\.(pth|egg-link)$|\/__editable__[^/]*\.py$|\/direct_url\.json$/;
/** With these, a package manager would take the copy for the folder that it filled itself. */
const INSTALL_STATE = [
  '.modules.yaml',
  '.pnpm-workspace-state.json',
  '.pnpm-workspace-state-v1.json',
];

/**
 * How the user's packages appear in a copy, from the cheapest to the dearest. A package manager can
 * add packages beside real folders, even if their files are links. Only copies can be replaced.
 */
export const PACKAGE_FORMS = ['linked packages', 'linked files', 'copies'] as const;
export type PackageForm = (typeof PACKAGE_FORMS)[number];

/** One folder of installed packages, on its way from the tree `source` to the tree `copy`. */
export class Dependencies {
  private readonly isVenv: boolean;
  private readonly isDeep: boolean;

  constructor(
    private readonly source: string,
    private readonly copy: string,
    private readonly folder: string,
    private readonly form: PackageForm,
    /** The folder has another tree's packages already, and gets only those that it lacks. */
    private readonly onlyAdds = false,
  ) {
    this.isDeep = form !== 'linked packages';
    this.isVenv = isVirtualEnv(join(source, folder));
  }

  /** Starts the folder afresh, unless a link above it would lead the removal out of the copy. */
  async replace(): Promise<void> {
    if (!new Tree(this.copy).isFolder(posix.dirname(this.folder))) return;
    await removeTree(join(this.copy, this.folder));
    await this.provide();
  }

  async provide(inner = '.'): Promise<void> {
    const here = join(this.folder, inner);
    mkdirSync(join(this.copy, here), { recursive: true });
    const entries = readdirSync(join(this.source, here), { withFileTypes: true });
    for await (const entry of paced(entries)) {
      const path = posix.join(inner, entry.name);
      const original = join(this.source, here, entry.name);
      const target = join(this.copy, here, entry.name);
      const present = this.onlyAdds && linkStats(target);
      if (present) {
        if (entry.isDirectory() && present.isDirectory()) await this.provide(path);
      } else if (entry.isSymbolicLink()) linkOrCopy(this.targetOfLink(original), target, original);
      else if (entry.isDirectory()) await this.provideFolder(path, original, target);
      else if (entry.isFile()) this.provideFile(path, original, target);
    }
  }

  private async provideFolder(path: string, original: string, target: string): Promise<void> {
    if (hasKnownName(original) && basename(dirname(original)) === 'node_modules') return;
    const isFrame = this.isVenv
      ? VENV_FRAME.test(path) || existsSync(join(original, 'direct_url.json'))
      : /^(@[^/]+|\.bin)$/.test(path);
    if (this.isDeep || isFrame || !makeLink(original, target, original)) await this.provide(path);
  }

  private provideFile(path: string, original: string, target: string): void {
    const isCopy = this.form === 'copies';
    if (isCopy && INSTALL_STATE.includes(path)) return;
    const { size, mode } = lstatSync(original);
    const isSmall = size <= MAX_POINTER_BYTES;
    if (this.isVenv && isSmall && VENV_POINTER.test(path)) {
      writeFileSync(target, this.repointed(readFileSync(original)), { mode });
    } else if (isCopy || !path.includes('/')) copyAsNew(original, target);
    else linkOrCopy(original, target, original);
  }

  /** An editable install, and each script's first line, name the user's tree by its absolute path. */
  private repointed(bytes: Buffer): Buffer {
    if (bytes.includes(0)) return bytes;
    const text = bytes.toString();
    const asUrl = (path: string): string => pathToFileURL(path).href;
    const withUrls = replacePath(text, asUrl(this.source), asUrl(this.copy));
    return Buffer.from(replacePath(withUrls, this.source, this.copy));
  }

  /** A link to the project's own code, as a workspace has, leads to the copy of that code. */
  private targetOfLink(original: string): string {
    const written = readlinkSync(original);
    const next = resolve(dirname(original), written);
    const staysInFolder = isInside(join(this.source, this.folder), next);
    if (staysInFolder && (this.isDeep || this.isVenv))
      return rebaseLink(written, this.source, this.copy);
    const real = existsSync(original) ? realPath(original) : next;
    // Python finds its environment by the path that it was started under.
    if (!isInside(this.source, real)) return this.isVenv ? next : original;
    const path = relativePath(this.source, real);
    const isPackage = path.split('/').includes('node_modules');
    const isCopied = isPackage ? this.isDeep : existsSync(join(this.copy, path));
    return isCopied ? join(this.copy, path) : original;
  }
}

/** Only the whole path is replaced: not a longer name that starts with it. */
export function replacePath(text: string, from: string, to: string): string {
  const [first = '', ...rest] = text.split(from);
  return first + rest.map((after) => (/^[\w.-]/.test(after) ? from : to) + after).join('');
}

/** A link's target as it must read in the tree `to`. Only an absolute one inside `from` changes. */
export function rebaseLink(target: string, from: string, to: string): string {
  return target === from || target.startsWith(from + sep) ? to + target.slice(from.length) : target;
}
