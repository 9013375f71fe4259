// The ways in which git itself stands in the way, each under its own name.

import { type BridgeError, invalid } from '../base/errors.ts';

export const OLDEST_GIT = '2.31';
export const INSTALL_GIT = `Install git ${OLDEST_GIT} or later.`;

/** `banner` is what "git --version" prints. */
export function tooOld(banner: string): BridgeError | undefined {
  const version = /\d+\.\d+(?:\.\d+)?/.exec(banner)?.[0];
  if (!version || version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0) return undefined;
  return invalid(
    `git ${version} is too old: the bridge needs ${OLDEST_GIT} or later.`,
    INSTALL_GIT,
  );
}

/** Git's own advice has the path in the form, and with the quotes, that this machine needs. */
export function distrustIn(stderr: string): BridgeError | undefined {
  const advice = /git config --global --add safe\.directory (.+)/.exec(stderr);
  if (!advice) return undefined;
  return invalid(
    `git distrusts the repository ${advice[1]}, as another user owns it ("safe.directory").`,
    `If the user trusts that owner, they can run: ${advice[0]}`,
  );
}
