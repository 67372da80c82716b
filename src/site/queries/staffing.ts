import type { SiteStaffing } from '../../messages/queries/staffing.js';
import { type Interval, overlaps } from '../../models/time.js';
import { staffingOf } from '../../roster/unstaffed.js';
import type { DutyParts } from '../duty/duty-parts.js';

export async function staffingIn(
  { config, plan }: Pick<DutyParts, 'config' | 'plan'>,
  range: Interval,
): Promise<SiteStaffing> {
  const { directory } = plan;
  const roster = await plan.rosterReaching(range.endMs);
  return {
    consoles: config.consoles.map((console) => {
      const { known, unstaffed } = staffingOf({ roster, directory, timezone: config.site.timezone }, console, range);
      return { console: console.id, known, unstaffed: [...unstaffed] };
    }),
    openShifts: (roster.roster?.openShifts ?? [])
      .filter((shift) => overlaps(shift, range))
      .map(({ startMs, endMs, console = null }) => ({ startMs, endMs, console })),
  };
}
