// On a disk that ignores case, "button.js" opens Button.js. Only a folder's listing tells them apart.

import { basename, dirname, join } from 'node:path';
import { unlessThrows } from './errors.ts';
import { linkStats, namesIn } from './files.ts';

/** The same for all names that such a disk takes for one. */
export function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** Whether the entry at `path` is also found under another case. Undefined if it has no letter. */
export function answersToOtherCase(path: string): boolean | undefined {
  const name = basename(path);
  const other = name.replace(/[a-z]/i, (letter) =>
    letter < 'a' ? letter.toLowerCase() : letter.toUpperCase(),
  );
  if (other === name) return /\p{Cased}/u.test(name) ? true : undefined;
  return !!unlessThrows(() => linkStats(join(dirname(path), other)));
}

/** Lists only the folders that may ignore case, and each of them once. */
export class Spellings {
  /** Null for a folder that heeds case. */
  private readonly listings = new Map<string, Set<string> | null>();

  /** The name that the disk has for an entry which was found at `path`. */
  nameOf(path: string): string {
    const folder = dirname(path);
    const name = basename(path);
    const known = this.listings.get(folder);
    if (known === null || known?.has(name.normalize())) return name;
    const mayIgnoreCase = !!known || answersToOtherCase(path);
    if (mayIgnoreCase === false) this.listings.set(folder, null);
    if (!mayIgnoreCase) return name;
    // macOS may list a name in another Unicode form than git does.
    const names = (unlessThrows(() => namesIn(folder)) ?? []).map((each) => each.normalize());
    this.listings.set(folder, new Set(names));
    if (names.includes(name.normalize())) return name;
    return names.find((each) => folded(each) === folded(name)) ?? name;
  }

  isExact(path: string): boolean {
    return this.nameOf(path) === basename(path);
  }
}
