import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { addHooks } from '../../test/agents/codex/helpers.ts';
import { addStudio, addToml } from '../../test/kinds/support.ts';
import { withWorld } from '../../test/support/world.ts';
import { expectCompleted, interleave, row, timed } from './measure.ts';
import { codexScript, commitFiles, delegate, exec, expectDone } from './project.ts';

const ROUNDS = 20;
const MIB = 2 ** 20;

function inProject(use) {
  return withWorld({ codexScript, claudeScript: () => 'done' }, async (w) => {
    await commitFiles(w, 200);
    return use(w, await w.bridge({ args: ['--agents', 'codex,claude'] }));
  });
}

async function firstTask(w, task) {
  const fresh = await w.bridge();
  const ms = await timed(() => delegate(fresh, task));
  await fresh.close();
  return ms;
}

async function againstExec(w, bridge, config, rounds) {
  const rows = [];
  for (const [kind, task, limit] of [
    ['read-only', 'answer', 1.2],
    ['write', 'edit', 1.35],
  ]) {
    const [later, first, yardstick] = await interleave(
      rounds,
      () => timed(() => delegate(bridge, task)),
      () => firstTask(w, task),
      () => timed(() => exec(w, task)),
    );
    rows.push(
      row(`A ${kind} task, ${config}`, 'ms', [later, yardstick], '`codex exec`', limit),
      row("The same, as a bridge's first task", 'ms', [first, yardstick], '`codex exec`', 1.5),
    );
  }
  return rows;
}

export function tasks() {
  return inProject(async (w, bridge) => {
    const rows = await againstExec(w, bridge, 'empty config', ROUNDS);
    const claude = await interleave(
      ROUNDS,
      () => timed(() => bridge.call('delegate_to_claude', { task: 'go' }).then(expectCompleted)),
      () => timed(() => w.claude(['-p', 'go']).then(expectDone)),
    );
    async function inBackground() {
      const { taskId } = await bridge.call('delegate_to_codex', { task: 'go', background: true });
      expectCompleted(await bridge.call('get_bridge_task', { taskId, waitSeconds: 60 }));
    }
    const background = await interleave(
      10,
      () => timed(inBackground),
      () => timed(() => delegate(bridge, 'answer')),
    );
    return [
      ...rows,
      row('A Claude task', 'ms', claude, '`claude -p`', 1.2),
      row('`background`, until fetched', 'ms', background, 'the foreground'),
    ];
  });
}

/** Two MCP servers and a hook in Codex's config. */
export function livedIn() {
  return inProject(async (w, bridge) => {
    await addHooks(w, { Stop: `cat >> '${join(w.root, 'hooks.log')}'` });
    addStudio(w);
    const server = JSON.stringify([join(w.root, 'studio.cjs')]);
    addToml(w, `[mcp_servers.docs]\ncommand = "node"\nargs = ${server}`);
    return againstExec(w, bridge, 'lived-in config', ROUNDS / 2);
  });
}

export function ignoredData() {
  const sampler = async (w) => {
    await commitFiles(w, 200);
    const bridge = await w.bridge();
    return () => timed(() => delegate(bridge, 'edit'));
  };
  const options = { codexScript, files: { '.gitignore': 'data/\n' } };
  return withWorld(options, (beside) =>
    withWorld(options, async (without) => {
      for (let index = 0; index < 2000; index++)
        beside.write(`data/${index % 20}/${index}`, randomBytes(MIB / 20));
      for (let index = 0; index < 4; index++)
        beside.write(`data/large-${index}`, randomBytes(25 * MIB));
      const [ms, usual] = await interleave(ROUNDS, await sampler(beside), await sampler(without));
      return [
        row(
          'A later write task beside 200 MiB of ignored data',
          'ms',
          [ms, usual + 300],
          `${Math.round(usual)} ms without, plus 0.3 s`,
          1,
        ),
      ];
    }),
  );
}
