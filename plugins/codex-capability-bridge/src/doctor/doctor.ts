import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { RESTRICTIONS } from '../agents/claude/confinement.ts';
import { UPDATE_CLAUDE } from '../agents/claude/failures.ts';
import { claudeVersion, locateClaude } from '../agents/claude/locate.ts';
import { claudeLogin } from '../agents/claude/login.ts';
import { sandboxObstacle } from '../agents/claude/shell.ts';
import { Connection } from '../agents/codex/connection.ts';
import { locateCodex } from '../agents/codex/locate.ts';
import {
  imageToolObstacle,
  listSkills,
  readConfig,
  readLogin,
  sandboxFault,
  withAppServer,
} from '../agents/codex/questions.ts';
import { claudeEnv, codexEnv } from '../agents/environment.ts';
import type { AgentName } from '../base/config.ts';
import { toBridgeError } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { run, withArgs } from '../base/process.ts';
import { VERSION } from '../base/product.ts';
import { waits } from '../base/waits.ts';
import { IMAGE_SKILL } from '../catalog/capabilities.ts';
import type { Caller } from '../delegation/request.ts';

export interface Diagnosis {
  name: string;
  status: 'ok' | 'warn' | 'fail' | 'skip';
  detail: string;
  fix?: string;
}

export interface DoctorReport {
  healthy: boolean;
  version: string;
  checks: Diagnosis[];
}

export type Verdict = Omit<Diagnosis, 'name'>;
const ok = (detail: string): Verdict => ({ status: 'ok', detail });

const SANDBOX_FIX =
  'On Linux, install bubblewrap and allow unprivileged user namespaces (on Ubuntu 24.04, through AppArmor). On Windows, start Codex once and set up its sandbox. As a last resort, set "unsandboxed": true in the bridge\'s config.json.';

const START_FIX =
  'Correct what the message names. Else see whether "codex" starts in a terminal, and update or reinstall it.';

export async function diagnose(
  name: string,
  check: () => Promise<Verdict> | Verdict,
): Promise<Diagnosis> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    const { message, next } = toBridgeError(error);
    return { name, status: 'fail', detail: message, fix: next };
  }
}

function askCodex({ settings }: Caller, codex: Connection, cwd: string): Promise<Diagnosis[]> {
  const login = readLogin(codex, true);
  return Promise.all([
    diagnose('Login', async () => {
      const { isMissing, billing, plan } = await login;
      if (isMissing)
        return { status: 'fail', detail: 'Codex is not logged in.', fix: 'Run "codex login".' };
      const kinds = {
        subscription: `ChatGPT${plan ? ` (${plan})` : ''}`,
        'api-key': 'An API key',
        other: 'A provider that needs no OpenAI login',
      };
      return billing
        ? ok(`${kinds[billing]}. No model call was made to try it.`)
        : { status: 'warn', detail: 'Codex did not say.', fix: 'Run "codex login status".' };
    }),
    diagnose('Sandbox', async () => {
      const fault = await sandboxFault(codex, cwd);
      if (!settings.unsandboxed) {
        return fault
          ? { status: 'fail', detail: `It cannot start: ${fault}`, fix: SANDBOX_FIX }
          : ok('A command ran inside it.');
      }
      return {
        status: 'warn',
        detail: `"unsandboxed" is set, so no grant is enforced. The sandbox ${fault ? 'cannot start' : 'works'}.`,
        fix: fault ? SANDBOX_FIX : 'Remove that setting.',
      };
    }),
    diagnose('ImageGen', async () => {
      const { skills } = await listSkills(codex, cwd);
      if (!skills.some(({ name, enabled }) => name === IMAGE_SKILL && enabled)) {
        return {
          status: 'warn',
          detail: 'The skill is missing or disabled.',
          fix: "Update Codex, and look for it under [[skills.config]] in Codex's config.toml.",
        };
      }
      const obstacle = await imageToolObstacle(
        codex,
        await login,
        (await readConfig(codex, cwd)).model,
      );
      if (obstacle) {
        return {
          status: 'warn',
          detail: `The skill is there, but the image tool is not: ${obstacle.reason}.`,
          fix: obstacle.fix,
        };
      }
      return ok(
        'The skill is there, and the login, feature and model allow the tool. No image was made, so that is untried.',
      );
    }),
  ]);
}

async function checkCodex(caller: Caller, cwd: string): Promise<Diagnosis[]> {
  const { settings, host } = caller;
  const env = codexEnv();
  const skipped = (...names: string[]): Diagnosis[] =>
    names.map((name) => ({
      name,
      status: 'skip',
      detail: 'Not checked, as Codex does not answer.',
    }));
  const cli = await diagnose('Codex CLI', async () => {
    const { command, version, foundBy } = await locateCodex(settings, env, host.signal);
    return ok(`${version}, ${command.file} (${foundBy})`);
  });
  if (cli.status === 'fail') return [cli, ...skipped('Transport', 'Login', 'Sandbox', 'ImageGen')];

  let answers = skipped('Login', 'Sandbox', 'ImageGen');
  const transport = await diagnose('Transport', async () => {
    const { command, version, hasMcpServer } = await locateCodex(settings, env, host.signal);
    answers = await withAppServer(settings, cwd, host.signal, async (codex) => {
      await readConfig(codex, cwd);
      return askCodex(caller, codex, cwd);
    });
    if (settings.transport === 'mcp-server' && !hasMcpServer) {
      return {
        status: 'fail',
        detail: `It is set to mcp-server, which Codex ${version} no longer has.`,
        fix: 'Set "transport" to "auto".',
      };
    }
    if (!hasMcpServer || settings.transport === 'app-server')
      return ok('app-server answered the handshake.');
    const signal = AbortSignal.timeout(waits().startupMs);
    await (
      await Connection.open(withArgs(command, 'mcp-server'), 'mcp-server', { cwd, env, signal })
    ).close();
    return ok('mcp-server and app-server answered the handshake.');
  });
  // A task's next step for a crash is to run doctor, which is no help here.
  if (transport.fix?.includes('codex_bridge_doctor')) transport.fix = START_FIX;
  return [cli, transport, ...answers];
}

async function checkClaude({ settings, host }: Caller): Promise<Diagnosis[]> {
  const env = claudeEnv();
  const cli = await diagnose('Claude CLI', async () => {
    const { command, foundBy } = locateClaude(settings, env);
    const [version, help] = await Promise.all([
      claudeVersion(command, env, host.signal),
      run(withArgs(command, '--help'), { cwd: homedir(), env }),
    ]);
    const lacking = RESTRICTIONS.flatMap((flag) => flag.split('=', 1)).find(
      (flag) => !help.stdout.includes(flag),
    );
    return lacking
      ? {
          status: 'fail',
          detail: `${version} is too old: it lacks ${lacking}.`,
          fix: UPDATE_CLAUDE,
        }
      : ok(`${version}, ${command.file} (${foundBy})`);
  });
  const login = await diagnose('Claude login', async () => {
    if (cli.status === 'fail')
      return { status: 'skip', detail: 'Not checked, as Claude Code cannot be used.' };
    const { loggedIn, billing } = await claudeLogin(locateClaude(settings, env).command, env);
    return loggedIn
      ? ok(`Billing: ${billing}. No model call was made to try it.`)
      : {
          status: 'fail',
          detail: 'Claude Code is not logged in.',
          fix: 'Run "claude auth login".',
        };
  });
  const sandbox = await diagnose('Claude sandbox', async () => {
    const obstacle = await sandboxObstacle(env, host.signal);
    if (!obstacle) return ok('Nothing was found that keeps Claude from a sandboxed shell.');
    return {
      status: 'warn',
      detail: `Claude gets no shell: ${obstacle}.`,
      fix: 'On Linux or WSL, install bubblewrap and socat, and allow user namespaces. Reviews and edits work without.',
    };
  });
  return [cli, login, sandbox];
}

export function doctorReport(checks: Diagnosis[]): DoctorReport {
  return { healthy: checks.every(({ status }) => status !== 'fail'), version: VERSION, checks };
}

/** Tries each thing that a task needs, by the code that a task uses. It spends no usage. */
export async function runDoctor(
  caller: Caller,
  agents: AgentName[] = caller.settings.agents,
): Promise<DoctorReport> {
  const { store, roots, settings } = caller;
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
  const state = await diagnose('State', () => {
    mkdirSync(store.home, PRIVATE_FOLDER);
    accessSync(store.home, constants.W_OK);
    return ok(store.home);
  });
  const byAgent = await Promise.all(
    agents.map((agent) => (agent === 'codex' ? checkCodex(caller, cwd) : checkClaude(caller))),
  );
  const notes = settings.warnings.map(
    ({ message }): Diagnosis => ({ name: 'Settings', status: 'warn', detail: message }),
  );
  // A call can name its own folder, and a terminal in the home folder is no fault of the installation.
  return doctorReport([
    ...byAgent.flat(),
    { ...project, status: project.status === 'fail' ? 'warn' : project.status },
    state,
    ...notes,
  ]);
}
