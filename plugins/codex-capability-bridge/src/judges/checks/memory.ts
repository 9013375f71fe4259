import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { PRIVATE_FOLDER, writeWhole } from '../../base/files.ts';
import { hashOf } from '../../base/hash.ts';
import { relativePath } from '../../base/paths.ts';
import { flag, type Infer, optional } from '../../base/schema.ts';
import { anyText, innerPath, many, pair, stored } from '../../base/stored.ts';
import { readState, writeState } from '../../tasks/store.ts';
import { countsSchema } from './counts.ts';
import type { CheckRun } from './run.ts';

// What earlier runs have shown of a project's checks. It saves runs, and tells when a count of tests has dropped.

const MAX_ENTRIES = 50;

const entrySchema = stored({
  needsCopy: optional(flag()),
  hasPassed: optional(flag()),
  counts: optional(countsSchema),
  lent: optional(many(innerPath)),
});
const memorySchema = stored({ entries: many(pair(anyText, entrySchema)) });

type Entry = Infer<typeof entrySchema>;

export class CheckMemory {
  private readonly file: string;
  private readonly key: string;

  /** An entry holds only while the commands and `circumstances` stay the same. */
  constructor(
    { store, usersProject, projectRoot, access, checks }: CheckRun,
    circumstances: unknown = '',
  ) {
    const commands = checks.map(({ command }) => command);
    this.file = store.checkMemoryFile(usersProject);
    this.key = hashOf(
      Buffer.from(JSON.stringify([relativePath(projectRoot, access.cwd), commands, circumstances])),
    );
  }

  private entries(): [string, Entry][] {
    return readState(this.file, memorySchema)?.entries ?? [];
  }

  recall(): Entry {
    return this.entries().find(([key]) => key === this.key)?.[1] ?? {};
  }

  remember(entry: Entry): void {
    const others = this.entries().filter(([key]) => key !== this.key);
    unlessThrows(() => {
      mkdirSync(dirname(this.file), PRIVATE_FOLDER);
      writeState(
        this.file,
        { entries: [...others.slice(-MAX_ENTRIES), [this.key, entry]] },
        writeWhole,
      );
    });
  }
}
