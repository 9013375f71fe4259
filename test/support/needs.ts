import { INSTALL_HINTS, skipReason } from './install-hints.mjs';
import { machineProgram } from './machine.ts';

/**
 * Options for a test that runs programs other than Node and git: `test(name, needs('make'), fn)`.
 * Where one is not on PATH the test is skipped, or fails under CI=true.
 * To have them on a world's PATH as well, pass the same names to createWorld as `programs`.
 */
export function needs(...programs) {
  return needsFoundBy(machineProgram, programs);
}

/** As `needs`, for programs that `find` looks for elsewhere than on PATH. */
export function needsFoundBy(find, programs) {
  const unknown = programs.find((name) => !Object.hasOwn(INSTALL_HINTS, name));
  if (unknown) throw new Error(`Add "${unknown}" to test/support/install-hints.mjs.`);

  const missing = programs.filter((name) => !find(name));
  if (missing.length === 0) return {};
  if (process.env.CI !== 'true') return { skip: skipReason(missing) };

  const hints = missing.map((name) => `${name} (${INSTALL_HINTS[name]})`).join(', ');
  // A test whose signal has aborted fails with the reason, and its body never runs.
  return { signal: AbortSignal.abort(new Error(`With CI=true, this test must have ${hints}.`)) };
}

/** As `needs`, for a test that only Linux can run. Elsewhere there is nothing to install. */
export function needsOnLinux(...programs) {
  return process.platform === 'linux' ? needs(...programs) : { skip: 'only on Linux' };
}
