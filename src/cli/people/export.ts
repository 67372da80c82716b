import { loadBoardConfig } from '../../config/board-config.js';
import { InputError } from '../../errors.js';
import { printable } from '../../files/text.js';
import { openAccounts } from '../../store/accounts/accounts.js';
import { exportJson } from '../../store/records/export.js';
import { warn, writeOut } from '../planning/output.js';
import { exchangeWithBroker } from './broker-records.js';
import { knownId } from './known-id.js';
import { gatheredRecords, withCopies } from './saved-state.js';

export async function exportPerson(options: { config: string; operator: string }): Promise<void> {
  const config = await loadBoardConfig(options.config);
  await withCopies(config, async (copies) => {
    const records = gatheredRecords(copies, config);
    const problem = await exchangeWithBroker(config, records, options.operator);
    if (problem) warn(`The broker may hold newer check-ins and choices than these. ${problem}`);
    const { id, isKnown, doubt } = knownId(config, copies, options.operator);
    if (doubt) warn(doubt);
    if (!isKnown) throw new InputError(`Nothing about ${printable(id)} is in ${config.stateDir}. Check the id.`);
    const hasPin = openAccounts(config, records.names).stamp('operator', id) !== undefined;
    await writeOut(
      exportJson(copies, { site: config.site.id, exportedAtMs: Date.now(), hasPin, record: records.of(id) }),
    );
  });
}
