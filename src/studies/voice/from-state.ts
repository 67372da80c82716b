import type { Config } from '../../config/schema.js';
import { InputError } from '../../errors.js';
import { describeEncoder } from '../../inference/describe.js';
import { createLogger } from '../../log.js';
import { FaultList } from '../../messages/faults.js';
import { MOST_RATED } from '../../models/learning/voice-regression.js';
import { thinned } from '../../models/vectors.js';
import { consentsToVoice } from '../../site/duty/consent.js';
import { Plan } from '../../site/duty/plan.js';
import { comparableSpeeds, examplesOf, readHistory } from '../../site/learning/history.js';
import { namesFor } from '../../store/records/gather-rows.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { openStores } from '../../store/stores.js';
import type { Sample, Study } from './study.js';

const MOST_TALKS = 120;

/** From a copy of the agent's state, so the agent can keep running. */
export async function studyOfState(config: Config, longTalkMs: number, nowMs: number): Promise<Study> {
  const { graphId, name } = describeEncoder(config.encoder);
  const database = copyOfState(config);
  try {
    const stores = openStores(database, graphId, config, namesFor(database, config));
    const { presence, signIns, records, blocks, rosters, sleeps, voices } = stores;
    const log = createLogger('error');
    const plan = new Plan({
      config,
      rosters,
      sleeps,
      records,
      voices,
      entries: stores.entries,
      faults: new FaultList(log),
      log,
    });
    await plan.load({ startMs: nowMs, endMs: nowMs });
    const history = await readHistory({ config, plan, presence, signIns, records, blocks }, nowMs);
    const shifts = [...history.checkIns, ...history.talk];
    if (shifts.length === 0) {
      throw new InputError(
        `${config.stateDir} holds no finished shift with speech to learn from. Give recordings with --table.`,
      );
    }
    const { sleepiness, reactionSpeed, vocalFatigue } = await examplesOf(history, longTalkMs);
    const speeds = comparableSpeeds(history.checkIns);
    const samples = history.checkIns.slice(-MOST_RATED).map((heard): Sample => {
      const { person, shift, timeMs, circumstances, checkIn } = heard;
      const { markers, embedding } = heard.voice();
      const measures = {
        kss: checkIn.kss ?? undefined,
        hoursAwake: circumstances.hoursAwake,
        reactionSpeed: speeds.get(heard),
      };
      return {
        person,
        shift,
        timeMs,
        hourOfDay: circumstances.hourOfDay,
        measures,
        features: { markers, [name]: embedding ?? undefined },
      };
    });
    const talks = thinned(history.talk, MOST_TALKS).map(({ person, shift, blocks }) => ({
      person,
      shift,
      moments: blocks.map(({ speechSeconds, features }, window) => ({
        window,
        minute: speechSeconds / 60,
        embedding: features(),
      })),
    }));
    return {
      source: `the stored shifts of ${config.agentId}`,
      graphId,
      people: new Set(shifts.map(({ person }) => person)).size,
      shifts: new Set(shifts.map(({ shift }) => shift)).size,
      speechMinutes: blocks
        .operators()
        .filter((id) => consentsToVoice({ config, plan, records }, id))
        .flatMap((operator) => blocks.entries(operator)).length,
      remarks: ["Time awake is the schedule's, not a measurement."],
      samples,
      talks,
      talksArePrepared: true,
      talksByLayer: new Map(),
      examples: {
        kss: sleepiness,
        'reaction-speed': reactionSpeed,
        'hours-awake': [],
        label: [],
        'early-late': vocalFatigue,
      },
    };
  } finally {
    database.close();
  }
}
