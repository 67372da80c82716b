import type { SiteStaffing } from '../../messages/queries/staffing.js';
import { type Interval, overlaps } from '../../models/time.js';
import { staffingOf } from '../../roster/unstaffed.js';
import type { DutyParts } from '../duty/duty-parts.js';

export function staffingIn({ config, plan }: Pick<DutyParts, 'config' | 'plan'>, range: Interval): SiteStaffing {
  const { roster, directory } = plan;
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
