const NEWLINE = 0x0a;
const EDGE_BYTES = 200;

export interface OversizedLine {
  bytes: number;
  /** The first and last bytes of the line, where a JSON-RPC id would stand. */
  head: string;
  tail: string;
}

/** Cuts bytes into lines. It decodes only whole lines, so a chunk may end inside a character. */
export class LineReader {
  private readonly decoder = new TextDecoder();
  private parts: Buffer[] = [];
  private bytes = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string) => void,
    private readonly onOversized: (line: OversizedLine) => void,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.hold(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }

  /** Hands over what is held, as at the end of the stream. */
  flush(): void {
    const held = Buffer.concat(this.parts);
    const bytes = this.bytes;
    this.parts = [];
    this.bytes = 0;
    if (bytes > this.maxBytes) {
      const head = held.subarray(0, EDGE_BYTES);
      const tail = held.subarray(-EDGE_BYTES);
      this.onOversized({ bytes, head: this.decoder.decode(head), tail: this.decoder.decode(tail) });
      return;
    }
    const line = this.decoder.decode(held).trim();
    if (line) this.onLine(line);
  }

  private hold(part: Buffer): void {
    this.parts.push(part);
    this.bytes += part.length;
    if (this.bytes <= this.maxBytes) return;
    const held = Buffer.concat(this.parts);
    const isLong = held.length > 2 * EDGE_BYTES;
    this.parts = [
      isLong ? Buffer.concat([held.subarray(0, EDGE_BYTES), held.subarray(-EDGE_BYTES)]) : held,
    ];
  }
}
