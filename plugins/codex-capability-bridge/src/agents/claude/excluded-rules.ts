import { parse } from 'node:path';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import { patternAt } from '../../access/denials/pattern.ts';
import type { DenyRule } from '../../access/denials/rules.ts';
import { unlessThrows } from '../../base/errors.ts';
import { readUserJson } from '../../base/files.ts';
import { fieldsOf, listOf } from '../../base/schema.ts';
import { settingsFiles } from './settings-files.ts';

/** The globs in `claudeMdExcludes` are held against absolute paths. */
export function excludedRules(folder: string): (path: string) => boolean {
  const globs = settingsFiles([folder]).flatMap(({ path }) =>
    listOf(fieldsOf(unlessThrows(() => readUserJson(path))).claudeMdExcludes).map(String),
  );
  const rules = globs.map((text): DenyRule => {
    const { root } = parse(text);
    const pattern = patternAt(root || parse(folder).root, text.slice(root.length));
    return { by: 'claude', text, act: 'read', patterns: [pattern] };
  });
  return (path) => !!ruleAgainst('read', path, rules);
}
