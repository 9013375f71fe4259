// Plain JavaScript, because the reporter loads it too.

const TOOLCHAINS =
  'cargo cc cmake direnv git-lfs go gradle java jj javac make mise mvn node24 npm python3 rustc rustdoc tar uv zip'.split(
    ' ',
  );

/** How to get each program that a test may ask for with `needs`. The package names are Debian's and Ubuntu's. */
export const INSTALL_HINTS = {
  ...Object.fromEntries(TOOLCHAINS.map((name) => [name, 'bash scripts/install-toolchains.sh'])),
  '/dev/fuse': 'modprobe fuse',
  bwrap: 'apt install bubblewrap',
  chromium: 'apt install chromium',
  curl: 'apt install curl',
  mount: 'apt install mount',
  fusepy: 'apt install python3-fusepy',
  fusermount: 'apt install fuse3',
  nsenter: 'apt install util-linux',
  pwsh: 'install PowerShell 7',
  script: 'apt install bsdutils',
  socat: 'apt install socat',
  tmux: 'apt install tmux',
  unshare: 'apt install util-linux',
};

const PREFIX = 'not installed: ';

export const skipReason = (programs) => PREFIX + programs.join(', ');

/** The inverse of `skipReason`. A test that was skipped for another reason lacks nothing. */
export function programsIn(reason) {
  if (typeof reason !== 'string' || !reason.startsWith(PREFIX)) return [];
  return reason.slice(PREFIX.length).split(', ');
}
