// The deny rules of a careful user, as lists of them go round.
import { join } from 'node:path';

const reading = (text) =>
  text
    .trim()
    .split(/\s+/)
    .map((glob) => `Read(${glob})`);

export const SIXTY_RULES = [
  ...reading(`
    ./.env ./.env.* **/.env **/*.pem **/*.key **/*.p12 **/*secret* **/*credential* **/*token* **/*.sqlite
    ./secrets/** ./config/master.key **/*.tfstate **/*.log ./node_modules/** ./.venv/** ./vendor/**
    ./dist/** ./build/** ./target/** ./coverage/** ./.next/** **/__pycache__/** ./.git/** ./package-lock.json
    ~/.ssh/** ~/.aws/** ~/.gnupg/** ~/.kube/** ~/.config/gh/** ~/.docker/config.json ~/.netrc ~/.npmrc
    ~/.git-credentials ~/.codex/** ~/.claude.json ~/**/*.pem ~/Library/Keychains/** //etc/shadow`),
  ...[
    '.env',
    '.git/**',
    '/migrations/**',
    '~/.bashrc',
    '~/.zshrc',
    '~/.ssh/**',
    '.github/workflows/**',
  ].map((glob) => `Edit(${glob})`),
  ...[
    'sudo:*',
    'rm -rf /*',
    'curl:*',
    'wget:*',
    'ssh:*',
    'git push --force:*',
    'git reset --hard:*',
  ].map((command) => `Bash(${command})`),
  ...['npm publish:*', 'chmod 777 *', 'dd:*', 'mkfs:*'].map((command) => `Bash(${command})`),
  ...['WebFetch(domain:pastebin.example)', 'Write(.env)', 'mcp__database__drop_table'],
];

/** Puts the rules into the world's home, with files there for them to match. */
export function addCarefulUser(w) {
  const settings = { permissions: { deny: SIXTY_RULES } };
  w.write(join(w.home, '.claude', 'settings.json'), JSON.stringify(settings, null, 2));
  const files = [
    '.ssh/id_ed25519',
    '.aws/credentials',
    '.netrc',
    '.docker/config.json',
    'certs/a.pem',
  ];
  for (const name of files) w.write(join(w.home, name), '# made up\n');
}
