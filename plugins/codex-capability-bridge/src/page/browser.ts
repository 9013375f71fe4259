import { spawn } from 'node:child_process';
import { win32 } from 'node:path';
import { setValue } from '../base/config.ts';
import { findCommand } from '../base/executables.ts';
import { type Command, withArgs } from '../base/process.ts';

/** An opener that still runs by now has become the browser. */
const FAILURE_MS = 1000;

const named = (name: string): Command | undefined => findCommand(name, process.env);

function opener(): Command | undefined {
  const { BROWSER, SystemRoot = 'C:\\Windows' } = process.env;
  const chosen = setValue(BROWSER);
  const own = chosen && named(chosen);
  if (own) return own;
  if (process.platform === 'darwin') return { file: '/usr/bin/open', args: [] };
  if (process.platform !== 'win32') return named('wslview') ?? named('xdg-open');
  const file = win32.join(SystemRoot, 'System32', 'rundll32.exe');
  return { file, args: ['url.dll,FileProtocolHandler'] };
}

/** Whether a browser took the link, as far as that can be known. */
export function openInBrowser(link: string): Promise<boolean> {
  const command = opener();
  if (!command) return Promise.resolve(false);
  const { file, args } = withArgs(command, link);
  // A detached program gets no console. `windowsHide` would tell the browser to hide its window.
  const child = spawn(file, args, { detached: true, stdio: 'ignore' });
  return new Promise((resolve) => {
    setTimeout(resolve, FAILURE_MS, true);
    child.once('error', () => resolve(false));
    child.once('exit', (code) => resolve(code === 0));
  });
}
