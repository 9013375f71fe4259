// Runs the commands of docs/AI_INSTALL_PROMPT.md as they are written there.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PLUGIN_DIR, REPO_ROOT } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import {
  addDesktop,
  CAN_DRAW,
  fails,
  filesIn,
  freshClone,
  succeeds,
  userWorld,
} from './support.ts';

const page = readFileSync(join(REPO_ROOT, 'docs/AI_INSTALL_PROMPT.md'), 'utf8');
const section = (heading) => page.split(/^## /m).find((part) => part.startsWith(heading));
const commandsOf = (step) =>
  [...section(`${step}.`).matchAll(/```sh\n(.*)\n```/g)].map(([, command]) => command);

function shell(w, clone, env) {
  const options = { cwd: clone, env: { ...env, FOLDER: w.project } };
  return (command) => w.run('sh', ['-c', command.replace(/PROJECT|CONNECTED/, '$FOLDER')], options);
}

test("on the user's computer the commands set up each host, and spend no usage", {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  addDesktop(w);
  const run = shell(w, freshClone(w));
  const outputs = [];
  for (const command of [...commandsOf(1), ...commandsOf(2)])
    outputs.push(await succeeds(run(command)));
  assert.ok(outputs[0].includes(w.home));
  assert.equal(outputs.filter((output) => output.includes('Handshake: version')).length, 3);
  for (const host of ['Claude Code', 'Codex', 'Claude Desktop'])
    assert.ok(outputs.at(-1).includes(`Setup in ${host}`));
  assert.deepEqual(
    [w.codexModel.requests, w.codexModel.imageRequests, w.claudeModel.requests],
    [[], [], []],
  );
});

test('in a VM setup claims nothing, and the commands leave the installer in the connected folder', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await userWorld(t, { codex: false, git: false });
  const clone = freshClone(w);
  const settings = () => Object.keys(filesIn(w.home)).filter((path) => !path.startsWith('.npm'));
  const before = settings();
  const setups = commandsOf(2).filter((command) => command.includes('setup'));
  const inCowork = shell(w, clone, { CLAUDE_CODE_IS_COWORK: '1' });
  for (const command of setups) await fails(inCowork(command), /Cowork's VM.*pack:desktop/s);
  await fails(shell(w, clone)(setups[1]), /not found on this machine.*pack:desktop/s);

  const outputs = [];
  for (const command of [...commandsOf(1), ...commandsOf(3)])
    outputs.push(await succeeds(inCowork(command)));
  assert.match(outputs[1], /Nothing is installed yet/);
  assert.deepEqual(Object.keys(filesIn(w.project)), ['codex-capability-bridge.mcpb']);
  assert.deepEqual(settings(), before);
});

test('the fault table quotes messages that the bridge has', () => {
  const folder = join(PLUGIN_DIR, 'src');
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const source = names.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
  const quoted = [...section('Faults').matchAll(/^\| `([^`]+)`/gm)].map(([, message]) => message);
  assert.ok(quoted.length > 5);
  assert.deepEqual(
    quoted.filter((message) => !source.includes(message)),
    [],
  );
});
