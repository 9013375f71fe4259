import { type Diagnosis, diagnose } from '../agents/diagnosis.ts';
import type { Flags } from '../base/config.ts';
import { type AgentName, SERVER_PATH } from '../base/product.ts';
import { type DoctorReport, doctorReport, runDoctor } from '../doctor/doctor.ts';
import { callerFor } from '../kinds/request.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { handshake } from '../setup/handshake.ts';
import { checkRegistrations, registrationName } from '../setup/registrations.ts';
import { loadSettings } from '../tools/settings.ts';

/** The doctor tool's checks, and what only an outside view can show: that the server starts, and where it is registered. */
export async function doctorFromOutside(
  flags: Flags,
  agent: AgentName | undefined,
  host: Host,
): Promise<DoctorReport> {
  const server = diagnose('Bridge', async () => {
    const { tools, version } = await handshake(
      { file: process.execPath, args: [SERVER_PATH] },
      { env: process.env },
    );
    return {
      status: 'ok',
      detail: `${version} answered the MCP handshake with ${tools.length} tools, on Node ${process.versions.node}.`,
    };
  });
  const found: Diagnosis[] = [];
  const loaded = await diagnose('Settings', async () => {
    const settings = loadSettings(flags);
    const registrations = checkRegistrations(settings, process.env);
    const isCalledByCodex = registrations.some(
      ({ name, status }) => name === registrationName('Codex') && status !== 'skip',
    );
    const agents = agent
      ? [agent]
      : [...new Set([...settings.agents, ...(isCalledByCodex ? (['claude'] as const) : [])])];
    found.push(...(await runDoctor(callerFor(settings, host), agents)).checks, ...registrations);
    return { status: 'ok', detail: '' };
  });
  return doctorReport([await server, ...(loaded.status === 'ok' ? found : [loaded])]);
}
