// Node's spec report, and after it what to install for the tests that were skipped.
import { Readable } from 'node:stream';
import { spec } from 'node:test/reporters';
import { INSTALL_HINTS, programsIn } from './install-hints.mjs';

export default async function* report(events) {
  const missing = new Set();
  let skipped = 0;
  async function* watched() {
    for await (const event of events) {
      const programs = event.type === 'test:pass' ? programsIn(event.data.skip) : [];
      for (const name of programs) missing.add(name);
      if (programs.length > 0) skipped++;
      yield event;
    }
  }
  yield* Readable.from(watched()).compose(new spec());

  if (skipped === 0) return;
  yield `\nTests skipped for lack of a program: ${skipped}. To run them:\n`;
  for (const name of [...missing].sort()) yield `  ${name}: ${INSTALL_HINTS[name]}\n`;
}
