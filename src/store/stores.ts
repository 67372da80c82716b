import { isListedForVoice } from '../config/known-ids.js';
import type { Config } from '../config/schema.js';
import type { Names } from '../models/names.js';
import { ActionLog } from './action-log.js';
import type { Database } from './database.js';
import { LearnedModels } from './learned-models.js';
import { LearningBlocks } from './learning-blocks.js';
import { LevelStore } from './level-store.js';
import { ListeningStore } from './listening-store.js';
import { PresenceLog } from './presence-log.js';
import { EntryLog } from './records/entry-log.js';
import { RecordStore } from './records/record-store.js';
import { RosterStore } from './roster-store.js';
import { SignInLog } from './sign-in-log.js';
import { SleepStore } from './sleep-store.js';
import { UpsetStore } from './upset-store.js';
import { VoiceStore } from './voice-store.js';

export interface Stores {
  readonly actions: ActionLog;
  readonly blocks: LearningBlocks;
  readonly entries: EntryLog;
  readonly levels: LevelStore;
  readonly listening: ListeningStore;
  readonly models: LearnedModels;
  readonly presence: PresenceLog;
  readonly records: RecordStore;
  readonly rosters: RosterStore;
  readonly signIns: SignInLog;
  readonly sleeps: SleepStore;
  readonly upsets: UpsetStore;
  readonly voices: VoiceStore;
}

/** `graphId` names the encoder, since embeddings from different ones cannot be compared. */
export function openStores(database: Database, graphId: string, config: Config, names: Names): Stores {
  const { checkIns, duty } = config.retention;
  const records = new RecordStore(database, { keepCheckInsMs: checkIns, keepDutyMs: duty }, names);
  return {
    actions: new ActionLog(database),
    blocks: new LearningBlocks(database, graphId),
    entries: new EntryLog(database, records),
    levels: new LevelStore(database),
    listening: new ListeningStore(database),
    models: new LearnedModels(database, graphId, (operator) => isListedForVoice(config, operator)),
    presence: new PresenceLog(database),
    records,
    rosters: new RosterStore(database),
    signIns: new SignInLog(database, records),
    sleeps: new SleepStore(database),
    upsets: new UpsetStore(database),
    voices: new VoiceStore(database, graphId),
  };
}
