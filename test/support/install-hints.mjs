// Plain JavaScript, because the reporter loads it too.

/** How to get each program that a test may ask for with `needs`. The package names are Debian's and Ubuntu's. */
export const INSTALL_HINTS = {
  bwrap: 'apt install bubblewrap',
  cargo: 'apt install cargo',
  curl: 'apt install curl',
  go: 'apt install golang-go',
  make: 'apt install make',
  mvn: 'apt install maven',
  nsenter: 'apt install util-linux',
  pnpm: 'npm install --global pnpm',
  pwsh: 'install PowerShell 7',
  pytest: 'apt install python3-pytest',
  python3: 'apt install python3',
  script: 'apt install bsdutils',
  socat: 'apt install socat',
  tmux: 'apt install tmux',
  unshare: 'apt install util-linux',
  uv: 'pipx install uv',
};

const PREFIX = 'not installed: ';

export const skipReason = (programs) => PREFIX + programs.join(', ');

/** The inverse of `skipReason`. A test that was skipped for another reason lacks nothing. */
export function programsIn(reason) {
  if (typeof reason !== 'string' || !reason.startsWith(PREFIX)) return [];
  return reason.slice(PREFIX.length).split(', ');
}
