import { invalid } from '../../base/errors.ts';
import { type Command, withArgs } from '../../base/process.ts';
import { TASK_TAG } from '../../base/process-tree.ts';
import { waits } from '../../base/waits.ts';
import type { Agent, Turn } from '../agent.ts';
import { codexEnv } from '../environment.ts';
import { runOverAppServer } from './app-server.ts';
import { Connection } from './connection.ts';
import { locateCodex } from './locate.ts';
import { beyondMcpServer, runOverMcpServer } from './mcp-server.ts';
import { checkSandbox, preflight } from './preflight.ts';
import { type Profile, profileArgs, profileFor } from './profile.ts';
import { readConfig, readLogin, withAppServer } from './questions.ts';

type Transport = 'app-server' | 'mcp-server';

interface Route {
  transport: Transport;
  commands: Record<Transport, Command>;
  profile: Profile;
}

async function routeFor(turn: Turn, signal: AbortSignal): Promise<Route> {
  const { command, version, hasMcpServer } = await locateCodex(turn.settings, codexEnv(), signal);
  const wanted = turn.settings.transport;
  const obstacle = hasMcpServer ? beyondMcpServer(turn) : `Codex ${version} no longer has it`;
  if (wanted === 'mcp-server' && obstacle) {
    throw invalid(
      `The transport is set to mcp-server, which cannot serve this: ${obstacle}.`,
      'Set "transport" (CODEX_BRIDGE_TRANSPORT) to "auto".',
    );
  }
  const profile = profileFor(turn.taskId, turn.access);
  return {
    transport: wanted === 'app-server' || obstacle ? 'app-server' : 'mcp-server',
    commands: {
      'app-server': withArgs(command, 'app-server', ...profileArgs(profile)),
      'mcp-server': withArgs(command, 'mcp-server'),
    },
    profile,
  };
}

export const codexAgent: Agent = {
  standIns: [],

  async describe(turn, signal) {
    const { transport, commands } = await routeFor(turn, signal);
    const [config, login] = await withAppServer(turn.settings, turn.projectRoot, signal, (codex) =>
      Promise.all([readConfig(codex, turn.projectRoot), readLogin(codex, false)]),
    );
    const warnings = login.isMissing
      ? [{ code: 'auth', message: 'Codex is not logged in. Run "codex login".' }]
      : [];
    return {
      command: commands[transport],
      transport,
      model: turn.model ?? config.model ?? undefined,
      billing: login.billing,
      warnings,
    };
  },

  async runTurn(turn, control) {
    const { signal, onSpawn } = control;
    control.enterPhase('locate');
    const { transport, commands, profile } = await routeFor(turn, signal);
    control.log.transport = transport;
    const env = { ...codexEnv(), ...turn.chain, [TASK_TAG]: turn.taskId };
    const open = (protocol: Transport): Promise<Connection> => {
      control.enterPhase('handshake', waits().startupMs);
      return Connection.open(commands[protocol], protocol, {
        cwd: turn.access.cwd,
        env,
        signal,
        onSpawn,
      });
    };
    const withOwnAppServer = async <T>(use: (codex: Connection) => Promise<T>): Promise<T> => {
      const codex = await open('app-server');
      return use(codex).finally(() => codex.close());
    };
    if (transport === 'app-server')
      return withOwnAppServer((codex) => runOverAppServer(codex, turn, profile, control));

    // mcp-server can answer no question, so the checks that spend no usage go to app-server first.
    const start = async () => {
      const [config] = await withOwnAppServer((codex) =>
        Promise.all([preflight(codex, turn, control), checkSandbox(codex, turn, control)]),
      );
      return { config, codex: await open('mcp-server') };
    };
    return runOverMcpServer(start, turn, profile, control, (rest) => {
      control.log.transport = 'app-server';
      return withOwnAppServer((codex) => runOverAppServer(codex, rest, profile, control));
    });
  },
};
