// How Wine is started: in a folder of its own, with none of this machine's variables.
import { join } from 'node:path';

export const WINE = '/usr/lib/wine/wine64';
export const WINESERVER = '/usr/lib/wine/wineserver64';

export const prefixIn = (folder) => join(folder, 'prefix');
export const driveIn = (folder) => join(prefixIn(folder), 'drive_c');

export function wineEnv(folder) {
  return {
    PATH: '/usr/bin:/bin:/usr/sbin:/sbin',
    LANG: 'C.UTF-8',
    HOME: folder,
    TMPDIR: folder,
    WINEPREFIX: prefixIn(folder),
    WINEDEBUG: '-all',
    // No offer to download Mono or Gecko, no menu entries, and no debugger after a crash.
    WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d',
  };
}

/**
 * The arguments of `unshare` that run a command with loopback as its only network. Addresses are
 * not randomised, or now and then a heap lies where Wine must map, and a program fails to start.
 */
export function offline(...command) {
  const script = 'ip link set lo up && exec setarch --addr-no-randomize "$@"';
  return ['--map-root-user', '--net', 'sh', '-c', script, 'sh', ...command];
}
