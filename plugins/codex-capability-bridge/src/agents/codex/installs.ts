import type { Env } from '../../base/config.ts';
import { commandAt } from '../../base/executables.ts';
import {
  homeFolder,
  type Machine,
  pathFunctionsOf,
  THIS_MACHINE,
  variable,
} from '../../base/machine.ts';
import type { Command } from '../../base/process.ts';

const MAC_APPS = ['ChatGPT.app', 'Codex.app'];
const MAC_BINARIES = [
  'codex',
  'codex-cli/bin/codex',
  'codex-cli/CodexCLI.app/Contents/MacOS/codex',
];

/** The binary behind npm's launcher, which costs a Node process on each start. Any other command comes back as it is. */
export function preferNative(command: Command, machine: Machine = THIS_MACHINE): Command {
  const paths = pathFunctionsOf(machine);
  const [launcher = ''] = command.args;
  if (paths.basename(launcher) !== 'codex.js') return command;
  const platformPackage = `@openai/codex-${machine.platform}-${machine.arch}`;
  // The nearest copy is the one that the launcher would load.
  for (
    let folder = paths.dirname(launcher);
    folder !== paths.dirname(folder);
    folder = paths.dirname(folder)
  ) {
    const vendor = paths.join(folder, 'node_modules', platformPackage, 'vendor');
    const [target] = machine.list(vendor).filter((name) => !name.startsWith('.'));
    if (target) return commandAt(paths.join(vendor, target, 'bin', 'codex'), machine) ?? command;
  }
  return command;
}

function macPaths(env: Env, machine: Machine): string[] {
  const home = homeFolder(env, machine);
  const folders = ['/Applications', ...(home ? [`${home}/Applications`] : [])];
  return MAC_APPS.flatMap((app) =>
    folders.flatMap((folder) =>
      MAC_BINARIES.map((binary) => `${folder}/${app}/Contents/Resources/${binary}`),
    ),
  );
}

/** The app's own package may not be started, but it unpacks its CLI into a folder whose name changes with each update. */
function windowsPaths(env: Env, machine: Machine): string[] {
  const { join } = pathFunctionsOf(machine);
  const appData = variable(env, 'LOCALAPPDATA', machine);
  if (!appData) return [];
  const packages = machine
    .list(join(appData, 'Packages'))
    .filter((name) => name.startsWith('OpenAI.Codex_'));
  const changedAt = (path: string): number => machine.file(path)?.changedAt ?? 0;
  return [
    appData,
    ...packages.map((name) => join(appData, 'Packages', name, 'LocalCache', 'Local')),
  ]
    .map((folder) => join(folder, 'OpenAI', 'Codex', 'bin'))
    .flatMap((bin) => ['', ...machine.list(bin)].map((name) => join(bin, name, 'codex.exe')))
    .sort((one, other) => changedAt(other) - changedAt(one));
}

/** The CLIs that Codex Desktop brings along, best first. */
export function desktopCommands(env: Env, machine: Machine = THIS_MACHINE): Command[] {
  const search = { darwin: macPaths, win32: windowsPaths }[machine.platform];
  return (search?.(env, machine) ?? []).flatMap((path) => commandAt(path, machine) ?? []);
}
