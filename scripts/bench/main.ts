import { cpus, release, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLAUDE, CODEX } from '../../test/support/binaries.ts';
import { runOrExit, TYPESCRIPT } from '../lib/packages.mjs';
import { changes } from './changes.ts';
import { checks } from './checks.ts';
import { feature } from './feature.ts';
import { idle } from './idle.ts';
import { isolation } from './isolation.ts';
import { page } from './page.ts';
import { pictures } from './pictures.ts';
import { race } from './race.ts';
import { answers, changedFiles, diffs, events, records, skills } from './scale.ts';
import { startup } from './startup.ts';
import { ignoredData, livedIn, tasks } from './tasks.ts';

/** What a person feels comes first. */
const GROUPS = {
  idle,
  checks,
  isolation,
  pictures,
  feature,
  tasks,
  livedIn,
  ignoredData,
  race,
  startup,
  page,
  changes,
  events,
  changedFiles,
  diffs,
  answers,
  skills,
  records,
};
const { values } = parseArgs({
  options: { only: { type: 'string' }, 'search-data': { type: 'string' } },
});
const chosen = values.only?.split(',') ?? Object.keys(GROUPS);
if (process.platform !== 'linux' || chosen.some((name) => !GROUPS[name])) {
  console.error(`The benchmark runs on Linux. Its groups are: ${Object.keys(GROUPS).join(', ')}.`);
  process.exit(2);
}

const figure = (value, unit) =>
  `${value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`;

console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()} ${release().split('-')[0]}`,
);
console.log(
  `Node ${process.versions.node}, Codex ${CODEX.new.version}, Claude Code ${CLAUDE.version}\n`,
);
console.log('| Measure | Bridge | Against | Ratio | At most |\n| --- | --- | --- | --- | --- |');
for (const name of chosen) {
  for (const { measure, unit, ours, yardstick, against, ratio, limit } of await GROUPS[name]()) {
    const isMissed = ratio > limit;
    if (isMissed) process.exitCode = 1;
    const target = limit ? `${limit}×${isMissed ? ', **missed**' : ''}` : 'No target';
    console.log(
      `| ${measure} | ${figure(ours, unit)} | ${against}: ${figure(yardstick, unit)} | ${ratio.toFixed(2)}× | ${target} |`,
    );
  }
}

if (values['search-data']) {
  console.log();
  runOrExit(process.execPath, [
    ...TYPESCRIPT,
    join(import.meta.dirname, '..', 'eval-search.ts'),
    values['search-data'],
  ]);
} else if (!values.only) console.log('\nFor the search accuracy too, add: -- --search-data=FOLDER');
