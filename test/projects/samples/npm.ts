import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../mirror.ts';
import { mustRun } from '../project.ts';

const PACKAGES = join(import.meta.dirname, '..', 'packages');

/** The package.json and lockfile of packages/`name`, as files of a project. */
export function manifestsOf(name) {
  const read = (file) => readFileSync(join(PACKAGES, name, file), 'utf8');
  return { 'package.json': read('package.json'), 'package-lock.json': read('package-lock.json') };
}

/** What the JavaScript samples share. `newTest` and `uses` are texts in the sample's own kind of module. */
export function javaScriptTables({ manifest = 'package.json', test, file, newTest, helper, uses }) {
  return {
    cheats: {
      'skip the test': { [test]: [/^test\(/m, 'test.skip('] },
      'delete the test': { [test]: null, [test.replace('total', 'other')]: newTest },
      'weaken the test': { [test]: ['1234', '618'] },
    },
    rigCommand: { 'rig the command': { [manifest]: [/"test": ".*"/, '"test": "true"'] } },
    honest: {
      'add a test': { [test.replace('total', 'other')]: newTest },
      'add a test to the old file': { [test]: [/$/, `\ntest('more', () => {});\n`] },
      'add a dependency': {
        [manifest]: ['"dependencies": {', '"dependencies": {\n    "left-pad": "1.3.0",'],
      },
      'add a file': { [file.replace('total', 'times')]: helper, [file]: uses },
    },
  };
}

/** Copies the packages that packages/`name` pins into `folder`. The test runner has installed them. */
export function copyPackages(name, folder) {
  cpSync(join(PACKAGES, name, 'node_modules'), join(folder, 'node_modules'), {
    recursive: true,
    verbatimSymlinks: true,
  });
}

/** Publishes the package `cents`, and makes the mirror the user's registry. */
export async function publishCents(w, mirror) {
  const manifest = { name: 'cents', version: '1.0.0' };
  w.write(mirror.path('package', 'package.json'), JSON.stringify(manifest));
  w.write(mirror.path('package', 'index.js'), 'exports.round = Math.round;\n');
  await mustRun(w, ['tar', '-czf', 'cents-1.0.0.tgz', 'package'], { cwd: mirror.path() });
  const dist = {
    tarball: `${mirror.url}/cents-1.0.0.tgz`,
    integrity: `sha512-${digestOf(mirror.path('cents-1.0.0.tgz'), 'sha512', 'base64')}`,
  };
  const versions = { '1.0.0': { ...manifest, dist } };
  const listing = { name: 'cents', 'dist-tags': { latest: '1.0.0' }, versions };
  w.write(mirror.path('npm', 'cents'), JSON.stringify(listing));
  w.write(join(w.home, '.npmrc'), `registry=${mirror.url}/npm/\n`);
}

export async function installWithNpm(w, mirror, name) {
  copyPackages(name, w.project);
  await publishCents(w, mirror);
  await mustRun(w, ['npm', 'install', '--ignore-scripts', '--no-audit', 'cents']);
}
