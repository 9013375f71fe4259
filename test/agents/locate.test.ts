import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import {
  claudeVersion,
  locateClaude,
} from '../../plugins/codex-capability-bridge/src/agents/claude/locate.ts';
import {
  desktopCommands,
  preferNative,
} from '../../plugins/codex-capability-bridge/src/agents/codex/installs.ts';
import {
  hasMcpServer,
  locateCodex,
} from '../../plugins/codex-capability-bridge/src/agents/codex/locate.ts';
import { resolveSettings } from '../../plugins/codex-capability-bridge/src/base/config.ts';
import { modelVoice } from '../../plugins/codex-capability-bridge/src/tools/wording/worded.ts';
import { CLAUDE, CODEX, CODEX_VERSIONS } from '../support/binaries.ts';
import { fakeCodex } from '../support/fake-codex.ts';
import { fakeMachine } from '../support/fake-machine.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const settingsOf = (w, config) => resolveSettings(w.env, [{ disableNpx: true, ...config }]);
const locate = (w, config, signal) => locateCodex(settingsOf(w, config), w.env, signal);
const emptyWorld = (t) => createWorld(t, { codex: false, claude: false, git: false });
const unavailable =
  (message, next = /CODEX_CLI_PATH.*codex_bridge_doctor/) =>
  (error) => {
    assert.equal(error.kind, 'agent_unavailable');
    assert.match(error.message, message);
    assert.match(modelVoice(true)(error.next), next);
    return true;
  };

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
  return path;
}

/** Stands in for npx, which would download. It logs its runs, and otherwise does what `source` says. */
function fakeNpx(w, source) {
  const log = w.write('npx.log', '');
  const logRun = `require('fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify([process.cwd(), ...process.argv.slice(2)]) + '\\n');`;
  link(w.write('npx.cjs', logRun + source), join(w.bin, 'npx'));
  return () =>
    w
      .read(log)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}

describe('Codex', { skip: IS_WINDOWS }, () => {
  for (const codex of CODEX_VERSIONS) {
    test(`npm's launcher of the ${codex} version gives way to its native binary`, async (t) => {
      const w = await emptyWorld(t);
      link(CODEX[codex].launcher, join(w.bin, 'codex'));
      assert.deepEqual(await locate(w, { codexArgs: ['-c', 'model="x"'] }), {
        command: { file: CODEX[codex].binary, args: ['-c', 'model="x"'] },
        version: CODEX[codex].version,
        hasMcpServer: codex === 'old',
        foundBy: 'PATH',
      });
    });
  }

  test('the setting wins over PATH, as a path, a quoted path, a name, or node with a script', async (t) => {
    const w = await createWorld(t, { git: false });
    link(CODEX.old.binary, join(w.bin, 'older'));
    for (const config of [
      { codexCommand: CODEX.old.binary },
      { codexCommand: `"${CODEX.old.binary}"` },
      { codexCommand: 'older' },
      { codexCommand: 'node', codexArgs: [CODEX.old.launcher] },
    ]) {
      const { version, foundBy } = await locate(w, config);
      assert.deepEqual([version, foundBy], [CODEX.old.version, 'setting']);
    }
  });

  test('a wrong setting is an error although PATH has a Codex', async (t) => {
    const w = await createWorld(t, { git: false });
    for (const codexCommand of [
      w.path('missing'),
      w.project,
      w.write('plain', ''),
      'missing',
      './codex',
    ]) {
      await assert.rejects(locate(w, { codexCommand }), unavailable(/is set to/));
    }
    await assert.rejects(
      locate(w, { codexCommand: 'git' }),
      unavailable(/gave no Codex version.*git version/),
    );
  });

  test('a broken Codex on PATH is passed over, and named when there is no other', async (t) => {
    const w = await emptyWorld(t);
    const broken = fakeCodex(w, {
      on: { '--version': [{ stderr: 'Missing optional dependency' }, { exit: 1 }] },
    });
    w.env.PATH = [dirname(link(broken.path, w.path('first/codex'))), w.env.PATH].join(delimiter);
    await assert.rejects(
      locate(w),
      unavailable(/No working Codex.*code 1: Missing optional dependency/s),
    );
    link(CODEX.new.binary, join(w.bin, 'codex'));
    assert.equal((await locate(w)).version, CODEX.new.version);
  });

  test('the probe runs once, with the given environment; an update and a removal are noticed', async (t) => {
    const w = await emptyWorld(t);
    const [before, after] = ['0.150.0', '0.160.0'].map((version) => fakeCodex(w, { version }));
    link(before.path, join(w.bin, 'codex'));
    await locate(w);
    assert.equal((await locate(w)).version, '0.150.0');
    assert.deepEqual(
      before.starts().map(({ env }) => env.HOME),
      [w.home],
    );
    w.write(before.path, w.read(after.path));
    assert.equal((await locate(w)).version, '0.160.0');
    rmSync(before.path);
    await assert.rejects(locate(w), unavailable(/No working Codex/));
  });

  test('an abort ends a probe that hangs', async (t) => {
    const w = await emptyWorld(t);
    const fake = fakeCodex(w, { on: { '--version': 'silence' } });
    const stop = new AbortController();
    const locating = locate(w, { codexCommand: fake.path }, stop.signal);
    await until(() => fake.starts().length);
    stop.abort(new Error('stopped'));
    await assert.rejects(locating, /stopped/);
    assert.deepEqual(w.processes(), []);
  });

  test("npx comes last, runs once and from the bridge's home, and gives the native binary", async (t) => {
    const w = await emptyWorld(t);
    const launcher = link(CODEX.new.launcher, join(w.home, '_npx/node_modules/.bin/codex'));
    const runs = fakeNpx(
      w,
      `console.log(${JSON.stringify(dirname(launcher) + delimiter)} + process.env.PATH);`,
    );
    await assert.rejects(locate(w), unavailable(/No working Codex/));
    assert.deepEqual(runs(), []);

    for (const { command, foundBy } of await Promise.all(
      [1, 2, 3].map(() => locate(w, { disableNpx: false })),
    )) {
      assert.deepEqual([command, foundBy], [{ file: CODEX.new.binary, args: [] }, 'npx']);
    }
    assert.deepEqual(
      runs().map((run) => run.slice(0, 4)),
      [[w.bridgeHome, '--yes', '--package', '@openai/codex']],
    );

    link(CODEX.old.binary, join(w.bin, 'codex'));
    assert.equal((await locate(w, { disableNpx: false })).foundBy, 'PATH');
  });

  test("npm does not take a project above the bridge's home for its own", async (t) => {
    const w = await emptyWorld(t);
    w.write(join(w.home, 'package.json'), '{}');
    fakeNpx(w, 'process.exit(1);');
    await assert.rejects(locate(w, { disableNpx: false }));
    const env = { npm_config_update_notifier: 'false' };
    assert.equal(
      (await w.run('npm', ['prefix'], { cwd: w.bridgeHome, env })).stdout.trim(),
      w.bridgeHome,
    );
  });

  test('a failure of npx is reported and not remembered', async (t) => {
    const w = await emptyWorld(t);
    const runs = fakeNpx(w, "console.error('npm error ENOTFOUND'); process.exit(1);");
    for (const count of [1, 2]) {
      await assert.rejects(locate(w, { disableNpx: false }), unavailable(/npx did not.*ENOTFOUND/));
      assert.equal(runs().length, count);
    }
  });
});

test('mcp-server exists below 0.154.0', () => {
  const versions = ['0.99.0', '0.153.4', '0.154.0-alpha.1', '0.154.0', '1.2.0', '0.0.0'];
  assert.deepEqual(versions.filter(hasMcpServer), ['0.99.0', '0.153.4']);
});

describe('other platforms', () => {
  const filesOf = (commands) => commands.map(({ file }) => file);

  test("Windows: the binary behind npm's launcher, or else the launcher", () => {
    const folder = 'C:\\Users\\小 明\\npm\\node_modules\\@openai\\codex';
    const binary = `${folder}\\node_modules\\@openai\\codex-win32-x64\\vendor\\x86_64-pc-windows-msvc\\bin\\codex.exe`;
    const launcher = { file: 'node.exe', args: [`${folder}\\bin\\codex.js`] };
    assert.deepEqual(preferNative(launcher, fakeMachine('win32', { [binary]: '' })), {
      file: binary,
      args: [],
    });
    assert.deepEqual(preferNative(launcher, fakeMachine('win32', {})), launcher);
  });

  test("Windows: Codex Desktop's CLIs, newest first, whatever their folders are called", () => {
    const oldestFirst = [
      'C:\\Local\\OpenAI\\Codex\\bin\\codex.exe',
      'C:\\Local\\OpenAI\\Codex\\bin\\ff01\\codex.exe',
      'C:\\Local\\Packages\\OpenAI.Codex_abc\\LocalCache\\Local\\OpenAI\\Codex\\bin\\codex.exe',
      'C:\\Local\\OpenAI\\Codex\\bin\\0a2b\\codex.exe',
    ];
    const files = [...oldestFirst, 'C:\\Local\\OpenAI\\Codex\\bin\\77\\rg.exe'].map((path) => [
      path,
      '',
    ]);
    const machine = fakeMachine('win32', Object.fromEntries(files));
    assert.deepEqual(
      filesOf(desktopCommands({ LocalAppData: 'C:\\Local' }, machine)),
      oldestFirst.toReversed(),
    );
    assert.deepEqual(desktopCommands({}, machine), []);
  });

  test("macOS: Codex Desktop's CLI in either Applications folder", () => {
    const files = {
      '/Users/a/Applications/ChatGPT.app/Contents/Resources/codex-cli/bin/codex': '',
      '/Applications/Codex.app/Contents/Resources/codex': '',
    };
    assert.deepEqual(
      filesOf(desktopCommands({ HOME: '/Users/a' }, fakeMachine('darwin', files))),
      Object.keys(files),
    );
    assert.deepEqual(desktopCommands({ HOME: '/Users/a' }, fakeMachine('linux', files)), []);
  });
});

describe('Claude Code', { skip: IS_WINDOWS }, () => {
  test("the setting wins over PATH, and PATH over the installer's folder", async (t) => {
    const w = await emptyWorld(t);
    const found = (config) => locateClaude(settingsOf(w, config), w.env);
    assert.throws(
      found,
      unavailable(/not found/, /CODEX_BRIDGE_CLAUDE_COMMAND.*codex_bridge_doctor/),
    );
    const installed = link(CLAUDE.binary, join(w.home, '.local/bin/claude'));
    assert.deepEqual(found(), {
      command: { file: installed, args: [] },
      foundBy: 'native installer',
    });
    const onPath = link(CLAUDE.binary, join(w.bin, 'claude'));
    assert.deepEqual(found(), { command: { file: onPath, args: [] }, foundBy: 'PATH' });
    assert.equal(found({ claudeCommand: CLAUDE.binary }).command.file, CLAUDE.binary);
    assert.throws(() => found({ claudeCommand: w.path('missing') }), /is set to/);
  });

  test('its version comes from the binary or the launcher, and from no other program', async (t) => {
    const w = await emptyWorld(t);
    const versionAt = (claudeCommand) =>
      claudeVersion(locateClaude(settingsOf(w, { claudeCommand }), w.env).command, w.env);
    for (const path of [CLAUDE.binary, CLAUDE.launcher])
      assert.equal(await versionAt(path), CLAUDE.version);
    await assert.rejects(versionAt('git'), { kind: 'agent_unavailable' });
  });
});
