import { BridgeError, messageOf } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { Child, type Command, describeExit, type StartOptions } from '../base/process.ts';
import { VERSION } from '../base/product.ts';
import { orAbort } from '../base/time.ts';
import { Peer } from '../rpc/peer.ts';

const DEADLINE_MS = 30_000;

interface Handshake {
  tools: string[];
  version: string;
}

async function greet(peer: Peer): Promise<Handshake> {
  const { serverInfo } = await peer.request<{ serverInfo: { version: string } }>('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'codex-bridge-setup', version: VERSION },
  });
  peer.notify('notifications/initialized', {});
  const { tools } = await peer.request<{ tools: { name: string }[] }>('tools/list');
  return { tools: tools.map((tool) => tool.name), version: serverInfo.version };
}

/** Starts an MCP server as a host would, lists its tools and stops it. */
export async function handshake(command: Command, options: StartOptions): Promise<Handshake> {
  const child = new Child(command, options);
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const peer = new Peer(child.process.stdout, child.process.stdin, {}, LIMITS.hostLineBytes);
  void child.exited.then(() => peer.close(new Error('it ended first')));
  try {
    return await orAbort(greet(peer), deadline);
  } catch (error) {
    const exit = await child.stop(1000);
    const ending =
      exit.code === 0 ? `failed the handshake (${messageOf(error)})` : describeExit(exit);
    const fault = deadline.aborted ? `did not answer within ${DEADLINE_MS / 1000} s` : ending;
    throw new BridgeError(
      'crashed',
      `The server ${fault}. ${child.stderr.trim().slice(-1000)}`.trim(),
      `Check that this starts, with Node 20 or newer: ${[command.file, ...command.args].join(' ')}`,
    );
  } finally {
    await child.stop(1000);
  }
}
