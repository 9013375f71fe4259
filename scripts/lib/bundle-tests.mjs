// Joins each test file with the source that it imports. Loaded one by one, those modules cost a test file two seconds.
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from './packages.mjs';

const TESTS = join(root, 'test');

/** A module finds its fixtures from where its source is. */
const keepPlaces = {
  name: 'keep-places',
  setup({ onLoad }) {
    onLoad({ filter: /\.(ts|mjs)$/ }, ({ path }) => {
      const places = { dirname: dirname(path), url: pathToFileURL(path).href };
      const contents = readFileSync(path, 'utf8').replace(
        /\bimport\.meta\.(dirname|url)\b/g,
        (_, name) => JSON.stringify(places[name]),
      );
      return { contents, loader: 'default' };
    });
  },
};

/** Gives the bundles' paths. Packages stay out of them, so `folder` must lie inside test/. */
export async function bundleTests(files, folder) {
  await build({
    entryPoints: files,
    outbase: TESTS,
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    sourcemap: true,
    sourcesContent: false,
    plugins: [keepPlaces],
  });
  return files.map((file) => join(folder, relative(TESTS, file).replace(/\.ts$/, '.mjs')));
}
