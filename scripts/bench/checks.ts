import { findProgram } from '../../test/projects/programs.ts';
import { checkOut, mustRun, openProject } from '../../test/projects/project.ts';
import { cargo } from '../../test/projects/samples/cargo.ts';
import { withCleanUp } from '../../test/support/world.ts';
import { expectCompleted, interleave, row, timed } from './measure.ts';

const EXTRA_MS = 500;

/** What a check adds to a task in which nothing changes, so the sandbox's start counts too. */
export function checks() {
  if (!findProgram('cargo')) throw new Error('The group "checks" needs cargo.');
  return withCleanUp(async (t) => {
    const w = await openProject(t, cargo, { codexScript: () => ({ say: 'done' }) });
    await checkOut(w, cargo, cargo.right);
    const bridge = await w.bridge();
    const task = (options) => () =>
      timed(async () => {
        const request = { task: 'Look.', writablePaths: [cargo.source], ...options };
        expectCompleted(await bridge.call('delegate_to_codex', request));
      });
    const [checked, unchecked, inShell] = await interleave(
      10,
      task({ checks: [cargo.check] }),
      task({}),
      () => timed(() => mustRun(w, cargo.check)),
    );
    const both = [checked - unchecked, inShell + EXTRA_MS];
    const against = `${Math.round(inShell)} ms in a shell, plus 0.5 s`;
    return [row('A repeated `cargo test` check, in place', 'ms', both, against, 1)];
  });
}
