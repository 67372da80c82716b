import { existsSync } from 'node:fs';
import { type BoardConfig, loadBoardConfig } from '../../config/board-config.js';
import { namesIn } from '../../config/known-ids.js';
import { holdOn } from '../../config/legal-hold-schema.js';
import { InputError, messageOf } from '../../errors.js';
import { printable } from '../../files/text.js';
import { MS_PER_MINUTE } from '../../models/time.js';
import { waitFor } from '../../mqtt/wait-for.js';
import { removeFromModelFile } from '../../site/learning/model-file.js';
import { Database } from '../../store/database.js';
import { startDataCare } from '../../store/records/data-care.js';
import { type Erasure, logErasure, requestErasure } from '../../store/records/erasure-requests.js';
import { gatherRows } from '../../store/records/gather-rows.js';
import { loginName } from '../login-name.js';
import { warn } from '../planning/output.js';
import { withSite } from '../report/site-queries.js';
import { exchangeWithBroker, silentLog } from './broker-records.js';
import { knownId } from './known-id.js';
import { prompt } from './prompt.js';
import { gatheredRecords, recordsIn, statesOf, withCopies } from './saved-state.js';

const AGENT_ANSWERS_WITHIN_MS = MS_PER_MINUTE;
const BEYOND_REACH = `Beyond the reach of this command:
  - the roster, the sleep log and the config, from which estimates go on for as long as they name the person
  - accounts of supervisors, and notes that supervisors wrote about others
  - what a model file learned from them, and their id in any file from 0.1.0 that this config does not name
  - exports and backups
  - whatever a historian or another subscriber has stored`;

export async function erasePerson(options: { config: string; operator: string; yes?: boolean }): Promise<void> {
  const config = await loadBoardConfig(options.config);
  if (!existsSync(config.stateDir))
    throw new InputError(`There is no state in ${config.stateDir}. Run this where an agent or a board has run.`);
  const { id, aliases, isKnown, doubt } = await withCopies(config, async (copies) => {
    await exchangeWithBroker(config, gatheredRecords(copies, config), options.operator);
    return knownId(config, copies, options.operator);
  });
  const name = printable(id);
  if (doubt) warn(doubt);
  if (!isKnown) {
    throw new InputError(
      `Nothing about ${name} is in ${config.stateDir}, so nothing was erased. Check the id, or run this on an agent where they worked.`,
    );
  }
  const hold = await holdAgainst(config, id);
  if (hold) {
    noteRun(config, { accepted: false, reason: 'a legal hold applies' });
    throw new InputError(
      `${name} is under a legal hold ${hold}, so nothing was erased. Take it out of legalHolds once it is lifted. They can still withdraw from voice and camera on their own page, which deletes those data.`,
    );
  }
  if (process.stdin.isTTY && !options.yes) {
    const [answer] = await prompt([`Erase ${name} from every machine of ${config.site.id}, for good? [y/N] `]);
    if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new InputError('Nothing was erased.');
  }

  noteRun(config, { reason: 'asked for at the command line' });
  // A running agent may not have read the aliases yet.
  const timeMs = Date.now();
  const erasures = [id, ...aliases].map((operator) => ({ operator, timeMs }));
  for (const state of statesOf(config)) await eraseHere({ ...config, ...state }, erasures);
  console.log(`Erased ${name} from ${config.stateDir}.`);
  const problems = removeFromModelFiles(config, id);
  const problem = await withCopies(config, (copies) => exchangeWithBroker(config, gatheredRecords(copies, config), id));
  if (problem) {
    problems.push(
      `The broker and the other machines have not been told yet. They will be when this agent or board next connects. ${problem}`,
    );
  } else if (config.mqtt)
    console.log('The broker has the erasure. Other machines obey it now, or when they next connect.');
  console.log(BEYOND_REACH);
  if (problems.length > 0) throw new InputError(problems.join('\n'));
}

/** Says where there is one. An agent that cannot be asked now keeps to its own holds when the erasure reaches it. */
async function holdAgainst(config: BoardConfig, id: string): Promise<string | undefined> {
  const own = holdOn(config.legalHolds, namesIn(config), id);
  if (own) return `in this config (${printable(own.reason)})`;
  const { heldBy } = (await withSite(config, ({ queries }) => queries.kept(id))).data;
  return heldBy.length > 0 ? `at agent ${printable(heldBy.join(', '))}` : undefined;
}

function noteRun({ stateDir }: BoardConfig, outcome: { accepted?: boolean; reason: string }): void {
  const database = Database.beside(stateDir);
  logErasure(database, Date.now(), {
    ...outcome,
    by: loginName(),
  });
  database.close();
}

/** Gives what went wrong, so that one file keeps neither the others nor the broker from being dealt with. */
function removeFromModelFiles({ learning, operators, consoles = [] }: BoardConfig, id: string): string[] {
  const names = namesIn({ operators });
  const files = new Set([learning, ...consoles].flatMap(({ modelFile }) => modelFile ?? []));
  return [...files].flatMap((file) => {
    try {
      if (removeFromModelFile(file, (named) => names.isSame(id, named)))
        console.log(`Took their id and offset out of ${file}.`);
      return [];
    } catch (error) {
      return messageOf(error);
    }
  });
}

function openUnlessInUse(stateDir: string): Database | undefined {
  try {
    return Database.open(stateDir);
  } catch (error) {
    if (error instanceof InputError && error.message.includes('is using this state')) return undefined;
    throw error;
  }
}

/** Whoever has the state open does it: the running agent or board, or else this process. */
async function eraseHere(config: BoardConfig, erasures: readonly Erasure[]): Promise<void> {
  const files = erasures.map((erasure) => requestErasure(config.stateDir, erasure).file);
  const database = openUnlessInUse(config.stateDir);
  if (database) {
    gatherRows(database, config);
    const care = startDataCare({
      ...config,
      database,
      records: recordsIn(database, config),
      log: silentLog,
    });
    await care.stop();
    database.close();
    if (care.problem) throw new InputError(`${care.problem} It is tried again at the next start.`);
  } else if (!(await waitFor(() => !files.some(existsSync), AGENT_ANSWERS_WITHIN_MS))) {
    throw new InputError(
      `The process that is using ${config.stateDir} has not finished the erasure. It keeps trying, and its log has the cause.`,
    );
  }
}
