// When Codex's tools ran. It announces a command only once that has started, and one that its sandbox
// refused not at all. Its thread's file has each call before it is made.

import { resolve } from 'node:path';
import { targetStats } from '../../base/files.ts';
import { randomHex } from '../../base/ids.ts';
import { LIMITS } from '../../base/limits.ts';
import { linesFromEnd } from '../../base/lines-from-end.ts';
import type { Period } from '../../base/periods.ts';
import { fieldsOf, parseOrUndefined } from '../../base/schema.ts';
import { trace } from '../../base/trace.ts';
import { chunksOf } from '../../patch/blobs.ts';
import { LineReader } from '../../rpc/lines.ts';
import type { Emit, HostActivity } from '../agent.ts';

const POLL_MS = 15;
/** In code mode, a script goes on after its call has returned. */
const SCRIPT_GOES_ON = /^\W*(type\W+input_text\W+text\W+)?Script running/;
const COMMAND_GOES_ON = /Process running with session ID|\bsession_id\b/;

/** A row of the conversation. With an `id`, it is a call or that call's output. */
interface Row {
  at: number;
  id?: string;
  name?: string;
  input?: string;
  output?: string;
}

function rowOf(line: string): Row | undefined {
  const { type, timestamp, payload } = fieldsOf(parseOrUndefined(line));
  const at = Date.parse(String(timestamp));
  if (type !== 'response_item' || Number.isNaN(at)) return undefined;
  const {
    type: kind,
    call_id: id,
    name,
    arguments: json,
    input = json,
    output,
  } = fieldsOf(payload);
  if (typeof id !== 'string') return { at };
  if (String(kind).endsWith('_output')) return { at, id, output: JSON.stringify(output ?? '') };
  return { at, id, name: String(name), input: String(input) };
}

/** `call` is a patch, or in code mode a script that holds one. */
export function patchedIn(call: string): string[] {
  const files = call.matchAll(/\*\*\* (?:\w+ File|Move to): (.+?)(?:\n|\\n)/g);
  return Array.from(files, ([, path = '']) => path);
}

/** Tells of each call of one turn. Until the thread's file shows that turn, all of it counts as busy. */
export class ToolCalls {
  private readonly id = randomHex(12);
  private readonly lines = new LineReader(
    LIMITS.agentLineBytes,
    (line) => this.add(line),
    () => {},
  );
  private file?: string;
  private offset = 0;
  private hasSeenTurn = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly emit: Emit) {
    emit({ type: 'busy', id: this.id, from: Date.now() });
  }

  /** `isNew`: all of the file is of this turn. */
  follow(file: string | null | undefined, isNew = false): void {
    if (!file || this.file) return;
    this.file = file;
    this.offset = isNew ? 0 : (targetStats(file)?.size ?? 0);
    this.timer = setInterval(() => this.read(), POLL_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    this.read();
  }

  private read(): void {
    const { file } = this;
    try {
      if (!file || (targetStats(file)?.size ?? 0) <= this.offset) return;
      for (const chunk of chunksOf(file, this.offset)) {
        this.offset += chunk.length;
        this.lines.push(Buffer.from(chunk));
      }
    } catch (error) {
      trace('thread file', error);
      clearInterval(this.timer);
      this.emit({ type: 'busy', id: randomHex(12), from: 0 });
    }
  }

  private add(line: string): void {
    const row = rowOf(line);
    if (!row) return;
    if (!this.hasSeenTurn) this.emit({ type: 'busy', id: this.id, to: row.at });
    this.hasSeenTurn = true;
    const id = `${this.id} ${row.id}`;
    if (row.input !== undefined) this.emit({ type: 'busy', id, from: row.at });
    if (row.output && !SCRIPT_GOES_ON.test(row.output)) this.emit({ type: 'busy', id, to: row.at });
  }
}

export async function activityIn(
  transcript: string,
  since: number,
  cwd: string,
): Promise<HostActivity | undefined> {
  const rows: Row[] = [];
  for await (const line of linesFromEnd(transcript)) {
    const row = rowOf(line.toString());
    if (row && row.at < since) break;
    if (row) rows.push(row);
  }
  const outputs = new Map(rows.flatMap((row) => (row.output ? [[row.id, row]] : [])));
  const calls = rows.filter(({ input }) => input !== undefined);
  const periodOf = ({ id, at, name, input }: Row): Period => {
    const { output = '', at: to } = outputs.get(id) ?? {};
    const startsAgent = /spawn_agent|followup_task|send_input/.test(`${name} ${input}`);
    const goesOn = startsAgent || SCRIPT_GOES_ON.test(output) || COMMAND_GOES_ON.test(output);
    return { from: at, to: goesOn ? undefined : to };
  };
  const edited = calls
    .flatMap(({ input = '' }) => patchedIn(input))
    .map((path) => resolve(cwd, path));
  return rows.length > 0 ? { busy: calls.map(periodOf), edited } : undefined;
}
