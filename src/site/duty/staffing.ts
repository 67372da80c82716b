import type { ConsoleSettings } from '../../config/schema.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import { instant } from '../../roster/roster-index.js';
import type { Presence } from '../../store/presence-log.js';
import { isMove, type PersonSignIn } from '../../store/sign-in-log.js';
import type { DutyParts } from './duty-parts.js';
import { ListeningClock, type ListeningParts } from './listening-clock.js';
import { openConsoles, shiftsDueAt, shiftsPlacedAt } from './placement.js';
import { holds, signedInAt, signIn, signOut } from './sign-ins.js';
import { shiftsOf } from './site-roster.js';

/** Speech in the last minutes of a shift may be the start of overtime. */
const END_OF_SHIFT_GRACE_MS = 10 * MS_PER_MINUTE;
/** A call may run on past the moment at which its speaker is relieved. */
const LONGEST_CALL_MS = MS_PER_MINUTE;
const PRESUMED_SHIFT_MS = 12 * MS_PER_HOUR;
/** Past this, speech at an unrostered console is more likely somebody else's than overtime. */
const LONGEST_HOLDOVER_MS = 12 * MS_PER_HOUR;
/** Someone who signs in this close to another person's shift is covering it. */
export const EARLY_ARRIVAL_MS = MS_PER_HOUR;

export interface Attendance {
  readonly operators: readonly string[];
  /** Why it is not sure who is speaking. No voice is analysed while there is doubt. */
  readonly doubt?: string;
}

const NOBODY: Attendance = { operators: [] };
const SEVERAL = 'several people at this console';
const HOLDOVER = 'speech after the rostered end: is the same person still here?';
const UNHEARD = 'no audio: is the same person still here?';
export const WRONG_PERSON = 'is the right person signed in?';

const distinct = (people: readonly { operator: string }[]): string[] => [
  ...new Set(people.map(({ operator }) => operator)),
];

/** Decides who is at one console: first from sign-ins, then from the roster and the config, then from what was heard. */
export class Staffing {
  readonly listening: ListeningClock;

  constructor(
    private readonly console: ConsoleSettings,
    private readonly parts: DutyParts & ListeningParts,
  ) {
    this.listening = new ListeningClock(console.id, parts);
  }

  onDutyAt(timeMs: number): Attendance {
    const signIns = signedInAt(this.parts, this.console.id, timeMs);
    if (signIns.some(({ joined }) => !joined)) return this.signedIn(signIns, timeMs);
    const others = this.withoutSignIn(timeMs);
    if (signIns.length === 0) return others;
    const operators = [...new Set([...others.operators, ...distinct(signIns)])];
    return operators.length > 1 ? { operators, doubt: SEVERAL } : { operators };
  }

  private withoutSignIn(timeMs: number): Attendance {
    const rostered = this.rosteredAt(timeMs);
    if (rostered.operators.length > 0) return rostered;
    const latest = this.parts.presence
      .latestAt(this.console.id, timeMs)
      .filter((span) => !this.hasLeftSince(span, timeMs));
    const present = latest.filter((span) => this.stillHolds(span, timeMs));
    if (present.length > 0) return this.unrostered(distinct(present), timeMs);
    const unheard = latest.filter(
      (span) =>
        span.kind === 'speech' &&
        this.stillHolds(span, this.listening.at(timeMs)) &&
        !this.isRostered(span.operator, span.endMs) &&
        timeMs - span.endMs < LONGEST_HOLDOVER_MS,
    );
    const { operators } = this.unrostered(distinct(unheard), timeMs);
    return operators.length > 0 ? { operators, doubt: UNHEARD } : NOBODY;
  }

  /** Whom speech at `timeMs` belongs to. Unlike `onDutyAt`, it can bring someone back on duty. */
  speakersAt(timeMs: number): Attendance {
    const onDuty = this.onDutyAt(timeMs);
    if (onDuty.operators.length > 0) return onDuty;
    if (this.console.operator !== undefined) return this.unrostered([this.console.operator], timeMs);
    const recent = this.shiftsHere({ startMs: timeMs - this.parts.config.duty.lapseAfter, endMs: timeMs });
    const lastEndMs = Math.max(...recent.map(({ endMs }) => endMs));
    const outgoing = recent.filter(({ operator, endMs }) => endMs === lastEndMs && !this.hasLeft(operator, endMs - 1));
    return this.unrostered(distinct(outgoing), timeMs);
  }

  /** Counts the speech as duty for whoever may have spoken it. */
  hear({ startMs, endMs }: Interval, speakers = this.speakersAt(startMs).operators): void {
    for (const operator of speakers) {
      this.parts.presence.record({ operator, console: this.console.id, kind: 'speech', startMs, endMs });
      this.listening.noteSpeech(endMs);
    }
  }

  /** Whoever this relieves has left, and does not come back by the roster when the reliever goes. */
  signIn(operator: string, timeMs: number, joins: boolean): void {
    const before = this.onDutyAt(timeMs).operators;
    signIn(this.parts, operator, this.console.id, timeMs, joins);
    const staying = [operator, ...this.onDutyAt(timeMs).operators];
    for (const other of before) if (!staying.includes(other)) signOut(this.parts, other, this.console.id, timeMs);
  }

  /** With no roster and no recent speech, the console's named operator is taken to be there when the agent starts. */
  presumeOperator(timeMs: number): void {
    const { operator, id } = this.console;
    if (operator === undefined || this.parts.plan.roster.covers(operator, timeMs)) return;
    const seen = this.parts.presence.ofOperator(operator, timeMs).filter(({ console }) => console === id);
    if (seen.some(({ endMs }) => timeMs - endMs < MS_PER_DAY)) return;
    this.parts.presence.record({ operator, console: id, kind: 'presumed', startMs: timeMs, endMs: timeMs });
  }

  /** The rostered shifts that touch `span` at this console, in order. */
  shiftsDue(span: Interval): Shift[] {
    return shiftsDueAt(this.parts, this.console, span);
  }

  /** A sign-in from before the next person's shift may be a holdover or may be forgotten, so both people count. */
  private signedIn(signIns: readonly PersonSignIn[], timeMs: number): Attendance {
    const operators = distinct(signIns);
    const due = this.shiftsDue(instant(timeMs));
    // Someone who is due here anyway covers nobody else's shift.
    const covering = signIns.filter(({ operator, joined }) => !joined && !distinct(due).includes(operator));
    const expected = due.filter(
      (shift) =>
        !operators.includes(shift.operator) &&
        !covering.some((signIn) => this.isMeantFor(signIn, shift)) &&
        !this.hasLeft(shift.operator, timeMs),
    );
    if (expected.length > 0) {
      const doubt = due.some(({ operator }) => operators.includes(operator)) ? SEVERAL : WRONG_PERSON;
      return { operators: [...operators, ...distinct(expected)], doubt };
    }
    return operators.length > 1 ? { operators, doubt: SEVERAL } : { operators };
  }

  /** A sign-in in the last hour of one's own shift, as after a break, says nothing about the next shift. */
  private isMeantFor({ operator, startMs }: PersonSignIn, shift: Shift): boolean {
    if (startMs >= shift.startMs) return true;
    return shift.startMs - startMs <= EARLY_ARRIVAL_MS && !this.isRostered(operator, startMs);
  }

  private rosteredAt(timeMs: number): Attendance {
    const named = this.console.operator;
    const operators = distinct(this.shiftsDue(instant(timeMs))).filter((operator) => !this.hasLeft(operator, timeMs));
    if (operators.length > 1) return { operators, doubt: SEVERAL };
    if (named !== undefined && operators[0] !== named)
      return { operators, doubt: 'roster and config name different people' };
    const couldBeElsewhere =
      named === undefined && !this.parts.plan.roster.placesPeople && openConsoles(this.parts).length > 1;
    return couldBeElsewhere ? { operators, doubt: 'roster names no console' } : { operators };
  }

  private shiftsHere(span: Interval): Shift[] {
    return shiftsPlacedAt(this.parts, this.console, span);
  }

  private unrostered(candidates: readonly string[], timeMs: number): Attendance {
    const operators = candidates.filter((operator) => !this.hasLeft(operator, timeMs));
    const named = this.console.operator;
    if (named !== undefined) return operators.includes(named) ? { operators: [named] } : NOBODY;
    const recently = distinct(this.shiftsHere({ startMs: timeMs - LONGEST_HOLDOVER_MS, endMs: timeMs }));
    const heldOver = operators.filter((operator) => !this.isRostered(operator, timeMs) && recently.includes(operator));
    return heldOver.length > 0 ? { operators: heldOver, doubt: HOLDOVER } : NOBODY;
  }

  /** Signed out, relieved or signed in somewhere else. Each lasts for the rest of a rostered shift. */
  private hasLeft(operator: string, timeMs: number): boolean {
    const departure = this.departure(operator, timeMs);
    if (!departure) return false;
    const endMs = departure.endMs ?? Infinity;
    const isMoved = departure.console !== this.console.id;
    const shift = this.parts.plan.roster.shiftsOf(operator, instant(timeMs)).at(0);
    if (shift) return shift.startMs <= endMs && (!isMoved || this.isMeantFor(departure, shift));
    return isMoved ? holds(this.parts, departure, timeMs) : timeMs - endMs < LONGEST_BREAK_MS;
  }

  /** What was heard or presumed before a person left does not bring them back. */
  private hasLeftSince({ operator, endMs: seenMs }: Presence, timeMs: number): boolean {
    const departure = this.departure(operator, timeMs);
    if (!departure) return false;
    const leftMs = departure.console === this.console.id ? (departure.endMs ?? Infinity) : departure.startMs;
    return seenMs <= leftMs + LONGEST_CALL_MS;
  }

  /** The sign-out here or the sign-in elsewhere that the person has not come back from. */
  private departure(operator: string, timeMs: number): PersonSignIn | undefined {
    const { parts, console } = this;
    const watchesBoth = (other: string): boolean =>
      operator === console.operator &&
      parts.config.consoles.some((named) => named.id === other && named.operator === operator);
    const last = parts.signIns
      .ofOperator(operator, timeMs)
      .findLast((signIn) => signIn.console === console.id || (isMove(signIn) && !watchesBoth(signIn.console)));
    const isHere = last?.console === console.id;
    return isHere && !(last.signedOut && (last.endMs ?? Infinity) <= timeMs) ? undefined : last;
  }

  private stillHolds({ operator, kind, endMs }: Presence, timeMs: number): boolean {
    if (kind === 'presumed')
      return timeMs - endMs < PRESUMED_SHIFT_MS && !this.parts.plan.roster.covers(operator, timeMs);
    return (
      timeMs - endMs < (this.isRostered(operator, endMs) ? END_OF_SHIFT_GRACE_MS : this.parts.config.duty.lapseAfter)
    );
  }

  private isRostered(operator: string, timeMs: number): boolean {
    return shiftsOf(this.parts, operator, instant(timeMs)).length > 0;
  }
}
