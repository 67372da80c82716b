const sightings = (name: string): string => `CREATE TABLE ${name} (
    console TEXT NOT NULL, place INTEGER NOT NULL, operator TEXT, time_ms INTEGER NOT NULL, payload TEXT NOT NULL,
    PRIMARY KEY (console, place)
  ) STRICT;`;

export const BOARD_TABLES = `
  CREATE TABLE board_consoles (console TEXT PRIMARY KEY, agent TEXT, details TEXT, is_retired INTEGER NOT NULL) STRICT;
  ${sightings('board_readings')}
  ${sightings('board_alarms')}
  CREATE TABLE display_sessions (digest TEXT PRIMARY KEY, id TEXT NOT NULL, stamp TEXT NOT NULL) STRICT;
`;
