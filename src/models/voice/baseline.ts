import { mean, median } from '../statistics.js';
import { thinned } from '../vectors.js';
import type { BaselineEntry, VoiceSummary } from './baseline-entry.js';
import { EmbeddingMean } from './embedding-mean.js';
import { pointsFor, scoreAgainst } from './normalisation.js';
import type { Reference } from './reference.js';
import { typicalSound } from './setup-sound.js';
import type { SleepyAxis } from './sleepy-axis.js';
import {
  adjustmentFor,
  type BetweenDaySds,
  MARKER_NAMES,
  type MarkerProfile,
  markerChanges,
  POPULATION_SDS,
  scoreVoice,
} from './voice-index.js';
import { measuresOfBaseline } from './voice-tracker.js';
import type { MarkerName, WindowSound } from './window.js';

/** About six weeks of shifts. Their median follows a slow change, and no week can move it far. */
const POOLED_ENTRIES = 30;
/** A suspect entry counts only once this many more have followed, by when it is either outvoted or the new normal. */
const SUSPECT_WAITS_ENTRIES = 15;
export const KEPT_ENTRIES = POOLED_ENTRIES + SUSPECT_WAITS_ENTRIES;
/** The speaker check uses the enrolment and this many of the latest entries. */
export const EXAMPLE_ENTRIES = 3;
/** A voiceprint may compare each window with every one. */
const MOST_EXAMPLES = 100;
const ENROLMENT_VOTES = 3;
/** The population's SD counts for as much as this many of the person's own days. */
const POPULATION_DAYS = 8;
/** In SDs, as the RMS over the markers. Speech this far off in any direction may be somebody else's. */
const STRANGE_MARKERS = 2.5;
const MOST_SETUPS = 6;
/** Past this many shifts in a row, a changed headset or voice is likelier than a wrong sign-in. */
const MOST_DISPUTES = 3;

/** What earlier shifts and enrolment have summarised about one person on one audio setup. */
export interface KnownSetup {
  readonly id: number;
  readonly sound: WindowSound;
  readonly examples: readonly Float32Array[];
  /** With this encoder. */
  readonly isEnrolled: boolean;
  /** Undefined while the setup is provisional. */
  readonly baseline?: Reference;
}

/** From one person's entries at one console, oldest first. Those with a baseline come first, then the latest in use. */
export function knownSetups(entries: readonly BaselineEntry[]): KnownSetup[] {
  const latestFirst = [...new Set(entries.map(({ setupId }) => setupId).reverse())];
  const histories = latestFirst
    .map((id) => entries.filter(({ setupId }) => setupId === id))
    .filter((history) => !isOverruled(history));
  // One shift may be a wrong sign-in, so it is enough only for the first setup, and while nothing better is known.
  const first = histories.some((history) => pooled(history).length > 1)
    ? undefined
    : entries.find((entry) => isSound(entry) && histories.some((history) => history.includes(entry)));
  const setups = histories.map((history): KnownSetup => {
    const summaries = history.flatMap(({ summary }) => summary ?? []);
    const pool = pooled(history);
    const isConfirmed = pool.length > 1 || (pool.length === 1 && history.some((entry) => entry === first));
    const exemplary = [
      ...history.filter(({ kind }) => kind === 'enrolled'),
      ...history.filter(({ kind }) => kind === 'rested').slice(-EXAMPLE_ENTRIES),
    ];
    return {
      id: history[0]!.setupId,
      sound: typicalSound(summaries.slice(-SUSPECT_WAITS_ENTRIES).map(({ sound }) => sound)),
      examples: exemplary.flatMap(({ summary }) => summary?.examples ?? []),
      isEnrolled: history.some(({ kind, summary }) => kind === 'enrolled' && summary.examples.length > 0),
      baseline: isConfirmed ? baselineFrom(pool) : undefined,
    };
  });
  return setups.sort((a, b) => Number(!a.baseline) - Number(!b.baseline)).slice(0, MOST_SETUPS);
}

/** What the speaker check knows the person by, on whichever setup they are heard. */
export const examplesOf = (setups: readonly KnownSetup[]): Float32Array[] =>
  thinned(
    setups.flatMap(({ baseline, examples }) => (baseline ? examples : [])),
    MOST_EXAMPLES,
  );

/** Whether rested hours sounded tired, with the axis or without, or like somebody else. */
export function isSuspect(summary: VoiceSummary, baseline: Reference, axis: SleepyAxis | undefined): boolean {
  const { markers, embedding } = summary;
  const sds = baseline.sds ?? POPULATION_SDS;
  const heard = measuresOfBaseline({ markers, embedding: null, days: [embedding] }, axis);
  const joined = scoreAgainst(heard, { ...measuresOfBaseline(baseline, axis), sds, sleepyAxis: axis });
  if (joined && pointsFor(joined) > 0) return true;
  const score = scoreVoice(markers, baseline.markers, sds);
  if (!score) return false;
  const changes = Object.entries(markerChanges(markers, baseline.markers));
  const squares = changes.map(([name, change]) => (change / sds.markers[name as MarkerName]) ** 2);
  return adjustmentFor(score.index) > 0 || Math.sqrt(mean(squares)) > STRANGE_MARKERS;
}

const isSound = ({ kind }: BaselineEntry): boolean => kind === 'enrolled' || kind === 'rested';

/** The first shifts may have been the wrong sign-in. More shifts in a row against them than for them settle that. */
function isOverruled(history: readonly BaselineEntry[]): boolean {
  if (history.some(({ kind }) => kind === 'enrolled')) return false;
  const disputesSince = history.length - 1 - history.findLastIndex(({ summary }) => summary);
  return disputesSince > Math.min(MOST_DISPUTES, history.filter(({ summary }) => summary).length);
}

function pooled(history: readonly BaselineEntry[]): VoiceSummary[] {
  const summarised = history.filter(({ summary }) => summary);
  return summarised
    .filter((entry, i) => isSound(entry) || summarised.length - 1 - i >= SUSPECT_WAITS_ENTRIES)
    .flatMap(({ kind, summary }) => Array<VoiceSummary>(kind === 'enrolled' ? ENROLMENT_VOTES : 1).fill(summary!))
    .slice(-POOLED_ENTRIES);
}

function baselineFrom(pool: readonly VoiceSummary[]): Reference {
  const markers: Partial<Record<MarkerName, number>> = {};
  for (const name of MARKER_NAMES) {
    const values = pool.flatMap((summary) => summary.markers[name] ?? []);
    if (values.length > 0) markers[name] = median(values);
  }
  const days = pool.map((summary) => summary.embedding);
  return { markers, embedding: new EmbeddingMean(days).direction(), days, sds: ownSds([...new Set(pool)], markers) };
}

/** How far the person's blocks lie from their baseline, shrunk to the population's value. */
function ownSds(days: readonly VoiceSummary[], baseline: MarkerProfile): BetweenDaySds {
  const markers = { ...POPULATION_SDS.markers };
  for (const name of MARKER_NAMES) {
    const variances = days
      .map(({ blocks }) => blocks.flatMap((block) => markerChanges(block, baseline)[name] ?? []))
      .filter((changes) => changes.length > 0)
      .map((changes) => mean(changes.map((change) => change ** 2)));
    const ownDays = variances.length - 1;
    if (ownDays < 1) continue;
    const total = POPULATION_DAYS * markers[name] ** 2 + ownDays * mean(variances);
    markers[name] = Math.sqrt(total / (POPULATION_DAYS + ownDays));
  }
  return { ...POPULATION_SDS, markers };
}
