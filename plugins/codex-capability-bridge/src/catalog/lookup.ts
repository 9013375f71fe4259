import { basename, dirname } from 'node:path';
import { IMAGE_SKILL } from '../agents/agent.ts';
import { BridgeError, invalid } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { ASK_USER, advise, SEARCH } from '../base/next.ts';
import { listSome, oneLine } from '../base/text.ts';
import type { Capability } from './capabilities.ts';
import type { Catalog } from './discover.ts';
import { rank } from './search/rank.ts';
import { isOneSlipApart } from './search/spelling.ts';

export interface Match
  extends Pick<Capability, 'id' | 'name' | 'description' | 'source' | 'executable' | 'reason'> {
  score: number;
}

/** The descriptions of one result share this room, so that long ones do not crowd out entries. */
const DESCRIPTION_CHARS = 18_000;

/** Executable matches first. With nothing to look for, the whole catalogue. */
export function search(
  catalog: Catalog,
  query: string,
  keywords: string[],
  limit: number,
): { matches: Match[]; total: number } {
  const isListing = !query.trim() && keywords.length === 0;
  const ranked = isListing
    ? catalog.capabilities.map((doc) => ({ doc, score: 0 }))
    : rank(catalog.index, query, keywords);
  const [best] = ranked;
  ranked.sort((one, other) => Number(other.doc.executable) - Number(one.doc.executable));
  const shown = ranked.slice(0, limit);
  // The caller must learn that the right skill exists and is switched off, or it would settle for a wrong one.
  if (best && !isListing && limit > 1 && !shown.includes(best)) shown[limit - 1] = best;
  const room = Math.floor(DESCRIPTION_CHARS / Math.min(shown.length, LIMITS.listEntries));
  const matches = shown.map(({ doc, score }) => {
    const { id, name, source, executable, reason } = doc;
    const description = oneLine(doc.description, room);
    return {
      id,
      name,
      description,
      source,
      executable,
      reason,
      score: Math.round(score * 100) / 100,
    };
  });
  return { matches, total: ranked.length };
}

const ownName = ({ name }: Capability): string => name.slice(name.indexOf(':') + 1).toLowerCase();

/** The capability that `wanted` names: an id, or a name that only one has. */
export function findCapability(catalog: Catalog, wanted: string): Capability {
  const { capabilities } = catalog;
  const exact =
    capabilities.find(({ id }) => id === wanted) ??
    capabilities.find(({ name, source }) => `${name}@${source}` === wanted);
  if (exact) return exact;
  const loose = wanted.trim().replace(/^\$/, '').toLowerCase();
  const named = capabilities.filter(
    (capability) => capability.id.toLowerCase() === loose || ownName(capability) === loose,
  );
  if (named[0] && named.length === 1) return named[0];
  if (named.length > 1) {
    const ids = listSome(named.map(({ id }) => id));
    throw invalid(`"${wanted}" is ambiguous: ${ids}.`, `Call again with one full id: ${ids}.`);
  }
  const broken = catalog.problems.find(
    ({ path }) => basename(dirname(path)).toLowerCase() === loose,
  );
  if (broken) {
    throw new BridgeError(
      'not_found',
      `Codex cannot load ${broken.path}: ${broken.message}`,
      'Correct that file, then try again.',
    );
  }
  if (catalog.codexError) throw catalog.codexError;
  if (loose === IMAGE_SKILL) {
    throw new BridgeError(
      'not_found',
      `Codex has no capability "${wanted}", which is one of its built-in skills.`,
      advise`${ASK_USER} remove the folder skills/.system from Codex's home (~/.codex), then try again. Codex writes it anew.`,
    );
  }
  const misspelt = capabilities.filter(
    (capability) =>
      isOneSlipApart(ownName(capability), loose) || isOneSlipApart(capability.id, loose),
  );
  const similar = new Set(
    [...misspelt, ...rank(catalog.index, wanted, []).map(({ doc }) => doc)].map(({ id }) => id),
  );
  const hint = similar.size > 0 ? ` Did you mean: ${[...similar].slice(0, 3).join(', ')}?` : '';
  throw new BridgeError(
    'not_found',
    `Codex has no capability "${wanted}".${hint}`,
    advise`Use an id that ${SEARCH} returns.`,
  );
}

/** As `findCapability`, but it must be able to run. The turn checks the image tool itself, afresh and for its own model. */
export function findRunnable(catalog: Catalog, wanted: string): Capability {
  if (catalog.codexError) throw catalog.codexError;
  const capability = findCapability(catalog, wanted);
  const lacksOnlyImageTool =
    capability.mode === 'host-tool' && capability.enabled && catalog.lacksImageTool;
  if (capability.executable || lacksOnlyImageTool) return capability;
  throw new BridgeError(
    'agent_unavailable',
    `"${capability.id}" is not executable. ${capability.reason}`,
    advise`${ASK_USER} enable it as the message says, or choose another capability.`,
  );
}
