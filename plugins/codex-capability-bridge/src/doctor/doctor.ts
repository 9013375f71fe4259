import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { type Diagnosis, diagnose, ok } from '../agents/diagnosis.ts';
import { AGENTS } from '../agents/registry.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { type AgentName, VERSION } from '../base/product.ts';
import type { Caller } from '../kinds/request.ts';
import { formatBytes, sizeOf } from '../tasks/disk-use.ts';
import { diagnoseGit } from './git.ts';

/** A home with large caches takes long to measure, and doctor must not. */
const MEASURING_MS = 1500;

export interface DoctorReport {
  healthy: boolean;
  version: string;
  checks: Diagnosis[];
}

export function doctorReport(checks: Diagnosis[]): DoctorReport {
  return { healthy: checks.every(({ status }) => status !== 'fail'), version: VERSION, checks };
}

/** Tries each thing that a task needs, by the code that a task uses. It spends no usage. */
export async function runDoctor(
  caller: Caller,
  agents: AgentName[] = caller.settings.agents,
): Promise<DoctorReport> {
  const { store, roots, settings, host } = caller;
  let cwd = homedir();
  const project = await diagnose('Project', async () => {
    ({ cwd } = await roots.workingFolder());
    const gone = settings.allowedRoots.filter((root) => !existsSync(root));
    return gone.length > 0
      ? {
          status: 'warn',
          detail: `${cwd}. These roots no longer exist: ${gone.join(', ')}`,
          fix: 'Remove them from "allowedRoots".',
        }
      : ok(cwd);
  });
  const state = await diagnose('State', async () => {
    mkdirSync(store.home, PRIVATE_FOLDER);
    accessSync(store.home, constants.W_OK);
    const until = performance.now() + MEASURING_MS;
    const size = formatBytes(await sizeOf(store.home, until));
    const bound = performance.now() > until ? 'over ' : '';
    return ok(`${store.home} holds ${bound}${size}. "codex-bridge clean" shows what.`);
  });
  const byAgent = await Promise.all(
    agents.map((agent) => AGENTS[agent].diagnose(settings, cwd, host.signal)),
  );
  const notes = settings.warnings.map(
    ({ message }): Diagnosis => ({ name: 'Settings', status: 'warn', detail: message }),
  );
  // A call can name its own folder, and a terminal in the home folder is no fault of the installation.
  return doctorReport([
    ...byAgent.flat(),
    { ...project, status: project.status === 'fail' ? 'warn' : project.status },
    await diagnoseGit(cwd),
    state,
    ...notes,
  ]);
}
