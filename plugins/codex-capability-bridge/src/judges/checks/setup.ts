// Readies a new copy of the project before any agent works in it.

import { BridgeError } from '../../base/errors.ts';
import { advise, option } from '../../base/next.ts';
import { relocated } from '../../base/paths.ts';
import { cutMiddle } from '../../base/text.ts';
import { cmakeBuildsIn } from '../../base/tool-folders.ts';
import type { Mirrored } from '../../checkout/frame.ts';
import { listPlaceholders, removePlaceholders } from '../../checkout/placeholders.ts';
import { type CheckRun, runSetup } from './run.ts';
import { openedWhole } from './site.ts';

/** Runs `commands` with all of the copy open to them, and throws where one fails. */
export async function prepareCopy(
  run: CheckRun,
  mirrored: Mirrored,
  commands: string[][],
): Promise<void> {
  const { source, root } = mirrored;
  const tops = [source, relocated(run.access.cwd, root, source)];
  if (commands.length === 0 && tops.flatMap(cmakeBuildsIn).length === 0) return;
  const access = openedWhole(run.access, root, run.access.cwd);
  const placeholders = listPlaceholders(access, []);
  const failed = await runSetup(run, { access, mirrored }, commands).finally(() =>
    removePlaceholders(placeholders, access, []),
  );
  if (!failed) return;
  const { command, exitCode, output } = failed.result;
  const needsNetwork = failed.refusals.some(({ what }) => what === 'network');
  const inFolder = "run it in the user's own folder and leave it out";
  const ofNetwork = run.mayGetNetwork
    ? advise`Give ${option('network')}, or ${inFolder}.`
    : `That is not allowed here, so ${inFolder}.`;
  throw new BridgeError(
    'check_failed',
    `The setup command ${command.join(' ')} exited with code ${exitCode}, so no turn was started:\n${cutMiddle(output.trim(), 1500)}`,
    needsNetwork
      ? advise`It needs the network. ${ofNetwork}`
      : 'Correct the command, and send the task again.',
    { phase: 'isolate' },
  );
}
