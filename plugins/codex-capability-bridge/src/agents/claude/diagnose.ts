import { homedir } from 'node:os';
import type { Settings } from '../../base/config.ts';
import { run, withArgs } from '../../base/process.ts';
import { type Diagnosis, diagnose, ok } from '../diagnosis.ts';
import { claudeEnv } from '../environment.ts';
import { RESTRICTIONS } from './confinement.ts';
import { UPDATE_CLAUDE } from './failures.ts';
import { findLender } from './lent-shell.ts';
import { claudeVersion, locateClaude } from './locate.ts';
import { CLAUDE_LOGGED_OUT, claudeLogin } from './login.ts';
import { sandboxObstacle } from './shell.ts';

export async function diagnoseClaude(
  settings: Settings,
  cwd: string,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const env = claudeEnv();
  const cli = await diagnose('Claude CLI', async () => {
    const { command, foundBy } = locateClaude(settings, env);
    const [version, help] = await Promise.all([
      claudeVersion(command, env, signal),
      run(withArgs(command, '--help'), { cwd: homedir(), env }),
    ]);
    const lacking = [...RESTRICTIONS, '--permission-mode'].find(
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
    const { loggedIn, billing } = await claudeLogin(locateClaude(settings, env).command, env, cwd);
    return loggedIn
      ? ok(`Billing: ${billing}. No model call was made to try it.`)
      : { status: 'fail', ...CLAUDE_LOGGED_OUT };
  });
  const sandbox = await diagnose('Claude sandbox', async () => {
    const lender = await findLender(settings, signal);
    if (lender) return ok(`Claude's commands run in the sandbox of Codex ${lender}.`);
    const obstacle = await sandboxObstacle(env, signal);
    if (!obstacle)
      return ok('Without Codex, Claude has a shell only where it may write the whole folder.');
    return {
      status: 'warn',
      detail: `Claude gets no shell: ${obstacle}.`,
      fix: 'On Linux or WSL, install bubblewrap and socat, and allow user namespaces. Reviews and edits work without.',
    };
  });
  return [cli, login, sandbox];
}
