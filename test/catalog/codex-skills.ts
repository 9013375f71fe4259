import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** What the world's real Codex answers to skills/list: { skills, errors }. Codex has ended when it resolves. */
export async function codexSkills(w, cwd = w.project) {
  const child = spawn(w.codexBinary, ['app-server'], {
    cwd,
    env: w.env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, result, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      if (id === 2) return result.data[0];
      if (id !== 1) continue;
      send({ method: 'initialized' });
      send({ id: 2, method: 'skills/list', params: { cwds: [cwd], forceReload: true } });
    }
    throw new Error('Codex ended before it listed its skills.');
  } finally {
    child.kill();
    await exited;
  }
}
