import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { REPO_ROOT } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import {
  assertDrawsCat,
  CAN_DRAW,
  CAT,
  fails,
  freshClone,
  npmRun,
  readJson,
  startAsDesktop,
  succeeds,
  userWorld,
} from './support.ts';

const MCPB = join(REPO_ROOT, 'test/node_modules/@anthropic-ai/mcpb/dist/cli/cli.js');

/** Packs on a fresh clone, and unpacks with the format's own tool. Answers how Desktop fills in the form. */
async function installBundle(w) {
  await succeeds(npmRun(w, freshClone(w), 'pack:desktop', '--out', '..'));
  const extensionPath = join(w.home, 'Claude Extensions');
  await succeeds(
    w.run(process.execPath, [
      MCPB,
      'unpack',
      w.path('../codex-capability-bridge.mcpb'),
      extensionPath,
    ]),
  );
  const manifest = join(extensionPath, 'manifest.json');
  const entryFor = (userConfig) =>
    getMcpConfigForManifest({
      manifest: readJson(manifest),
      extensionPath,
      userConfig,
      systemDirs: {},
      pathSeparator: '/',
    });
  return { manifest, entryFor };
}

test('the bundle is valid, draws the cat with only the folder given, and obeys the rest of its form', async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const { manifest, entryFor } = await installBundle(w);
  await succeeds(w.run(process.execPath, [MCPB, 'validate', manifest]));
  assert.equal(await entryFor({}), undefined);

  const plain = await entryFor({ project_dir: w.project });
  await assertDrawsCat(
    w,
    await startAsDesktop(w, { ...plain, env: { ...plain.env, PATH: w.env.PATH } }),
  );

  const audit = join(w.home, 'audit.jsonl');
  const form = {
    project_dir: w.project,
    read_only: true,
    audit_log: audit,
    codex_path: w.codexBinary,
  };
  const client = await startAsDesktop(w, await entryFor(form));
  assert.equal((await client.call('run_codex_capability', CAT)).failure.kind, 'policy_denied');
  assert.match(w.read(audit), /policy_denied/);
  const { plan } = await client.call('delegate_to_codex', { task: 'Look.', preview: true });
  assert.ok(JSON.stringify(plan).includes(JSON.stringify(w.codexBinary)), JSON.stringify(plan));
});

test("under Desktop's built-in Node, which cannot start workers, it works with or without another", {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const { entryFor } = await installBundle(w);
  const electron = w.write(
    join(w.tmp, 'electron.cjs'),
    `process.versions.electron = '1';
process.execPath = '/usr/bin/false';
delete process.env.NODE_OPTIONS;`,
  );
  const { args, env } = await entryFor({ project_dir: w.project, codex_path: w.codexBinary });
  for (const path of [{ PATH: w.env.PATH }, {}]) {
    w.codexModel.setScript(CAN_DRAW.codexScript);
    await assertDrawsCat(
      w,
      await startAsDesktop(w, {
        args,
        env: { ...env, ...path, NODE_OPTIONS: `--require=${electron}` },
      }),
    );
  }
});

test('a folder that does not exist is refused', async (t) => {
  const w = await userWorld(t, { git: false });
  await fails(
    npmRun(w, freshClone(w), 'pack:desktop', '--out', 'nowhere'),
    /nowhere is neither a folder nor/,
  );
});
