import { join } from 'node:path';
import { SCHEDULE_MODELS, type ScheduleModelName } from '../../models/schedule/catalogue.js';
import { atOne } from '../../models/schedule/model.js';
import { solvePacemaker, VARIABLES } from '../../models/schedule/models/jewett-kronauer.js';
import { KSS_CONSTANTS, McCauley } from '../../models/schedule/models/mccauley.js';
import * as reservoir from '../../models/schedule/models/reservoir.js';
import { dailyRhythm, homeostat, inertia } from '../../models/schedule/models/three-process.js';
import { UNIFIED_2016, type UnifiedConstants, unifiedLapses } from '../../models/schedule/models/unified.js';
import { hoursAwakeAt, type Timeline } from '../../models/schedule/timeline.js';
import { groupBy } from '../../models/statistics.js';
import { readRows, titled } from '../read-rows.js';
import type { Section } from '../section.js';
import { series } from '../statistics.js';
import type { Curve } from './candidates.js';
import { type Protocol, timelineOf } from './protocol.js';
import { protocolNamed } from './study-data.js';

interface Comparison {
  readonly peer: string;
  readonly file: string;
  readonly column: string;
  /** For a file that has no scenario column. */
  readonly protocol?: Protocol;
  /** The peer starts at the first sleep onset, unless this says that it starts settled. */
  readonly settled?: boolean;
  /** Our model, with the peer's stated differences applied. */
  ours(timeline: Timeline): Curve;
}

/** FIPS starts lower, adds inertia, and uses the older line from alertness to KSS. */
function asFipsThreeProcess(timeline: Timeline): Curve {
  const levelAt = homeostat(timeline, 7.96);
  return (timeH) => {
    const groggy = timeline.sleep.has(timeH) ? 0 : inertia(hoursAwakeAt(timeline, timeH));
    return 10.6 - 0.6 * (levelAt(timeH) + dailyRhythm(timeH) + groggy);
  };
}

/** A floor at the sleeping asymptote is never reached. */
const UNFLOORED: UnifiedConstants = { ...UNIFIED_2016, bankShare: 2 };

/** FIPS has its own constants, the opposite phase, and a fifth harmonic a tenth the published size. */
function asFipsUnified(timeline: Timeline): Curve {
  const own = { ceiling: 24.12, sleepTauH: 1, debtTauH: 97.44, amplitude: 4.13, riseBodyH: -2.02, initialPressure: 0 };
  const lapsesAt = unifiedLapses(timeline, { ...UNFLOORED, ...own });
  return (timeH) => lapsesAt(timeH) - 0.0009 * own.amplitude * Math.sin((10 * Math.PI * (timeH - own.riseBodyH)) / 24);
}

/**
 * SAFTEr has no settling time, and its own inertia and scale. Its output also shows that the capacity and the
 * circadian amplitude lag by a minute, and that level and capacity overshoot by one step before they are stopped.
 */
function asSafter({ startH, endH, sleep }: Timeline): Curve {
  const { FULL_RESERVOIR: full, REVISED } = reservoir;
  let level = reservoir.BEDTIME_RESERVOIR;
  let capacity = full;
  let debt = 0;
  let minutesAwake = 0;
  const byMinute = series(0, Math.round((endH - startH) * 60) + 1).map((minute) => {
    const timeH = startH + minute / 60;
    const asleep = sleep.has(timeH + 1e-6);
    const circadian = reservoir.arousal(timeH);
    const earlier = { debt, level };
    if (minute > 0) debt = REVISED.debtPerUnit * (capacity - level);
    if (asleep) capacity = capacity > full ? full : capacity + reservoir.capacityChange(capacity, earlier.debt);
    const intensity = reservoir.sleepIntensity(REVISED, debt, circadian);
    if (!asleep) level = Math.max(0, level - reservoir.USE_PER_MINUTE);
    else if (minute > 0 && level < full) level += intensity;
    minutesAwake = asleep ? -1 : minutesAwake + 1;
    const groggy = !asleep && minutesAwake <= 240 ? -(5 ** ((-0.08 * minutesAwake) / Math.max(intensity, 0.01))) : 0;
    const steady = reservoir.effectiveness(earlier.level, circadian) + (100 * (level - earlier.level)) / full;
    return (steady + 0.8 * circadian + groggy) / 0.967;
  });
  return (timeH) => byMinute[Math.round((timeH - startH) * 60)] ?? Number.NaN;
}

/** A week of darkness from 23:00 to 07:00, then a week from 08:00 to 15:00. */
const LIGHT_SHIFT: Protocol = {
  name: 'light_shift',
  startH: 0,
  endH: 336,
  sleeps: [
    ...series(-1, 8, 24).map((startH) => ({ startH, endH: Math.min(168, startH + 8) })),
    ...series(176, 7, 24).map((startH) => ({ startH, endH: startH + 7 })),
  ],
};

const scoreOf =
  (model: ScheduleModelName): Comparison['ours'] =>
  (timeline) => {
    const { kss, score = kss } = SCHEDULE_MODELS[model].run(timeline);
    return atOne(score);
  };

const FIPS = { peer: 'FIPS 0.2.1', file: 'peer_fips.csv' };
const WORKED = { peer: 'worked example', file: 'worked_examples.csv' };

const COMPARISONS: readonly Comparison[] = [
  { ...FIPS, column: 'tpm_s', ours: (timeline) => homeostat(timeline, 7.96) },
  { ...FIPS, column: 'tpm_kss_legacy', ours: asFipsThreeProcess },
  { ...FIPS, column: 'ump13_p', ours: asFipsUnified },
  { ...FIPS, column: 'ump16_s', ours: (timeline) => unifiedLapses(timeline, { ...UNFLOORED, amplitude: 0 }) },
  { peer: 'SAFTEr 1.0.0', file: 'peer_safter.csv', column: 'effectiveness', ours: asSafter },
  ...(['x', 'xc', 'n'] as const).map((variable) => ({
    peer: 'circadian 1.0.2',
    file: 'peer_circadian.csv',
    column: `jewett99_${variable}`,
    protocol: LIGHT_SHIFT,
    ours(timeline: Timeline): Curve {
      const valueAt = solvePacemaker(timeline);
      return (timeH) => valueAt(timeH, VARIABLES[variable]);
    },
  })),
  { ...WORKED, column: 'tpm_kss', ours: scoreOf('three-process') },
  { ...WORKED, column: 'ump16_lapses', ours: scoreOf('unified') },
  { ...WORKED, column: 'safte_revised', ours: scoreOf('reservoir') },
  { ...WORKED, column: 'mc24_pvt', settled: true, ours: scoreOf('mccauley') },
  {
    ...WORKED,
    column: 'mc24_kss',
    settled: true,
    ours(timeline) {
      const model = new McCauley(timeline, KSS_CONSTANTS);
      return atOne((timesH) => model.atEach(timesH).withInertia);
    },
  },
];

async function differences(folder: string, protocols: readonly Protocol[], comparison: Comparison): Promise<number[]> {
  const { file, column, protocol, settled, ours } = comparison;
  const rows = await readRows(
    join(folder, file),
    titled('scenario', 't_h', column),
    () =>
      ({ text, number }) => ({
        protocol: protocol ?? protocolNamed(protocols, text('scenario')),
        timeH: number('t_h'),
        theirs: number(column),
      }),
    ['scenario'],
  );
  return [...groupBy(rows, (row) => row.protocol.name).values()].flatMap((own) => {
    const curve = ours(timelineOf(own[0].protocol, settled ? undefined : 0));
    return own.map(({ timeH, theirs }) => Math.abs(curve(timeH) - theirs));
  });
}

export async function peerSection(folder: string, protocols: readonly Protocol[]): Promise<Section> {
  const rows = [];
  for (const comparison of COMPARISONS) {
    const gaps = await differences(folder, protocols, comparison);
    rows.push({ peer: comparison.peer, column: comparison.column, points: gaps.length, largest: Math.max(...gaps) });
  }
  return {
    id: 'peers',
    title: 'Agreement with other programs',
    note:
      "The largest difference from each program's output, once its stated departures from the papers are applied. " +
      'The worked examples come from the same equations, so they check only the transcription.',
    columns: [
      { key: 'peer', label: 'Program' },
      { key: 'column', label: 'Output' },
      { key: 'points', label: 'Points', digits: 0 },
      { key: 'largest', label: 'Largest difference', digits: 6 },
    ],
    rows,
  };
}
