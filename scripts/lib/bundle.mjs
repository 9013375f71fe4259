// Bundles the source so that a server answers `tools/list` before Node has compiled the rest of it.
// The source means the same without these steps; they only shorten the start, by about a fifth.
import { join } from 'node:path';
import { build } from 'esbuild';
import { lazyBuiltins } from './lazy-builtins.mjs';

async function compile(entry, options) {
  const common = { bundle: true, platform: 'node', target: 'node20', format: 'esm', minify: true, write: false };
  return (await build({ ...common, entryPoints: [entry], ...options })).outputFiles[0].text;
}

/** The value of tools/listing.ts, as a module that imports nothing. */
async function listingModule(file) {
  const code = await compile(file, { define: { 'import.meta.url': JSON.stringify(import.meta.url) } });
  const { LISTING } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return `export const LISTING = JSON.parse(${JSON.stringify(JSON.stringify(LISTING))});`;
}

/** cli/deferred.ts with all below it, as a module that holds it in a string. Node would skim even an uncalled function. */
async function deferredModule(file) {
  const define = { 'import.meta.url': 'serverUrl' };
  const code = await compile(file, { format: 'iife', globalName: 'api', define, plugins: [lazyBuiltins] });
  const { metafile } = await build({ entryPoints: [file], format: 'esm', metafile: true, write: false });
  const names = Object.values(metafile.outputs)[0].exports;
  const body = JSON.stringify(`"use strict";${code}return api;`);
  return `export const { ${names} } = new Function("builtin", "serverUrl", ${body})(builtin, import.meta.url);`;
}

export async function bundle(source) {
  const split = {
    name: 'split',
    setup({ onLoad }) {
      onLoad({ filter: /[\\/]cli[\\/]deferred\.ts$/ }, async ({ path }) => ({ contents: await deferredModule(path) }));
      onLoad({ filter: /[\\/]tools[\\/]listing\.ts$/ }, async ({ path }) => ({ contents: await listingModule(path) }));
    },
  };
  const code = await compile(join(source, 'main.ts'), { lineLimit: 200, plugins: [split, lazyBuiltins] });
  return `import { createRequire } from "node:module";\nconst builtin = createRequire(import.meta.url);\n${code}`;
}
