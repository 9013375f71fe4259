import { paragraphs } from '../../base/text.ts';
import { reviewKind } from '../../judges/review/kind.ts';
import { fileKind } from '../../kinds/file.ts';
import { imageKind } from '../../kinds/image.ts';
import type {
  Collector,
  Deliverables,
  Kind,
  PlannedKind,
  Planning,
  Workplace,
} from '../../kinds/kind.ts';
import { structuredKind } from '../../kinds/structured.ts';

const KINDS = { image: imageKind, file: fileKind, structured: structuredKind, review: reviewKind };

type KindName = keyof typeof KINDS;

export async function prepareKinds(planning: Planning): Promise<Deliverables> {
  let all: Deliverables = { kinds: [], ownWrites: [], warnings: [] };
  for (const name of Object.keys(KINDS) as KindName[]) {
    const prepared = await KINDS[name].prepare(planning);
    if (!prepared) continue;
    const { spec, notes, ownWrites = [], warnings = [], ...rest } = prepared;
    all = {
      ...all,
      ...rest,
      kinds: [...all.kinds, { name, spec }],
      notes: paragraphs([all.notes, notes]),
      ownWrites: [...all.ownWrites, ...ownWrites],
      warnings: [...all.warnings, ...warnings],
    };
  }
  return all;
}

export function startKinds(planned: PlannedKind[], workplace: Workplace): Collector[] {
  return planned.map(({ name, spec }) => (KINDS[name] as Kind).start(spec, workplace));
}
