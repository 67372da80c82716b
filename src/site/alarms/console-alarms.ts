import type { AlarmEvent, AlarmTags, PersonAlarm } from '../../messages/alarm.js';
import { needsAcknowledgement } from '../../models/alarm-state.js';
import { lastResult } from '../../models/last-result.js';
import { MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { ConsoleState } from '../console/console-state.js';
import type { Situation } from '../console/moment.js';
import type { DutyParts } from '../duty/duty-parts.js';
import type { People } from '../people/people.js';
import type { Assessment } from '../people/person.js';
import type { AlarmBook } from './alarm-book.js';
import type { CheckInPlaces } from './check-in-places.js';
import {
  type Condition,
  checkInCondition,
  faultCondition,
  lookAheadConditions,
  personConditions,
} from './conditions.js';

/** Early enough for a nap or a swap. */
const NOTICE_BEFORE_SHIFT_MS = 8 * MS_PER_HOUR;
const LONGEST_LOOK_MS = 24 * MS_PER_HOUR;

export interface AlarmParts extends Pick<DutyParts, 'config' | 'plan'> {
  readonly alarms: AlarmBook;
  readonly people: People;
  readonly places: CheckInPlaces;
}

/** A situation, with what it did to the console's alarms. */
export interface Alarmed extends Situation {
  readonly events: readonly AlarmEvent[];
  /** The latest event of each alarm and notice that is not normal. */
  readonly open: AlarmEvent[];
  readonly tags: AlarmTags;
}

/** Gathers one console's conditions for the alarm book. */
export class ConsoleAlarms {
  private readonly ahead = lastResult<Condition[]>();

  constructor(
    private readonly state: ConsoleState,
    private readonly parts: AlarmParts,
  ) {}

  update(situation: Situation): Alarmed {
    const { alarms, config } = this.parts;
    const { console, timeMs, people, upset } = situation;
    const personal = people.flatMap(({ assessment }) => personConditions(assessment, config.alarms));
    const conditions = [
      ...personal,
      ...this.checkInsAround(situation),
      ...this.lookAhead(situation),
      ...this.faultConditions(),
    ];
    const events = alarms.update(console, timeMs, conditions, upset);

    const open = alarms.openAt(console);
    const count = (test: (event: AlarmEvent) => boolean): number => open.filter(test).length;
    const plain = (type: PersonAlarm): boolean | null => {
      const known = personal.flatMap((condition) => (condition.type === type ? (condition.holds(false) ?? []) : []));
      return known.length > 0 ? known.includes(true) : null;
    };
    const tags = {
      alarmCount: count(({ severity, state }) => severity === 'alarm' && state !== 'shelved'),
      unacknowledgedCount: count(({ state }) => needsAcknowledgement(state)),
      noticeCount: count(({ state }) => state === 'active'),
      fatigueCondition: plain('fatigue'),
      shortSleepCondition: plain('short-sleep'),
      hoursCondition: plain('hours'),
      faultCondition: this.state.allFaults().length > 0,
    };
    return { ...situation, events, open, tags };
  }

  /** Of those who are not here, but whose nearest duty is. Far from any duty, short sleep waits for the next. */
  private checkInsAround({ console, timeMs, people }: Situation): Condition[] {
    if (this.state.sharedFaults.has('clock')) return [];
    return this.parts.places
      .at(console, timeMs)
      .filter(({ operator }) => !people.some(({ person }) => person.id === operator))
      .map(({ operator, isNearDuty }) =>
        checkInCondition(this.parts.people.get(operator).assess(timeMs), { withSleep: isNearDuty }),
      );
  }

  /** A fault of the whole agent alarms once, at its first console, and not in a flood. */
  private faultConditions(): Condition[] {
    const { settings, sharedFaults } = this.state;
    const { config } = this.parts;
    const shared = config.consoles[0]?.id === settings.id ? sharedFaults.list() : [];
    return [
      ...this.state.faults.list().map((fault) => faultCondition(fault, settings.id)),
      ...shared.map((fault) => faultCondition(fault, config.agentId)),
    ];
  }

  /** Looking ahead is the costly part, and once a minute is enough. */
  private lookAhead({ timeMs, people }: Situation): Condition[] {
    if (this.state.sharedFaults.has('clock')) return [];
    const present = people.map(({ assessment }) => assessment);
    const ids = present.map(({ operator }) => operator).sort();
    const basis = [Math.floor(timeMs / MS_PER_MINUTE), this.parts.people.erasures, this.parts.plan.roster, ...ids];
    return this.ahead(basis, () => this.conditionsAhead(present, timeMs));
  }

  private conditionsAhead(present: readonly Assessment[], timeMs: number): Condition[] {
    const due = this.state.staffing
      .shiftsDue({ startMs: timeMs, endMs: timeMs + NOTICE_BEFORE_SHIFT_MS })
      .filter(({ startMs }) => startMs > timeMs);
    const duties = [
      ...present.map((assessment) => ({ assessment, duty: { startMs: timeMs, endMs: assessment.dutyEndMs } })),
      ...due.map((duty) => ({
        assessment:
          present.find(({ operator }) => operator === duty.operator) ??
          this.parts.people.get(duty.operator).assess(timeMs),
        duty,
      })),
    ];
    return duties.flatMap(({ assessment, duty: { startMs, endMs } }) =>
      lookAheadConditions(assessment, { startMs, endMs: Math.min(endMs, timeMs + LONGEST_LOOK_MS) }, this.parts),
    );
  }
}
