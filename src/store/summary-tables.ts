/** What reports are made from once the history, the action log and the roster have let it go. */
export const SUMMARY_TABLES = `
  CREATE TABLE shift_summaries (
    operator TEXT NOT NULL, start_ms REAL NOT NULL, end_ms REAL NOT NULL, is_settled INTEGER NOT NULL,
    record TEXT NOT NULL, PRIMARY KEY (operator, start_ms)
  ) STRICT;
  CREATE INDEX shift_summaries_by_age ON shift_summaries (end_ms);
  CREATE TABLE shift_alarms (
    operator TEXT NOT NULL, start_ms REAL NOT NULL, end_ms REAL NOT NULL, type TEXT NOT NULL, record TEXT NOT NULL,
    PRIMARY KEY (operator, type, start_ms)
  ) STRICT;
  CREATE TABLE console_uptime (
    console TEXT NOT NULL, start_ms REAL NOT NULL, end_ms REAL NOT NULL, PRIMARY KEY (console, start_ms)
  ) STRICT;
  CREATE TABLE summarised (one INTEGER PRIMARY KEY, start_ms REAL NOT NULL, end_ms REAL NOT NULL) STRICT;
  CREATE TABLE held_records (operator TEXT NOT NULL, time_ms REAL NOT NULL, record TEXT NOT NULL) STRICT;
  ALTER TABLE history ADD COLUMN reasons TEXT;
`;
