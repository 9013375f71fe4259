import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVER } from '../../test/support/binaries.ts';
import { withWorld } from '../../test/support/world.ts';
import { interleave, megabytes, row, timed } from './measure.ts';

const BARE = join(import.meta.dirname, 'bare-server.mjs');

export function startup() {
  return withWorld({}, async (w) => {
    const listed = async (server) => {
      const client = await w.bridge({ server });
      return { client, list: await client.request('tools/list') };
    };
    const time = (server) => async () => {
      let client: Awaited<ReturnType<typeof listed>>['client'];
      const ms = await timed(async () => ({ client } = await listed(server)));
      await client.close();
      return ms;
    };
    const memory = (server) => async () => {
      const { client } = await listed(server);
      await sleep(500);
      return Promise.resolve(megabytes(client.child.pid)).finally(() => client.close());
    };
    const bytes = Buffer.byteLength(JSON.stringify((await listed(SERVER)).list));
    return [
      row(
        'Spawn to `tools/list`',
        'ms',
        await interleave(60, time(SERVER), time(BARE)),
        'a ten-line Node server',
        2.2,
      ),
      row(
        'Idle memory',
        'MB',
        await interleave(5, memory(SERVER), memory(BARE)),
        'that server',
        1.3,
      ),
      row('Default `tools/list`', 'bytes', [bytes, 14_000], 'the ceiling', 1),
    ];
  });
}
