import { gzipSync } from 'node:zlib';

const ZIP_VERSION = 20;
const MADE_ON_UNIX = 3 << 8;
const UTF8_NAMES = 1 << 11;
const DEFLATE = 8;
/** 1980-01-01, so that the same files always give the same archive. */
const FIXED_DATE = (1 << 5) | 1;
const FILE_MODE = 0o100644 * 2 ** 16;

function little(size, values) {
  const bytes = Buffer.alloc(size * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * size, size);
  return bytes;
}

const u16 = (...values) => little(2, values);
const u32 = (...values) => little(4, values);

/** A zip archive of `files`, which maps names to buffers. */
export function zip(files) {
  const entries = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    // A gzip member is a 10-byte header, the deflate stream, the CRC-32 and the size: all that a zip entry needs.
    const gzipped = gzipSync(content, { level: 9 });
    const data = gzipped.subarray(10, -8);
    const name = Buffer.from(path);
    const facts = Buffer.concat([
      u16(ZIP_VERSION, UTF8_NAMES, DEFLATE, 0, FIXED_DATE),
      gzipped.subarray(-8, -4),
      u32(data.length, content.length),
      u16(name.length, 0),
    ]);
    const entry = Buffer.concat([u32(0x04034b50), facts, name, data]);
    entries.push(entry);
    directory.push(
      u32(0x02014b50),
      u16(MADE_ON_UNIX | ZIP_VERSION),
      facts,
      u16(0, 0, 0),
      u32(FILE_MODE, offset),
      name,
    );
    offset += entry.length;
  }
  const index = Buffer.concat(directory);
  const end = [
    u32(0x06054b50),
    u16(0, 0, entries.length, entries.length),
    u32(index.length, offset),
    u16(0),
  ];
  return Buffer.concat([...entries, index, ...end]);
}
