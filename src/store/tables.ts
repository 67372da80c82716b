import { BOARD_TABLES } from './board-tables.js';
import { CALL_DETAILS, CALL_TABLES } from './call-tables.js';
import { CONFIG_EDIT_TABLES } from './config-edit-tables.js';
import { DELIVERY_TABLES } from './delivery-tables.js';
import { FACE_TABLES } from './face-tables.js';
import { HISTORY_TABLES } from './history-tables.js';
import { LEARNING_TABLES } from './learning-tables.js';
import { RECORD_TABLES } from './record-tables.js';
import { SUMMARY_TABLES } from './summary-tables.js';
import { VOICE_TABLES } from './voice-tables.js';

/** Each entry takes the database from the format version equal to its index to the next. Released entries never change. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE presence (
    operator TEXT NOT NULL, console TEXT NOT NULL, kind TEXT NOT NULL,
    start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    PRIMARY KEY (operator, console, kind, start_ms)
  ) STRICT;
  CREATE TABLE levels (
    operator TEXT PRIMARY KEY, shift_start_ms INTEGER NOT NULL, time_ms INTEGER NOT NULL, level TEXT NOT NULL
  ) STRICT;
  CREATE TABLE rostered_shifts (
    operator TEXT NOT NULL, console TEXT, timezone TEXT, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE rostered_operators (operator TEXT PRIMARY KEY) STRICT;
  CREATE TABLE roster_coverage (start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL) STRICT;
  CREATE TABLE logged_sleep (operator TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL) STRICT;
  CREATE TABLE sign_ins (
    operator TEXT NOT NULL, console TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER, signed_out INTEGER NOT NULL,
    joined INTEGER NOT NULL, PRIMARY KEY (operator, console, start_ms)
  ) STRICT;
  CREATE TABLE clock_marks (one INTEGER PRIMARY KEY, retention_ms INTEGER NOT NULL, seen_ms INTEGER NOT NULL) STRICT;
  CREATE TABLE upsets (console TEXT PRIMARY KEY, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL) STRICT;
  CREATE TABLE alarms (alarm TEXT PRIMARY KEY, operator TEXT, record TEXT NOT NULL) STRICT;
  CREATE TABLE action_log (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INTEGER NOT NULL, console TEXT NOT NULL, operator TEXT,
    kind TEXT NOT NULL, entry TEXT NOT NULL
  ) STRICT;
  CREATE INDEX action_log_by_age ON action_log (time_ms);
  ${DELIVERY_TABLES}
  ${RECORD_TABLES}
  ${CALL_TABLES}
  ${VOICE_TABLES}
  ${HISTORY_TABLES}
  ${LEARNING_TABLES}
  ${FACE_TABLES}
  `,
  `
  CREATE TABLE listening (console TEXT PRIMARY KEY, until_ms INTEGER NOT NULL) STRICT;
  CREATE TABLE rostered_absences (
    operator TEXT NOT NULL, kind TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL
  ) STRICT;
  ALTER TABLE rostered_operators ADD COLUMN is_new INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE rostered_people (operator TEXT PRIMARY KEY, details TEXT NOT NULL) STRICT;
  CREATE TABLE open_shifts (console TEXT, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL) STRICT;
  CREATE TABLE notifications (alarm TEXT PRIMARY KEY, operator TEXT, time_ms INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
  ${CONFIG_EDIT_TABLES}
  ${SUMMARY_TABLES}
  ${BOARD_TABLES}
  CREATE TABLE entries (
    operator TEXT NOT NULL, key TEXT NOT NULL, start_ms REAL NOT NULL, time_ms REAL NOT NULL, entry TEXT NOT NULL,
    PRIMARY KEY (operator, key)
  ) STRICT;
  ${CALL_DETAILS}
  CREATE INDEX action_log_by_alarm ON action_log (entry ->> 'alarm') WHERE kind = 'alarm';
  UPDATE voice_windows SET measures = '{"unscored":"rejected"}' WHERE measures ->> '$.droppedFor' NOT NULL;
  `,
];
