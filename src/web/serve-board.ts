import { once } from 'node:events';
import { join } from 'node:path';
import type { BoardConfig } from '../config/board-config.js';
import { heldIds } from '../config/legal-hold-schema.js';
import { webSchema } from '../config/web-schema.js';
import type { Logger } from '../log.js';
import { MS_PER_HOUR } from '../models/time.js';
import { embeddedBrokerAt, readBrokers } from '../mqtt/broker-link.js';
import { RecordSync } from '../mqtt/record-sync.js';
import { openAccounts } from '../store/accounts/accounts.js';
import { Database } from '../store/database.js';
import { startDataCare } from '../store/records/data-care.js';
import { gatherRows } from '../store/records/gather-rows.js';
import { forgetOldRows } from '../store/records/personal-tables.js';
import { RecordStore } from '../store/records/record-store.js';
import { withdrawalsDirOf } from '../store/records/withdrawal-files.js';
import { settleRetention } from '../store/retention-limits.js';
import { startWeb } from './server.js';

export interface ServeBoardOptions {
  readonly port: number | undefined;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly onReady: (url: string) => void;
}

/** The pages with no agent behind them, until `signal` aborts. */
export async function serveBoard(
  config: BoardConfig,
  { port, log, signal, onReady }: ServeBoardOptions,
): Promise<void> {
  const { site, retention } = config;
  const web = config.web ?? webSchema.parse({});
  const brokers = config.mqtt
    ? await readBrokers(config.mqtt)
    : embeddedBrokerAt(config.embeddedBroker.port, config.stateDir);
  // An agent locks its own state, so a board that borrows its config keeps another beside it.
  const stateDir = config.consoles ? join(config.stateDir, 'board') : config.stateDir;
  const database = Database.open(stateDir);
  const services: { stop(): Promise<void> }[] = [];
  try {
    const records = new RecordStore(
      database,
      { keepCheckInsMs: retention.checkIns, keepDutyMs: retention.duty },
      gatherRows(database, config),
    );
    const accounts = openAccounts({ stateDir: config.stateDir, web });
    const people = (): string[] => accounts.operators();
    const sync = new RecordSync({ site: site.id, clientName: 'board', brokers, store: records, people, log });
    services.push(
      sync,
      startDataCare({
        database,
        records,
        stateDir,
        legalHolds: config.legalHolds,
        withdrawalsDir: withdrawalsDirOf(config),
        web: { accountsFile: web.accountsFile ?? join(config.stateDir, 'accounts.json') },
        log,
      }),
    );
    const settings = { ...web, port: port ?? web.port };
    const server = await startWeb({
      ...config,
      settings,
      brokers,
      database,
      records,
      isShared: sync.isShared,
      listing: () => config,
      log,
    });
    services.push(server);
    const forgetOld = (): void => {
      const limits = settleRetention(database, retention, Date.now(), log);
      records.forgetOld(Date.now(), { keepCheckInsMs: limits.checkIns, keepDutyMs: limits.duty });
      forgetOldRows(database, limits, Date.now(), heldIds(config.legalHolds, records.names));
    };
    forgetOld();
    const hourly = setInterval(forgetOld, MS_PER_HOUR);
    services.push({ stop: async () => clearInterval(hourly) });
    sync.start();
    onReady(server.url);
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    for (const service of services.reverse()) await service.stop();
    database.close();
  }
}
