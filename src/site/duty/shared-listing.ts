import { laterThan } from '../../messages/record.js';
import { type AgentListing, listingText, MOST_ABSENCES } from '../../messages/shared-duty.js';
import { MS_PER_DAY } from '../../models/time.js';
import type { RosterParts } from './site-roster.js';

const NOTHING = { absences: [] };

/** Everyone of whom this agent's config or roster may have details or absences. */
export const peopleListed = ({ config, plan }: RosterParts): string[] => {
  const { people = [], absences = [] } = plan.filed.roster ?? {};
  return [...[...config.operators, ...people].map(({ id }) => id), ...absences.map(({ operator }) => operator)];
};

export const absencesElsewhere = ({ config, records }: RosterParts, operator: string): AgentListing['absences'] =>
  records.of(operator).listings.flatMap(({ agent, absences }) => (agent === config.agentId ? [] : absences));

/** Makes the person's record say what this agent's files do. Agents may read the same files, so none repeats another. */
export function shareListing(parts: RosterParts, operator: string, nowMs: number): void {
  const { config, records } = parts;
  const { listings, erasedAtMs } = records.of(operator);
  const before = listings.find(({ agent }) => agent === config.agentId);
  const own = ownListing(parts, operator, nowMs);
  const isSaidElsewhere = listings.some((other) => other !== before && listingText(other) === listingText(own));
  const wanted = isSaidElsewhere ? NOTHING : own;
  if ([own, wanted].map(listingText).includes(listingText(before ?? NOTHING))) return;
  const stampMs = laterThan([...listings.map(({ stampMs }) => stampMs), erasedAtMs], nowMs);
  records.add(operator, { listings: [{ agent: config.agentId, stampMs, ...wanted }] });
}

function ownListing(
  { plan, records }: RosterParts,
  operator: string,
  nowMs: number,
): Omit<AgentListing, 'agent' | 'stampMs'> {
  const { erasedAtMs } = records.of(operator);
  // A name that is left in a file does not undo the erasure of someone who no longer works here.
  if (erasedAtMs !== null && plan.filed.shiftsOf(operator, { startMs: erasedAtMs, endMs: Infinity }).length === 0)
    return NOTHING;
  const absences = plan.filed
    .absencesOf(operator)
    .filter(({ endMs }) => endMs > nowMs - MS_PER_DAY)
    .slice(0, MOST_ABSENCES)
    .map(({ startMs, endMs, kind }) => ({ startMs, endMs, kind }));
  return { ...plan.directory.ownDetailsOf(operator), absences };
}
