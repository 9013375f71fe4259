import assert from 'node:assert/strict';
import { test } from 'node:test';
import { asks } from '../agents/codex/helpers.ts';
import { SERVER } from '../support/binaries.ts';
import { addFilePatch } from '../support/codex-model.ts';
import { needsOnLinux } from '../support/needs.ts';
import { openTerminal } from '../support/tmux.ts';
import { createWorld } from '../support/world.ts';

const ESCAPE = '\x1b';
const DRIVING = 'Done \x1b[2J\x9b2J\x7f.';
const planOf = (first, second) => ({
  tool: 'update_plan',
  args: {
    plan: [
      { step: 'Read it', status: first },
      { step: 'Write it', status: second },
    ],
  },
});

/** After `steps`, the model idles until it is told `awaited`. */
function waitingFor(awaited, steps) {
  const left = [...steps];
  return ({ userTexts }) => {
    if (left.length > 0) return left.shift();
    if (userTexts.join().includes(awaited)) return { say: DRIVING };
    return { ...planOf('completed', 'in_progress'), delayMs: 200 };
  };
}

test('the commands, in a terminal of 80 columns', needsOnLinux('tmux'), async (t) => {
  const w = await createWorld(t, { files: { 'a.txt': 'a\n' } });
  const open = (args, env) => openTerminal(w, [process.execPath, SERVER, ...args], { env });
  const ended = async (terminal, code = 0) => {
    assert.equal(await terminal.exitCode(), code, terminal.screen());
    return terminal.screen();
  };
  const latest = async () => JSON.parse((await w.cli(['tasks', '--json'])).stdout).tasks[0];
  const assertFits = (screen) => assert.doesNotMatch(screen.replace(/ +$/gm, ''), /^.{81}/m);

  await t.test('with no command, a person gets the help', async () => {
    assert.match(await ended(open([])), /codex-bridge watch \[ID\] +Follow a task/);
    assert.match((await w.cli(['help', 'steer'])).stdout, /^Usage: codex-bridge steer /);
  });

  await t.test('run shows its plan, its work and a clock, and can be steered', async () => {
    w.codexModel.setScript(
      waitingFor('use tabs', [
        planOf('in_progress', 'pending'),
        { shell: `printf 'the \\033[2Jend\\n'; exit 3 # ${'long '.repeat(30)}` },
        { patch: addFilePatch('new.txt', 'one\ntwo') },
      ]),
    );
    const flags = ['--write', '.', '--isolate', '--check', 'test -f "new.txt"'];
    const run = open(['run', 'Go', ...flags, '--label', 'two lines', '--service-tier', 'fast']);
    const live = await run.shows(/\[x\] Read it\s+\[>\] Write it\s+0:\d\d {2}Codex is/);
    assert.match(live, /\$ .*printf.*…\s+the end\s+exit code 3\s+0:\d\d {2}Edited new\.txt/);
    const [, time] = /(0:\d\d) {2}Codex is/.exec(live);
    await run.shows(new RegExp(`(?!${time})0:\\d\\d {2}Codex is`));
    assert.match((await w.cli(['diff'])).stdout, /^\+one\n\+two\n/m);
    assert.match(await ended(open(['steer', 'use tabs'])), /^delivered: task \w{12}/);

    const screen = await ended(run);
    assert.match(
      screen,
      /Steer: use tabs.*Check passed: test -f new\.txt.*Done \ufffd\[2J\ufffd2J/s,
    );
    assert.match(screen, /completed: task .*, 1 file, \+2 -0\n.*\nLabel: two lines/);
    assert.equal(screen.match(/Write it/g).length, 1, screen);
    assert.doesNotMatch(screen, /Codex is/);
    // A command to paste is not wrapped.
    const resume = /^Resume: cd \S+ && codex resume .* on-request *\n/m;
    assert.match(screen, resume);
    assertFits(screen.replace(resume, ''));
    assert.equal(w.codexModel.requests.at(-1).body.service_tier, 'priority');
  });

  await t.test('a message that comes too late fails', async () => {
    const { code, stderr } = await w.cli(['steer', (await latest()).taskId, 'too', 'late']);
    assert.equal(code, 1);
    assert.match(stderr, /^not delivered: task \w{12}, completed\nNext: .*--thread/);
  });

  await t.test('JSON holds no control code, and loses none', async () => {
    const shown = await w.cli(['show', '--json']);
    const watched = await w.cli(['watch', '--json']);
    assert.doesNotMatch(shown.stdout + watched.stdout, /[^\P{Cc}\n]/u);
    assert.equal(JSON.parse(shown.stdout).answer, DRIVING);
    const lines = watched.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.equal(lines.at(-2).type, 'end');
    assert.equal(lines.at(-1).answer, DRIVING);
  });

  await t.test('a list has local times, and colour obeys NO_COLOR', async () => {
    const { taskId, createdAt } = await latest();
    const timeZone = 'Asia/Kolkata';
    const time = new Date(createdAt).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });
    const list = await ended(open(['tasks'], { TZ: timeZone }));
    const row = `^${taskId.slice(0, 6)} +to apply .*${time} +\\+2 -0 +passed +codex +two lines`;
    assert.match(list, new RegExp(row, 'm'));
    const coloured = open(['diff', taskId.slice(0, 3)]);
    const plain = open(['diff'], { NO_COLOR: '1' });
    await ended(coloured);
    assert.match(await ended(plain), /^\+one/m);
    assert.ok(coloured.screen({ colours: true }).includes(`${ESCAPE}[32m+one`));
    assert.ok(!plain.screen({ colours: true }).includes(ESCAPE));
  });

  await t.test('apply with no id names the task, and needs a yes', async () => {
    const reply = async (word, code) => {
      const apply = open(['apply']);
      await apply.shows(
        /two lines\s+started .*1 file, \+2 -0, checks passed\s+.*apply it\? \[y\/N\]/,
      );
      await apply.enter(word);
      await ended(apply, code);
      return w.exists('new.txt');
    };
    assert.equal(await reply('nope', 130), false);
    assert.equal(await reply('yes', 0), true);
  });

  await t.test('watch follows a background task, and Ctrl-C leaves it running', async () => {
    w.codexModel.setScript(waitingFor('go on', []));
    await w.cli(['run', 'Wait', '--background']);
    const left = open(['watch']);
    const stayed = open(['watch']);
    await left.shows(/\[>\] Write it\s+0:\d\d {2}Codex is/);
    left.press('C-c');
    assert.match(await ended(left, 130), /running: task.*"codex-bridge watch \w{12}"/s);
    const piped = w.cli(['watch']);
    await stayed.shows('Write it');
    await w.cli(['steer', '-'], { input: 'go on' });
    assert.match(await ended(stayed), /Steer: go on.*completed: task/s);
    const { stdout, stderr } = await piped;
    assert.equal(stdout, `${DRIVING}\n`);
    assert.match(stderr, /\[x\] Read it.*Steer: go on/s);
    assert.ok(!stderr.includes(ESCAPE));
  });
});

test("the agent's question reaches the person", needsOnLinux('tmux'), async (t) => {
  const w = await createWorld(t, { codexHome: { model: null } });
  const open = (...args) => openTerminal(w, [process.execPath, SERVER, ...args]);
  const asking = (answer) => {
    const steps = [asks('Which port?', ['80', '443'])];
    w.codexModel.setScript(({ userTexts }) => {
      const isAnswered = userTexts.join().includes(answer);
      return steps.shift() ?? (isAnswered ? { say: 'Set.' } : { shell: 'true', delayMs: 200 });
    });
  };

  await t.test('at a prompt of run', async () => {
    asking('"Which port?":\n443');
    const run = open('run', 'Go');
    await run.shows(/Codex asks: Which port\?\s+a\) 80\s+b\) 443\s+A letter/);
    run.press('b', 'Enter');
    assert.equal(await run.exitCode(), 0);
    assert.doesNotMatch(await run.shows('completed: task'), /Question:/);
  });

  await t.test('in watch, with the way to answer', async () => {
    asking('never');
    await w.cli(['run', 'Go', '--background']);
    const watch = open('watch');
    await watch.shows(
      /Question: Which port\? \(80 \/ 443\).*Answer with "codex-bridge steer \w{12}\s/s,
    );
    assert.equal((await w.cli(['cancel'])).code, 0);
    assert.equal(await watch.exitCode(), 130);
  });
});
