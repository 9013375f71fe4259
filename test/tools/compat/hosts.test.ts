// The example configs, and the commands of their README through the real mcporter.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { REPO_ROOT } from '../../support/binaries.ts';
import { IS_WINDOWS } from '../../support/machine.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { script } from './support.ts';

const EXAMPLES = join(REPO_ROOT, 'docs', 'examples', 'hosts');

/** Copies the examples into the world with their paths filled in, and gives a reader of the copies. */
function fillIn(w) {
  const places = { 'codex-capability-bridge/': `${REPO_ROOT}/`, '': `${w.root}/` };
  for (const name of readdirSync(EXAMPLES)) {
    const filled = readFileSync(join(EXAMPLES, name), 'utf8').replace(
      /\/path\/to\/(codex-capability-bridge\/|)/g,
      (_, place) => places[place].replaceAll('\\', '/'),
    );
    w.write(join(w.root, name), filled);
  }
  return (name) => w.read(join(w.root, name));
}

test('the configs for a plain client and for OpenClaw start a bridge in the project', async (t) => {
  const w = await createWorld(t);
  const read = fillIn(w);
  const servers = [
    JSON.parse(read('mcp-client.json')).mcpServers,
    JSON.parse(read('openclaw.json')).mcp.servers,
  ];
  for (const { bridge } of servers) {
    const [server, ...args] = bridge.args;
    const client = await w.bridge({ server, args, cwd: w.home });
    const { status, cwd } = await client.call('delegate_to_claude', { task: 'go', preview: true });
    assert.deepEqual([bridge.command, status, cwd], ['node', 'preview', w.project]);
  }
});

test('mcporter makes each documented call', { skip: IS_WINDOWS }, async (t) => {
  const w = await createWorld(t);
  const read = fillIn(w);
  w.write('config/mcporter.json', read('mcporter.json'));
  symlinkSync(
    join(REPO_ROOT, 'test', 'node_modules', 'mcporter', 'dist', 'cli.js'),
    join(w.bin, 'mcporter'),
  );
  const commands = read('README.md').match(/^mcporter (list|call) .*$/gm);
  const output = async (command) => {
    const { code, stdout, stderr } = await w.run('sh', ['-c', command]);
    assert.equal(code, 0, `${command}\n${stdout}\n${stderr}`);
    return stdout;
  };
  const nextText = () => output(commands.shift());
  const next = async () => JSON.parse(await nextText());

  assert.match(await nextText(), /delegate_to_claude.*codex_handoff_async/s);
  assert.match(await nextText(), /Login: ready/);
  script(w, 'codex', {}, 'It is esbuild.');
  assert.equal((await next()).answer, 'It is esbuild.');
  assert.equal((await next()).valid, true);
  script(w, 'claude', {}, 'No findings.');
  assert.equal((await next()).result.stdout, 'No findings.');
  script(w, 'codex', { 'notes.md': 'Notes\n' });
  assert.deepEqual([(await next()).result.exitCode, w.read('notes.md')], [0, 'Notes\n']);

  script(w, 'codex', {}, 'They are many.');
  const { handoff_id } = await next();
  const fetching = commands.shift().replace('HANDOFF_ID', handoff_id);
  const summary = await until(
    async () => JSON.parse(await output(fetching)).summary,
    'the handoff to end',
  );
  assert.match(summary, /They are many\.$/);
  assert.equal((await next()).tasks[0].taskId, handoff_id);
  assert.deepEqual(commands, []);
});
