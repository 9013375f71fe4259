// Makes commands in a copy of the project use that copy, where the user's variables name the original.

import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { namesIn, readText } from '../base/files.ts';
import { isInside } from '../base/paths.ts';
import type { Mirrored } from './frame.ts';
import { lendTrust } from './trust.ts';

const PATH_LISTS = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV', 'UV_PROJECT_ENVIRONMENT'];

/** The copy of `path`, where there is one. */
export function inMirror({ source, root }: Mirrored, path: string): string {
  const copy =
    isAbsolute(path) &&
    isInside(source, path) &&
    !isInside(root, path) &&
    join(root, relative(source, path));
  return copy && existsSync(copy) ? copy : path;
}

/** The folders from which the editable installs of a Python environment import. */
function editableRoots(environment: string): string[] {
  const versions = namesIn(join(environment, 'lib')).map((name) => join('lib', name));
  const sites = ['Lib', ...versions].map((folder) => join(environment, folder, 'site-packages'));
  return sites.flatMap((site) =>
    namesIn(site).flatMap((name) => {
      if (name.endsWith('.pth')) return readText(join(site, name))?.split(/\r?\n/) ?? [];
      if (!/^__editable__.*\.py$/.test(name)) return [];
      const mapping = /^MAPPING\b.*$/m.exec(readText(join(site, name)) ?? '')?.[0] ?? '';
      return Array.from(mapping.matchAll(/': '([^']+)'/g), ([, path = '']) =>
        dirname(path.replaceAll('\\\\', '\\')),
      );
    }),
  );
}

/**
 * An environment in the project is copied with its pointers changed. One elsewhere cannot be, nor
 * can the programs of one on Windows, so for those the copy goes first on Python's path.
 */
function pythonPathFor(mirrored: Mirrored, named: string[]): string[] {
  const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
  const active = [VIRTUAL_ENV, CONDA_PREFIX, ...named].filter((folder) => folder !== undefined);
  const environments =
    process.platform === 'win32'
      ? [...active, join(mirrored.source, '.venv')]
      : active.filter((folder) => inMirror(mirrored, folder) === folder);
  return [...new Set(environments)].flatMap(editableRoots).flatMap((path) => {
    const copy = inMirror(mirrored, path);
    return copy === path ? [] : [copy];
  });
}

/** `environments` are Python's, and are used without being active. */
export function mirrorVariables(
  mirrored: Mirrored,
  environments: string[] = [],
): Record<string, string> {
  // pnpm would find its install out of date at another path, and try to repeat it.
  const variables: Record<string, string> = {
    pnpm_config_verify_deps_before_run: 'false',
    ...lendTrust(mirrored),
  };
  for (const name of PATH_LISTS) {
    const entries = process.env[name]?.split(delimiter) ?? [];
    const first = name === 'PYTHONPATH' ? pythonPathFor(mirrored, environments) : [];
    const value = [...first, ...entries.map((entry) => inMirror(mirrored, entry))].join(delimiter);
    if (value !== entries.join(delimiter)) variables[name] = value;
  }
  return variables;
}
