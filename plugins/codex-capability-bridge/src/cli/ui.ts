// `codex-bridge ui`, and the process that it leaves behind to serve the page.

import { type ChildProcess, spawn } from 'node:child_process';
import { parseArgs } from 'node:util';
import { Roots } from '../access/roots.ts';
import { BridgeError, denied, messageOf } from '../base/errors.ts';
import { SERVER_PATH } from '../base/product.ts';
import { waits } from '../base/waits.ts';
import { openInBrowser } from '../page/browser.ts';
import type { Site } from '../page/calls.ts';
import { servePage } from '../page/server.ts';
import { isDelegated } from '../plan/inheritance.ts';
import { Store, userStore } from '../tasks/store.ts';
import { loadSettings } from '../tools/settings.ts';
import { COMMON_FLAGS, type Values } from './flags.ts';
import { helpOrVersion, UI } from './help.ts';
import { terminalRoots } from './host.ts';
import { flagsFor } from './terminal-client.ts';

const OPTIONS = { ...COMMON_FLAGS, ...UI.options };

type Report = { link: string } | { fault: string };

/** Throws where there is to be no page. */
async function siteFor(values: Values): Promise<Site> {
  if (isDelegated(userStore())) {
    throw denied(
      'The page cannot be opened from inside a delegated task.',
      'The user can run "codex-bridge ui" in a terminal.',
    );
  }
  const flags = flagsFor(values);
  const settings = loadSettings(flags);
  const { cwd } = await new Roots(settings, terminalRoots).workingFolder();
  return { project: cwd, flags, roots: terminalRoots, store: new Store(settings.home) };
}

export async function pageMain(args: string[]): Promise<number> {
  // Node answers this signal by opening a debugger, through which the secret could be read.
  if (process.platform !== 'win32') process.on('SIGUSR1', () => {});
  const report = (message: Report): void => void process.send?.(message, () => {});
  try {
    const site = await siteFor(parseArgs({ args, options: OPTIONS }).values);
    await servePage(site, (link) => report({ link }));
    return 0;
  } catch (error) {
    report({ fault: messageOf(error) });
    return 1;
  }
}

/** The link comes over a pipe, so it is in no file, argument or variable of the server's. */
async function linkFrom(server: ChildProcess): Promise<string> {
  const report = await new Promise<Report>((resolve) => {
    server.once('message', resolve);
    server.once('error', (error) => resolve({ fault: error.message }));
    server.once('close', () => resolve({ fault: 'It ended at once.' }));
  });
  if ('link' in report) return report.link;
  throw new BridgeError(
    'crashed',
    `The page's server did not start. ${report.fault}`,
    'Run "codex-bridge ui" in a terminal of your own, outside any sandbox.',
  );
}

export async function uiCommand(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const about = helpOrVersion(values, 'ui', UI);
  if (about) {
    console.log(about);
    return 0;
  }
  await siteFor(values);
  const linkSeconds = Math.ceil(waits().pageLinkMs / 1000);
  const server = spawn(process.execPath, [SERVER_PATH, 'internal-page', ...args], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  const url = await linkFrom(server);
  const isOpen = !values['no-open'] && (await openInBrowser(url));
  if (values.json) {
    console.log(JSON.stringify({ url }));
  } else if (isOpen) {
    console.log('The page is opening in your browser.');
  } else if (values['no-open'] || process.stdout.isTTY) {
    console.error(`Open this link within ${linkSeconds} seconds. It works once.`);
    console.log(url);
  } else {
    // What reads this may keep it in a file, as Claude Code does, where an agent would find a live link.
    server.kill();
    throw new BridgeError(
      'not_found',
      'No browser could be started.',
      `For a link, run this in a terminal: node "${SERVER_PATH}" ui --no-open`,
    );
  }
  return 0;
}
