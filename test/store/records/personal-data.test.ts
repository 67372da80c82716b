import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { retentionSchema } from '../../../src/config/retention-schema.js';
import { withConsent, withErasure } from '../../../src/messages/record.js';
import { openAccounts } from '../../../src/store/accounts/accounts.js';
import { Database } from '../../../src/store/database.js';
import { type DataCare, startDataCare } from '../../../src/store/records/data-care.js';
import { requestErasure } from '../../../src/store/records/erasure-requests.js';
import { exportJson } from '../../../src/store/records/export.js';
import { countRows, forgetOldRows, OTHER_DATA, personalTables } from '../../../src/store/records/personal-tables.js';
import { RecordStore } from '../../../src/store/records/record-store.js';
import { at, firstNight, openSite, silentLog } from '../../support/desk.js';
import { scratchFolder } from '../../support/folders.js';
import { checkIn, DAY, record } from '../../support/records.js';

const NOW = at('05 00:00');
/** A table belongs here only if no row of it is about one person. A model goes with any of its contributors. */
const IMPERSONAL = [
  'board_consoles',
  'calls',
  'clock_marks',
  'console_uptime',
  'display_sessions',
  'learning_models',
  'learning_progress',
  'listening',
  'open_shifts',
  'outbox_counts',
  'retention_limits',
  'roster_coverage',
  'sparkplug_sessions',
  'sqlite_sequence',
  'summarised',
  'upsets',
];

function openState(stateDir = join(scratchFolder(), 'state')) {
  const database = Database.open(stateDir);
  const records = new RecordStore(database, { keepCheckInsMs: 90 * DAY });
  const tables = personalTables(database);
  let care: DataCare | undefined;
  onTestFinished(async () => {
    await care?.stop();
    database.close();
  });
  return {
    stateDir,
    database,
    records,
    tables,
    startCare() {
      care = startDataCare({ database, records, stateDir, log: silentLog });
      return care;
    },
    holding: (operator) => tables.filter((table) => countRows(database, table, operator) > 0).map(({ name }) => name),
    bytes: () =>
      readdirSync(stateDir)
        .filter((name) => /\.db(-wal)?$/.test(name))
        .map((name) => readFileSync(join(stateDir, name), 'latin1'))
        .join(),
  };
}

/** A row in every personal table, made from the schema. Each text in it holds `secret-of-OPERATOR`. */
function plant(database, operator, timeMs = NOW, row = 0) {
  const about = { mark: `secret-of-${operator}`, row, padding: 'x'.repeat((row * 37) % 300) };
  const text = JSON.stringify({ ...about, time: new Date(timeMs).toISOString(), unseenSinceMs: timeMs });
  for (const { name } of personalTables(database)) {
    const columns = database
      .all('SELECT name, type, pk FROM pragma_table_info(?)', name)
      .filter((column) => column.name !== 'sequence');
    const values = columns.map((column) => {
      if (column.name === 'operator') return operator;
      return { TEXT: text, BLOB: Buffer.from(text) }[column.type] ?? timeMs;
    });
    database.write(
      `REPLACE INTO ${name} (${columns.map((c) => `"${c.name}"`)}) VALUES (${values.map(() => '?')})`,
      ...values,
    );
  }
  expect(database.fault).toBeUndefined();
}

describe('the schema', () => {
  it('has no table that export, erase and retention would miss', () => {
    const { database, tables } = openState();
    const others = database
      .all("SELECT name FROM sqlite_schema WHERE type = 'table'")
      .map(({ name }) => name)
      .filter((name) => !tables.some((table) => table.name === name));
    expect(others.sort()).toEqual([...IMPERSONAL, 'operator_records', 'removals', 'moved_ids'].sort());
    expect(tables.filter(({ kind }) => kind === OTHER_DATA)).toEqual([]);
    expect(tables.filter(({ olderThan }) => !olderThan).map(({ name }) => name)).toEqual([]);
  });

  it('covers a new table with no change to the code', () => {
    const { database } = openState();
    database.write('CREATE TABLE later (operator TEXT, time_ms INTEGER)');
    expect(personalTables(database)).toContainEqual({ name: 'later', kind: OTHER_DATA, olderThan: 'time_ms < ?' });
  });
});

describe('erasing', () => {
  it("leaves no byte of the person's rows or answers in the files, and all of a colleague's", async () => {
    const { database, records, tables, stateDir, startCare, holding, bytes } = openState();
    database.transaction(() => {
      // Out of order and interleaved, so that rows move between pages and leave copies behind.
      for (let row = 0; row < 150; row++)
        for (const operator of ['op-17', 'op-18']) plant(database, operator, NOW - ((row * 7919) % 150), row);
    });
    records.merge(record({ checkIns: [{ ...checkIn(NOW - 1), id: 'secret-of-op-17' }] }));
    await openAccounts({ stateDir }).add('operator', 'op-18', '481952');
    const { file } = requestErasure(stateDir, { operator: 'op-17', timeMs: NOW });
    expect(startCare().problem).toBeUndefined();
    expect(existsSync(file)).toBe(false);
    expect(holding('op-17')).toEqual([]);
    expect(holding('op-18')).toHaveLength(tables.length);
    expect(bytes()).not.toContain('secret-of-op-17');
    expect(bytes()).toContain('secret-of-op-18');
    expect(openAccounts({ stateDir }).list()).toHaveLength(1);
  });

  it('deletes each trained model that learned from the person, and no other', () => {
    const { database, stateDir, startCare } = openState();
    database.write("INSERT INTO learning_models VALUES ('shared', '', '{}'), ('other', '', '{}')");
    database.write(
      "INSERT INTO learning_contributors VALUES ('op-17', 'shared', 0), ('op-18', 'shared', 0), ('op-18', 'other', 0)",
    );
    requestErasure(stateDir, { operator: 'op-17', timeMs: NOW });
    startCare();
    expect(database.all('SELECT output FROM learning_models')).toEqual([{ output: 'other' }]);
  });

  it('finishes one that a crash cut short, and does it only once', async () => {
    const { database, records, startCare, holding } = openState();
    plant(database, 'op-17');
    records.merge(withErasure(record(), NOW));
    await startCare().stop();
    expect(holding('op-17')).toEqual([]);
    plant(database, 'op-17');
    startCare();
    expect(holding('op-17')).not.toEqual([]);
  });

  it('keeps the request, and says why, while the old rows cannot be overwritten', () => {
    const { database, stateDir, startCare } = openState();
    plant(database, 'op-17');
    const reading = database.iterate('SELECT * FROM sqlite_schema')[Symbol.iterator]();
    reading.next();
    const { file } = requestErasure(stateDir, { operator: 'op-17', timeMs: NOW });
    expect(startCare().problem).toContain('has not been carried out');
    expect(existsSync(file)).toBe(true);
    reading.return();
  });

  it('is not undone by what a running agent had in memory', async () => {
    const { site, desk, folder } = await openSite({ commands: { allow: ['sign-in'] } }, { 'roster.csv': firstNight() });
    const { database, records } = site;
    const care = startDataCare({ database, records, stateDir: folder, log: silentLog });
    desk.command('12 09:00', { action: 'sign-in', operator: 'op-17' });
    desk.call('12 09:01');
    const sleep = { startMs: at('12 01:00'), endMs: at('12 03:00') };
    records.merge(record({ checkIns: [{ ...checkIn(at('12 09:02'), 9), sleep }] }));
    expect(desk.estimate('12 09:03').alarmCount).toBe(1);
    records.merge(withErasure(records.of('op-17'), at('12 09:04')));
    await care.stop();
    desk.call('12 09:05');
    expect(desk.estimate('12 09:06')).toMatchObject({ operator: 'op-17', checkInAdjustment: 0, alarmCount: 0 });
    expect(database.all('SELECT start_ms FROM presence')).toEqual([{ start_ms: at('12 09:05') }]);
    expect(site.signIns.ofOperator('op-17', Infinity)).toEqual([]);
  });
});

describe('a withdrawal', () => {
  it.each(['voice', 'camera'])('of %s consent deletes what came of it, and nothing else', async (kind) => {
    const { database, records, tables, startCare, holding } = openState();
    plant(database, 'op-17');
    startCare();
    records.merge(withConsent(record(), kind, false, NOW));
    await setImmediate();
    const ofKind = kind === 'voice' ? /^(voice|learn)/ : /^face/;
    expect(holding('op-17')).toEqual(tables.map(({ name }) => name).filter((name) => !ofKind.test(name)));
  });

  it('is obeyed by an agent that hears only of the consent which followed it', () => {
    const [board, agent] = [openState(), openState()];
    for (const given of [false, true]) board.records.merge(withConsent(board.records.of('op-17'), 'voice', given, NOW));
    plant(agent.database, 'op-17');
    agent.records.merge(board.records.of('op-17'));
    agent.startCare();
    expect(agent.records.of('op-17').voiceConsent.given).toBe(true);
    expect(agent.holding('op-17')).not.toContain('voice_windows');
  });
});

it('ages out every table by default, each at its own limit', () => {
  const { database, tables, holding } = openState();
  const retention = retentionSchema.parse({});
  plant(database, 'op-17');
  for (const days of [1, 3, 91, 191, 366, 401]) {
    forgetOldRows(database, retention, NOW + days * DAY);
    const due = tables.filter(({ kind }) => retention[kind.retention] > days * DAY);
    expect(holding('op-17')).toEqual(due.map(({ name }) => name));
  }
  expect(holding('op-17')).toEqual([]);
});

it("exports the person's row of every table as one JSON document, and nobody else's", () => {
  const { database, tables } = openState();
  for (const operator of ['op-17', 'op-18']) plant(database, operator);
  const head = { site: 'plant', exportedAtMs: NOW, hasPin: false, record: record({ checkIns: [checkIn(NOW)] }) };
  const text = [...exportJson([database], head)].join('');
  const exported = JSON.parse(text);
  expect(text).not.toContain('op-18');
  expect(tables.filter(({ name }) => exported.tables[name].rows.length !== 1)).toEqual([]);
  expect(exported.record.checkIns).toMatchObject([{ kss: 7, timeUtc: '2027-01-05T00:00:00Z' }]);
  expect(exported.tables.outbox.rows[0].payload.mark).toBe('secret-of-op-17');
  expect(atob(exported.tables.voice_windows.rows[0].embedding.base64)).toContain('secret-of-op-17');
});
