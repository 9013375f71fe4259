// An esbuild plugin for a quick start. An ES import of a Node module loads it at once, with all that its getters
// reach, which costs more than the rest of the server's start. Here each is required instead, most on first use.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
/** Node has loaded these already, and the source uses more of them than plain functions. */
const AT_HAND = ['node:fs', 'node:path', 'node:url', 'node:buffer'];

function facade(name) {
  const module = require(name);
  const exports = Object.keys(module)
    .filter((key) => /^[a-z]\w*$/i.test(key))
    .map((key) => {
      const isDeferred = !AT_HAND.includes(name) && /^[a-z]/.test(key) && typeof module[key] === 'function';
      const read = `builtin(${JSON.stringify(name)}).${key}`;
      return `export const ${key} = ${isDeferred ? `(...args) => ${read}(...args)` : `/* @__PURE__ */ member(${JSON.stringify(name)}, "${key}")`};`;
    });
  const header = 'import { member } from "lazy-builtins";';
  return [header, ...exports, `export default /* @__PURE__ */ builtin(${JSON.stringify(name)});`].join('\n');
}

/** `builtin` is Node's `require`, which bundle.mjs puts at the top of the file. */
const LOADER = 'export const member = (name, key) => builtin(name)[key];';

export const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^(node:|lazy-builtins$)/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: path === 'lazy-builtins' ? LOADER : facade(path),
    }));
  },
};
