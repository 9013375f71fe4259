import { redactDeep } from '../base/redact.ts';
import { oneLine, paragraphs } from '../base/text.ts';
import { type Cleaning, clean } from '../jobs/clean/clean.ts';
import type { HoldingKind } from '../jobs/clean/holdings.ts';
import { formatBytes } from '../tasks/disk-use.ts';
import { NAMING_FIELDS } from '../tasks/result.ts';
import { userStore } from '../tasks/store.ts';
import { lookOf, printable, printableJson } from '../tools/wording/printable.ts';
import type { Values } from './flags.ts';
import { terminalHost } from './host.ts';
import { fit, wrap } from './layout.ts';

type Holdings = Cleaning['holdings'];

const HEADINGS: Record<HoldingKind, string> = {
  caches: 'Package and build caches',
  settled: 'Records of tasks that are settled, or changed nothing',
  running: 'Running tasks',
  unsettled: 'Unsettled work: worktrees, and what undo needs',
  saved: 'Saved copies of what was replaced or dropped',
};

function total(holdings: Holdings): string {
  return formatBytes(holdings.reduce((sum, { bytes }) => sum + bytes, 0));
}

function taskLine({ taskId, bytes, title = '', cwd = '' }: Holdings[number]): string {
  const line = `  ${taskId}  ${formatBytes(bytes).padStart(10)}  ${oneLine(title, 40)}  ${cwd}`;
  return fit(line, lookOf(process.stdout).columns);
}

/** Tasks are listed one by one where they must be named to be freed. */
function table(holdings: Holdings): string {
  const lines = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const own = holdings.filter((holding) => holding.kind === kind);
    const listed = kind === 'caches' || kind === 'settled' ? [] : own;
    return own.length > 0 ? [`${heading}: ${total(own)}`, ...listed.map(taskLine)] : [];
  });
  return lines.join('\n');
}

function render({ home, holdings }: Cleaning, taskIds: string[], frees: boolean): string {
  const kept = holdings.filter(({ isFreed }) => !isFreed);
  const chosen = holdings.filter(({ isChosen }) => isChosen);
  const again = `"${['codex-bridge clean', ...taskIds, '--yes'].join(' ')}"`;
  if (!frees && taskIds.length > 0)
    return paragraphs([table(chosen), `${again} removes this for good.`]);
  return paragraphs([
    frees && `Freed ${total(holdings.filter(({ isFreed }) => isFreed))}.`,
    `${home} holds ${total(kept)}.`,
    table(kept),
    !frees &&
      `${again} frees ${total(chosen)}: the settled records, and the caches unless a task is running. Those tasks can then no longer be shown, continued, undone or applied.`,
    kept.some(({ kind }) => kind === 'unsettled' || kind === 'saved') &&
      'Unsettled work and saved copies go only by name: "codex-bridge clean ID --yes".',
  ]);
}

/** It reads no setting, so that it works whatever is wrong with them. */
export async function cleanCommand({ yes, json }: Values, taskIds: string[]): Promise<number> {
  const store = userStore();
  const cleaning = await clean(store, { taskIds, frees: !!yes }, terminalHost().signal);
  const shown = redactDeep(cleaning, false, NAMING_FIELDS);
  const text = wrap(printable(render(shown, taskIds, !!yes)), lookOf(process.stdout).columns);
  console.log(json ? printableJson(shown) : text);
  if (!json)
    for (const { message } of shown.warnings) console.error(printable(`Warning: ${message}`));
  return 0;
}
