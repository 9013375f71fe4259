// What the plugin adds to a turn that does not use it.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLAUDE, PLUGIN_DIR } from '../../test/support/binaries.ts';
import { withWorld } from '../../test/support/world.ts';
import { interleave, row, timed } from './measure.ts';

const CEILING_MS = 40;
const STREAMING = ['-p', '--verbose', '--input-format=stream-json', '--output-format=stream-json'];

/** Gives a sampler of the turns in one open session. */
function claudeSession(w, args) {
  const child = spawn(CLAUDE.binary, [...STREAMING, ...args], { cwd: w.project, env: w.env });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function turn() {
    child.stdin.write(
      `${JSON.stringify({ type: 'user', message: { role: 'user', content: 'Hello' } })}\n`,
    );
    while (JSON.parse((await lines.next()).value).type !== 'result');
  }
  return { sample: () => timed(turn), close: () => child.stdin.end() };
}

export function idle() {
  return withWorld({ config: { reviewGate: 'off' }, claudeScript: () => 'Hello.' }, async (w) => {
    const sessions = [['--plugin-dir', PLUGIN_DIR], []].map((args) => claudeSession(w, args));
    const [withPlugin, without] = await interleave(40, ...sessions.map(({ sample }) => sample));
    for (const { close } of sessions) close();

    const { hooks } = JSON.parse(readFileSync(join(PLUGIN_DIR, 'codex', 'hooks.json'), 'utf8'));
    const [inCodex] = await interleave(40, () =>
      timed(async () => {
        for (const [group] of Object.values<{ hooks: { command: string }[] }[]>(hooks))
          await w.run('bash', ['-lc', group.hooks[0].command], {
            env: { PLUGIN_ROOT: PLUGIN_DIR },
          });
      }),
    );
    return [
      row(
        'Added to an idle turn of Claude Code',
        'ms',
        [withPlugin - without, CEILING_MS],
        'the ceiling',
        1,
      ),
      row('The hooks of an idle turn of Codex', 'ms', [inCodex, CEILING_MS], 'the ceiling', 1),
    ];
  });
}
