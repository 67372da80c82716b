import type { Config, ConsoleSettings } from '../config/schema.js';
import type { Logger } from '../log.js';
import type { AlarmEvent } from '../messages/alarm.js';
import { FaultList } from '../messages/faults.js';
import type { Names } from '../models/names.js';
import type { Database } from '../store/database.js';
import { openStores, type Stores } from '../store/stores.js';
import { AlarmBook } from './alarms/alarm-book.js';
import { CheckInPlaces } from './alarms/check-in-places.js';
import { ConsoleAlarms } from './alarms/console-alarms.js';
import { CommandGate } from './commands/command-gate.js';
import { ConsoleState } from './console/console-state.js';
import type { DutyParts } from './duty/duty-parts.js';
import { Plan } from './duty/plan.js';
import { readNamedModels } from './learning/model-file.js';
import { SiteLearning } from './learning/site-learning.js';
import { People } from './people/people.js';

/** One console's own parts. */
export interface Desk {
  readonly state: ConsoleState;
  readonly alarms: ConsoleAlarms;
  readonly gate: CommandGate;
  readonly speechExpiresMs: number;
}

/** What an agent's consoles share. */
export interface SharedParts {
  readonly stores: Stores;
  readonly duty: DutyParts;
  readonly faults: FaultList;
  readonly learning: SiteLearning;
  readonly people: People;
  readonly alarms: AlarmBook;
  desk(console: ConsoleSettings): Desk;
}

export interface Foundations {
  readonly config: Config;
  readonly database: Database;
  /** From `gatherRows`, which must have filed the stored rows under them. */
  readonly names: Names;
  /** Names the encoder. */
  readonly graphId: string;
  readonly log: Logger;
  /** Queues an alarm event for delivery, inside the transaction that saves it. */
  readonly keepAlarm?: (event: AlarmEvent) => void;
}

/** Builds the parts and gives each its slice. Nothing is started or written. */
export function buildParts({ config, database, names, graphId, log, keepAlarm = () => {} }: Foundations): SharedParts {
  const stores = openStores(database, graphId, config, names);
  const { entries, presence, records, rosters, signIns, sleeps } = stores;
  const { actions, blocks, levels, listening, models, upsets, voices } = stores;
  const faults = new FaultList(log);
  const plan = new Plan({ config, rosters, sleeps, records, voices, entries, faults, log });
  const duty = { config, plan, presence, signIns, records };
  const learning = new SiteLearning({
    config,
    blocks,
    models,
    isErased: (operator) => records.of(operator).erasedAtMs !== null,
    namedByConsole: readNamedModels(config, graphId, faults),
  });
  const people = new People({ ...duty, levels, voices, blocks, learning });
  const consoles = config.consoles.map(({ id }) => id);
  const alarms = new AlarmBook({ database, actions, settings: config.alarms, consoles, keep: keepAlarm });
  const places = new CheckInPlaces(duty);
  const consoleParts = { ...duty, upsets, voices, listening, people, faults, database, log };
  const commandParts = { ...duty, entries, upsets, actions, alarms, log };
  const desk = (settings: ConsoleSettings): Desk => {
    const state = new ConsoleState(settings, consoleParts);
    return {
      state,
      alarms: new ConsoleAlarms(state, { config, plan, alarms, people, places }),
      gate: new CommandGate({ ...commandParts, console: settings.id, staffing: state.staffing }),
      speechExpiresMs: config.voice.speechExpiresAfter,
    };
  };
  return { stores, duty, faults, learning, people, alarms, desk };
}
