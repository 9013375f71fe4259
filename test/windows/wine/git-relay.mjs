// Serves git.c with Linux's git, as neither Debian nor the test packages have Git for Windows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** Each run has a network of its own, so the port is free and nobody else can reach it. */
export const RELAY_PORT = 4700;

const PASSED_ON = /^(GIT_\w+|CODEX_BRIDGE_EMPTY|HOME|LC_ALL)$/;
const PRINTS_PATHS = ['rev-parse', 'worktree'];

async function readBytes(socket, size) {
  while (size > 0) {
    const bytes = socket.read(size);
    if (bytes) return bytes;
    await once(socket, 'readable');
  }
  return Buffer.alloc(0);
}

async function readList(socket) {
  const readNumber = async () => (await readBytes(socket, 4)).readUInt32LE();
  const texts = [];
  for (let left = await readNumber(); left > 0; left--)
    texts.push((await readBytes(socket, await readNumber())).toString('utf16le'));
  return texts;
}

function asNumber(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(number);
  return bytes;
}

async function serve(socket, driveC) {
  const onLinux = (text) =>
    text
      .replace(/(^|=)\\\\\.\\nul$/, '$1/dev/null')
      .replace(/(^|=)c:([\\/].*)/i, (_, lead, path) => lead + driveC + path.replaceAll('\\', '/'));
  const [cwd] = (await readList(socket)).map(onLinux);
  const args = (await readList(socket)).map(onLinux);
  const variables = (await readList(socket)).map((each) => onLinux(each).split(/=(.*)/s, 2));
  const env = Object.fromEntries(variables.filter(([name]) => PASSED_ON.test(name)));

  const git = spawn('git', args, { cwd, env: { ...env, PATH: process.env.PATH } });
  socket.pipe(git.stdin.on('error', () => {}));
  const [printed, stderr, [code]] = await Promise.all([
    buffer(git.stdout),
    buffer(git.stderr),
    once(git, 'close'),
  ]);
  const hasPaths = args.some((word) => PRINTS_PATHS.includes(word));
  const stdout = hasPaths ? Buffer.from(printed.toString().replaceAll(driveC, 'C:')) : printed;
  const fields = [stdout, stderr].flatMap((bytes) => [asNumber(bytes.length), bytes]);
  socket.end(Buffer.concat([asNumber(code ?? 128), ...fields]));
}

export async function startGitRelay(driveC) {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on('error', () => {});
    serve(socket, driveC).catch(() => socket.destroy());
  });
  await once(server.listen(RELAY_PORT, '127.0.0.1'), 'listening');
}
