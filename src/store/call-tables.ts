export const CALL_TABLES = `
  CREATE TABLE calls (
    console TEXT NOT NULL, opening TEXT NOT NULL, start_ms INTEGER NOT NULL, time_is_stated INTEGER NOT NULL,
    file_id TEXT NOT NULL, bytes INTEGER NOT NULL, played_to_ms REAL NOT NULL, finished_version TEXT,
    PRIMARY KEY (console, opening, start_ms)
  ) STRICT;
  CREATE INDEX calls_by_age ON calls (start_ms);
  CREATE INDEX calls_by_version ON calls (console, finished_version);
`;

export const CALL_DETAILS = `
  ALTER TABLE calls ADD COLUMN length_ms REAL;
  ALTER TABLE calls ADD COLUMN origin_ms REAL;
  ALTER TABLE calls ADD COLUMN written_ms REAL;
  ALTER TABLE calls ADD COLUMN stem TEXT;
  ALTER TABLE calls ADD COLUMN format TEXT;
`;
