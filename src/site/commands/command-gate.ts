import { InputError } from '../../errors.js';
import { formatUtc } from '../../files/time-text.js';
import type { Logger } from '../../log.js';
import type { AlarmEvent } from '../../messages/alarm.js';
import {
  type Command,
  type CommandDelivery,
  type CommandReply,
  commandIdOf,
  commandSchema,
} from '../../messages/command.js';
import { SCHEMA } from '../../messages/console.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { type CommandParts, carryOut } from './carry-out.js';

/** Far above what people do. Past it refusals go unrecorded, so that a faulty sender cannot fill the disk. */
const MAX_REFUSALS_A_MINUTE = 60;
const MAX_ACCEPTED_A_MINUTE = 600;
const LONGEST_REASON = 200;

export interface CommandOutcome {
  /** Left out when a flood of refusals goes unanswered. */
  readonly reply?: CommandReply;
  readonly events: readonly AlarmEvent[];
  /** The console's alarms and notices that are not normal afterwards. */
  readonly open: AlarmEvent[];
}

export interface GateParts extends CommandParts {
  readonly log: Logger;
}

/** Checks, carries out and logs one console's commands. */
export class CommandGate {
  private tally = { minute: 0, accepted: 0, refused: 0 };

  constructor(private readonly parts: GateParts) {}

  /** `receivedMs` is the wall clock's time, and `nowMs` the console's, which differs when it plays a recording. */
  submit(delivery: CommandDelivery, receivedMs: number, nowMs: number): CommandOutcome {
    return { ...this.judge(delivery, receivedMs, nowMs), open: this.parts.alarms.openAt(this.parts.console) };
  }

  private judge(delivery: CommandDelivery, receivedMs: number, nowMs: number): Omit<CommandOutcome, 'open'> {
    const minute = Math.floor(receivedMs / MS_PER_MINUTE);
    if (minute !== this.tally.minute) this.tally = { minute, accepted: 0, refused: 0 };
    let command: Command | undefined;
    try {
      command = parse(delivery);
      if ('operator' in command && command.operator) command.operator = this.parts.plan.spelling(command.operator);
      this.authorise(command, delivery.via, receivedMs, nowMs);
      const events = carryOut(command, this.parts, nowMs);
      this.tally.accepted++;
      return { events, reply: this.record(delivery, command, null, nowMs, events[0]?.operator) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (++this.tally.refused > MAX_REFUSALS_A_MINUTE) return { events: [] };
      return { events: [], reply: this.record(delivery, command, error.message.slice(0, LONGEST_REASON), nowMs) };
    }
  }

  private authorise(
    { action, time, id }: Command,
    via: CommandDelivery['via'],
    receivedMs: number,
    nowMs: number,
  ): void {
    const { config, actions, console } = this.parts;
    const { allow, maxAge } = config.commands;
    if (via !== 'page' && !allow.includes(action))
      throw new InputError(`${action} is not in the config's commands.allow`);
    if (this.tally.accepted >= MAX_ACCEPTED_A_MINUTE) {
      throw new InputError(`a console takes ${MAX_ACCEPTED_A_MINUTE} commands a minute at most`);
    }
    if (Math.abs(receivedMs - Date.parse(time)) > maxAge) {
      throw new InputError(`stale: its time is more than ${maxAge / MS_PER_SECOND} s from the agent's clock`);
    }
    if (id !== undefined && actions.hasAcceptedCommand(console, id, nowMs - 2 * maxAge)) {
      throw new InputError('a command with this id has been carried out already');
    }
  }

  private record(
    delivery: CommandDelivery,
    command: Command | undefined,
    reason: string | null,
    nowMs: number,
    subject: string | null = null,
  ): CommandReply {
    const { via, console } = delivery;
    const { actions, log } = this.parts;
    const reply: CommandReply = {
      schema: SCHEMA,
      time: formatUtc(nowMs),
      console,
      id: ('command' in delivery ? commandIdOf(delivery.command) : undefined) ?? null,
      action: command?.action ?? null,
      accepted: reason === null,
      reason,
    };
    const operator = subject ?? (command && this.personNamedIn(command)) ?? null;
    actions.add({ timeMs: nowMs, console, operator, kind: 'command', entry: { ...logged(command), ...reply, via } });
    if (reason === null) log.info({ console, via, action: reply.action }, 'Command carried out');
    else log.warn({ console, via, action: reply.action }, `Command ignored: ${reason}`);
    return reply;
  }

  /** The entry is filed under them, so that their export and erasure find it. */
  private personNamedIn(command: Command): string | undefined {
    if ('operator' in command) return command.operator;
    const subject = 'alarm' in command ? command.alarm?.slice(command.alarm.indexOf('/') + 1) : undefined;
    const operator = subject && this.parts.plan.spelling(subject);
    return operator && this.parts.plan.knows(operator) ? operator : undefined;
  }
}

/** The log is filed under one person, so it does not name a second. Its `reason` is the reply's. */
function logged(command: Command | undefined): object | undefined {
  if (command?.action === 'swap') return { ...command, with: undefined };
  return command?.action === 'deviation' ? { ...command, note: command.note ?? command.reason } : command;
}

function parse(delivery: CommandDelivery): Command {
  if ('refusal' in delivery) throw new InputError(delivery.refusal);
  const { data, error } = commandSchema.safeParse(delivery.command, {
    error: ({ input }) => (input === undefined ? 'is missing' : undefined),
  });
  if (data) return data;
  throw new InputError(
    error.issues.map(({ path, message }) => `${path.join('.') || 'command'}: ${message}`).join('; '),
  );
}
