import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { errorReply, Peer } from '../../plugins/codex-capability-bridge/src/rpc/peer.ts';
import { parseJson } from '../support/client.ts';
import { BOTH, fuzz, mutate } from './harness.ts';

const MESSAGES =
  '{"jsonrpc":"2.0","id":1,"method":"a","params":{"b":[1]}}\n{"id":"x","result":{}}\n{"id":2,"error":{"code":1,"message":"m"}}\n{"method":"n"}\n';
const MAX_LINE_BYTES = 500;

/** What JSON-RPC asks of a server for this line: an 'error', a 'result', or nothing. */
function replyDueTo(line) {
  if (Buffer.byteLength(line) > MAX_LINE_BYTES) return 'error';
  if (!line.trim()) return undefined;
  const { id, method, result, error } = parseJson(line.trim()) ?? {};
  if (typeof method === 'string') return /string|number/.test(typeof id) ? 'result' : undefined;
  const isReply = result !== undefined || error?.constructor === Object;
  return isReply ? undefined : 'error';
}

fuzz(
  'JSON-RPC lines',
  (random) => mutate(MESSAGES, random),
  async (text) => {
    const input = new PassThrough();
    const output = new PassThrough({ encoding: 'utf8' });
    const handlers = { request: () => ({}), malformed: (error, id) => errorReply(id, error) };
    const peer = new Peer(input, output, handlers, MAX_LINE_BYTES);
    let written = '';
    output.on('data', (chunk) => {
      written += chunk;
    });
    input.write(`${text}\n`);
    await tick();

    const replies = written
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const kinds = replies.map((reply) => ('error' in reply ? 'error' : 'result'));
    const due = text.split('\n').map(replyDueTo).filter(Boolean);
    assert.deepEqual(kinds.sort(), due.sort());

    const answered = peer.request('first');
    input.write('{"id":1,"result":"alive"}\n');
    assert.equal(await answered, 'alive');
    return due.includes('error') ? 'refused' : 'read';
  },
  BOTH,
);
