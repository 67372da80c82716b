import { InputError } from '../../errors.js';
import type { AlarmEvent } from '../../messages/alarm.js';
import { CONSOLE_TAKEN, type Command } from '../../messages/command.js';
import { type AlarmStatus, acknowledge, needsAcknowledgement, shelve } from '../../models/alarm-state.js';
import { MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { Stores } from '../../store/stores.js';
import type { AlarmBook } from '../alarms/alarm-book.js';
import { signOut } from '../duty/sign-ins.js';
import type { Staffing } from '../duty/staffing.js';
import { type EntryParts, recordEntry } from './record-entry.js';

/** An upset that nobody ends must not hold notices for a whole shift. */
const LONGEST_UPSET_MINUTES = 240;

export interface CommandParts extends EntryParts, Pick<Stores, 'upsets' | 'actions'> {
  readonly staffing: Staffing;
  readonly alarms: AlarmBook;
}

/** Does what a checked command says at one console, or throws an InputError that says why not. */
export function carryOut(command: Command, parts: CommandParts, nowMs: number): AlarmEvent[] {
  const { console, staffing, plan, upsets } = parts;
  switch (command.action) {
    case 'sign-in':
      if (!plan.knows(command.operator)) throw new InputError(plan.whyUnknown(command.operator));
      if (command.ifFree && staffing.onDutyAt(nowMs).operators.some((id) => id !== command.operator))
        throw new InputError(CONSOLE_TAKEN);
      staffing.signIn(command.operator, nowMs, command.join);
      return [];
    case 'sign-out': {
      const leaving = staffing.onDutyAt(nowMs).operators.filter((id) => id === (command.operator ?? id));
      if (leaving.length === 0)
        throw new InputError(`${command.operator ? 'that operator is not' : 'nobody is'} at this console`);
      for (const operator of leaving) signOut(parts, operator, console, nowMs);
      return [];
    }
    case 'upset':
      if (command.minutes > LONGEST_UPSET_MINUTES)
        throw new InputError(`an upset lasts ${LONGEST_UPSET_MINUTES} minutes at most; renew it`);
      upsets.setEnd(console, nowMs, nowMs + Math.round(command.minutes * MS_PER_MINUTE));
      return [];
    case 'acknowledge':
    case 'shelve':
    case 'unshelve':
    case 'note':
      return actOnAlarms(command, parts, nowMs);
    default:
      recordEntry(command, parts, nowMs);
      return [];
  }
}

function actOnAlarms(
  command: Extract<Command, { action: 'acknowledge' | 'shelve' | 'unshelve' | 'note' }>,
  { alarms: book, actions, console, config }: CommandParts,
  nowMs: number,
): AlarmEvent[] {
  const named = book.openAt(console).filter(({ alarm }) => alarm === (command.alarm ?? alarm));
  // An alarm may end while its note is being written, which is then logged with the command.
  if (named.length === 0 && command.action === 'note' && command.alarm) {
    if (actions.hasAlarm(console, command.alarm, nowMs - MS_PER_HOUR)) return [];
  }
  if (named.length === 0) throw new InputError(`no ${command.alarm ? 'such ' : ''}alarm stands at this console`);
  const apply = (
    alarms: readonly AlarmEvent[],
    change: (status: AlarmStatus) => AlarmStatus,
    refusal: string,
  ): AlarmEvent[] => {
    if (alarms.length === 0) throw new InputError(refusal);
    return alarms.flatMap(({ alarm }) => book.act(alarm, nowMs, change, command));
  };
  if (command.action === 'note') return named.flatMap(({ alarm }) => book.act(alarm, nowMs, (same) => same, command));
  if (command.action === 'acknowledge') {
    return apply(
      named.filter(({ state }) => needsAcknowledgement(state)),
      acknowledge,
      'nothing is waiting to be acknowledged',
    );
  }
  if (command.action === 'unshelve') {
    return apply(
      named.filter(({ state }) => state === 'shelved'),
      (status) => shelve(status, nowMs),
      'that alarm is not shelved',
    );
  }
  const forMs = Math.round(command.minutes * MS_PER_MINUTE);
  const { longestShelve } = config.alarms;
  const refusal = `an alarm is shelved for ${longestShelve / MS_PER_MINUTE} minutes at most`;
  return apply(forMs <= longestShelve ? named : [], (status) => shelve(status, nowMs + forMs), refusal);
}
