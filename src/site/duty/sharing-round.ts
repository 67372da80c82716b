import { sameParts } from '../../models/last-result.js';
import { PersonMap } from '../../models/names.js';
import { MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { DutyParts } from './duty-parts.js';
import { peopleHere, shareDuty } from './duty-sharing.js';
import { hasConsole } from './placement.js';
import { peopleListed } from './shared-listing.js';
import { isOwnRoster } from './site-roster.js';

/** For each step. They keep a new roster for 1,000 people from flooding the broker or holding up the estimates. */
const MOST_CHANGED = 2;
const MOST_CHECKED = 20;
/** Two agents that were given the same console would otherwise answer each other without pause. */
const MOST_REWRITES_A_MINUTE = 5;

/** Goes through the people whose record may be behind: all of them hourly and after a new roster, and any whose record changed. */
export class SharingRound {
  private basis: readonly unknown[] = [];
  private people = new PersonMap<Set<string>>();
  private readonly waiting = new PersonMap<string>();
  private rewrites = { minute: 0, counts: new PersonMap<number>() };

  constructor(private readonly parts: DutyParts) {}

  note(operator: string): void {
    this.waiting.set(operator, operator);
  }

  /** True if it stopped short, and there may be more to do at once. */
  step(nowMs: number): boolean {
    const { records, plan } = this.parts;
    this.follow(nowMs);
    const { counts } = this.rewrites;
    let [checked, changed] = [0, 0];
    for (const id of this.waiting.values()) {
      const count = counts.get(id) ?? 0;
      if (count >= MOST_REWRITES_A_MINUTE) continue;
      const operator = plan.spelling(id);
      const before = records.of(operator).rosters;
      try {
        shareDuty(this.parts, operator, this.consolesOf(operator), nowMs);
      } finally {
        this.waiting.delete(id);
      }
      if (records.of(operator).rosters !== before) {
        counts.set(id, count + 1);
        changed++;
      }
      if (changed >= MOST_CHANGED || ++checked >= MOST_CHECKED) return true;
    }
    return false;
  }

  private follow(nowMs: number): void {
    const { plan, records, config } = this.parts;
    const minute = Math.floor(nowMs / MS_PER_MINUTE);
    if (minute !== this.rewrites.minute) this.rewrites = { minute, counts: new PersonMap() };
    const basis = [plan.filed, Math.floor(nowMs / MS_PER_HOUR)];
    if (sameParts(basis, this.basis)) return;
    this.basis = basis;
    const people = peopleHere(this.parts, nowMs);
    this.people = new PersonMap(people);
    const written = records
      .all()
      .filter(
        ({ rosters, listings }) =>
          rosters.some((roster) => isOwnRoster(config, roster)) ||
          listings.some(({ agent }) => agent === config.agentId),
      );
    for (const operator of [...people.keys(), ...written.map(({ operator }) => operator), ...peopleListed(this.parts)])
      this.note(operator);
  }

  /** A first sign-in here counts at once. */
  private consolesOf(operator: string): Set<string> {
    const { signIns, config } = this.parts;
    const signedIn = signIns.ownConsolesOf(operator).filter((console) => hasConsole(config, console));
    return new Set([...(this.people.get(operator) ?? []), ...signedIn]);
  }
}
