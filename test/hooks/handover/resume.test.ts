// `resume` is pasted into a real terminal.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeBridge, write } from '../../agents/claude/helpers.ts';
import { CODEX_VERSIONS } from '../../support/binaries.ts';
import { writeCodexHome } from '../../support/codex-model.ts';
import { needs } from '../../support/needs.ts';
import { unpackReleasedServer } from '../../support/released.ts';
import { skipOnboarding } from '../../support/tmux.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { askCodex, DEFAULT_MODEL, paste, quit, trustInCodex } from './terminal.ts';

const name = "Ann's $project (2)";
const files = { 'src/a.txt': '', 'docs/a.txt': '' };
const WRITE = { task: 'Work.', writablePaths: ['src'] };

for (const codex of CODEX_VERSIONS) {
  test(`the user takes over in the ${codex} Codex, and hands back`, needs('tmux'), async (t) => {
    const w = await createWorld(t, { codex, name, files, codexHome: false });
    const home = writeCodexHome(join(w.root, 'other home'), { url: w.codexModel.url, model: null });
    trustInCodex(w, home);
    const bridge = await w.bridge({ env: { CODEX_HOME: home } });
    w.codexModel.setScript([{ say: 'The first answer.' }]);
    const first = await bridge.call('delegate_to_codex', { ...WRITE, isolate: true });
    const { threadId, taskId } = first;
    const followUp = () => bridge.call('continue_codex_task', { threadId, task: 'Go on.' });
    assert.ok(first.resume.startsWith(`cd '${w.bridgeHome}/worktrees/`), first.resume);
    await bridge.call('settle_bridge_task', { taskId, action: 'discard' });

    const shown = await w.cli(['show', taskId, '--json']);
    const terminal = paste(w, JSON.parse(shown.stdout).resume);
    await terminal.shows('The first answer.');
    const { userTexts } = await askCodex(w, terminal, 'my own words');
    const folder = userTexts.findLast((text) => text.includes('<cwd>'));
    assert.match(folder, /<cwd>[^<]*\$project \(2\)<\/cwd>/);
    const busy = await followUp();
    assert.equal(busy.failure.kind, 'project_busy');
    assert.match(busy.next, /Close the thread there/);
    assert.equal(await quit(terminal), 0);

    w.codexModel.setScript([{ shell: 'echo > src/b.txt; echo > docs/b.txt' }, { say: 'Done.' }]);
    const { changedFiles, failure } = await followUp();
    assert.deepEqual(changedFiles, [{ path: 'src/b.txt', change: 'added' }], failure?.message);
    assert.equal(w.exists('docs/b.txt'), false);
    assert.ok(w.codexModel.requests.at(-1).userTexts.includes('my own words'));
  });
}

test('a thread opens however its turn ended', needs('tmux'), async (t) => {
  const w = await createWorld(t, { files, ...DEFAULT_MODEL });
  trustInCodex(w);
  const bridge = await w.bridge();
  const plainly = ({ threadId }) => `cd ${w.project} && codex resume ${threadId} -C . --no-daemon`;
  async function opens(line, task) {
    const terminal = paste(w, line);
    await terminal.shows(task);
    const { userTexts } = await askCodex(w, terminal, 'still there');
    terminal.tmux('kill-server');
    return userTexts.findLast((text) => text.includes('<cwd>'));
  }
  async function cutShort(task, stop) {
    const requests = w.codexModel.requests.length;
    w.codexModel.setScript(() => ({ hang: true }));
    const running = await bridge.call('delegate_to_codex', {
      ...WRITE,
      task,
      isolate: true,
      background: true,
    });
    assert.equal(running.resume, undefined);
    const isAsked = ({ userTexts }) => userTexts.at(-1).endsWith(task);
    await until(() => w.codexModel.requests.slice(requests).some(isAsked), 'the turn');
    await stop(running.taskId);
    return bridge.call('get_bridge_task', { taskId: running.taskId, waitSeconds: 60 });
  }

  const cancel = (taskId) => bridge.call('cancel_bridge_task', { taskId });
  await opens(plainly(await cutShort('Be-cancelled', cancel)), 'Be-cancelled');

  const crashed = await cutShort('Be-killed', () => {
    for (const { pid, command } of w.processes())
      if (command.includes('permissions.codex-bridge-')) process.kill(pid, 'SIGKILL');
  });
  assert.equal(crashed.failure.kind, 'crashed');
  const folder = await opens(crashed.resume, 'Be-killed');
  // It had changed nothing, so its worktree is gone.
  assert.ok(folder.includes(`<cwd>${w.project}<`), folder);

  w.codexModel.setScript(() => ({ say: 'An old answer.' }));
  const released = await w.bridge({ server: unpackReleasedServer(w) });
  const { taskId } = await released.call('delegate_to_codex', WRITE);
  await opens((await bridge.call('get_bridge_task', { taskId })).resume, 'An old answer.');
});

test('the user takes over in Claude Code, and hands back', needs('tmux'), async (t) => {
  const w = await createWorld(t, { name, files });
  const home = join(w.root, 'other config');
  const { bridge, ask } = await claudeBridge(w, { env: { CLAUDE_CONFIG_DIR: home } });
  skipOnboarding(w, home);
  w.env.CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL = '1';
  const { threadId, taskId } = await ask(['The first answer.'], { ...WRITE, isolate: true });
  await bridge.call('settle_bridge_task', { taskId, action: 'discard' });
  const { resume } = await bridge.call('get_bridge_task', { taskId });
  const followUp = (steps) => ask(steps, { threadId }, 'continue_claude_task');

  const terminal = paste(w, `${resume} --permission-mode manual`);
  await terminal.shows('The first answer.');
  w.claudeModel.setScript(['Heard you.']);
  await terminal.enter('my own words');
  await terminal.shows('Heard you.');
  const busy = await followUp([]);
  assert.deepEqual([busy.failure?.kind, busy.requests], ['project_busy', []]);
  assert.equal(await quit(terminal), 0);

  const done = await followUp([
    { calls: [write(w.path('src/b.txt')), write(w.path('docs/b.txt'))] },
  ]);
  assert.deepEqual(done.changedFiles, [{ path: 'src/b.txt', change: 'added' }]);
  assert.equal(w.exists('docs/b.txt'), false);
  assert.match(done.requests[0].text, /my own words/);
});
