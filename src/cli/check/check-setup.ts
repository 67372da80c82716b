import { dirname } from 'node:path';
import type { SoundSections } from '../../config/cross-checks.js';
import { namesIn, operatorsIn } from '../../config/known-ids.js';
import { readConfig } from '../../config/load-config.js';
import type { Config } from '../../config/schema.js';
import { InputError, type Problem, ProblemsError } from '../../errors.js';
import { type Finding, suggest } from '../../files/describe-issue.js';
import { formatLocal } from '../../files/time-text.js';
import { describeEncoder } from '../../inference/describe.js';
import { caveatOf } from '../../models/hours/wording.js';
import { MS_PER_DAY } from '../../models/time.js';
import { readCredentials } from '../../mqtt/credentials.js';
import { destinationsOf } from '../../notify/destinations.js';
import { HoursSettingsError, loadHoursPolicy } from '../../roster/hours-rules/policy.js';
import { readRoster } from '../../roster/read-roster.js';
import { readSleepLog } from '../../roster/read-sleep-log.js';
import { respellRoster } from '../../roster/respell.js';
import type { Roster, RosterContext } from '../../roster/roster.js';
import { unknownIdsProblem } from '../../roster/unknown-ids.js';
import { readModelFile } from '../../site/learning/model-file.js';
import { openAccounts } from '../../store/accounts/accounts.js';
import { checkSdpFiles } from './check-sdp.js';
import { rosterReading, sleepReading } from './readings.js';
import { staffingDoubts } from './staffing-doubts.js';

const PATTERN_SPAN_MS = 35 * MS_PER_DAY;

export interface SetupReport {
  readonly problems: readonly Problem[];
  /** Legal, but probably not what was meant. */
  readonly warnings: readonly Problem[];
}

/**
 * Everything wrong with a config and the files that it names, as far as its sound parts allow them to be read.
 * `onRead` is told how the roster, the sleep log and each SDP file were read.
 */
export async function checkSetup(
  file: string,
  nowMs: number,
  mayBeBoard = false,
  onRead?: (file: string, lines: readonly string[]) => void,
): Promise<SetupReport> {
  const reading = await readConfig(file, mayBeBoard);
  const { sound, yaml } = reading;
  const problems = [...reading.problems];
  const attempt = async <Value>(path: Finding['path'], read: () => Promise<Value>): Promise<Value | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof HoursSettingsError) {
        problems.push(...error.findings.map((finding) => yaml.locate(finding)));
        return undefined;
      }
      problems.push(
        ...(error instanceof ProblemsError ? error.problems : [yaml.locate({ path, message: error.message })]),
      );
      return undefined;
    }
  };

  const { roster: rosterSettings, sleepLog, hours, mqtt, camera, consoles = [] } = sound;
  const timezone = sound.site?.timezone ?? 'UTC';
  const names = namesIn(sound);
  const span = { startMs: nowMs - PATTERN_SPAN_MS, endMs: nowMs + PATTERN_SPAN_MS };
  const read = async <Value>(
    key: 'roster' | 'sleepLog',
    reader: (context: RosterContext) => Promise<Value>,
    describe: (value: Value, timezone: string) => string[],
  ): Promise<Value | undefined> => {
    const tables: string[] = [];
    const value = await attempt([key], () => reader({ timezone, span, names, onRead: (line) => tables.push(line) }));
    const lines = [...(value ? describe(value, timezone) : []), ...tables];
    if (lines.length > 0) onRead?.(sound[key]?.file ?? '', lines);
    return value;
  };
  const roster =
    rosterSettings && (await read('roster', (context) => readRoster(rosterSettings, context), rosterReading));
  const sleeps = sleepLog && (await read('sleepLog', (context) => readSleepLog(sleepLog, context), sleepReading));
  const policy = hours && (await attempt(['hours'], () => loadHoursPolicy(hours, { folder: dirname(file), timezone })));
  if (camera) await attempt(['camera'], async () => (await import('./check-camera.js')).checkCamera(camera));
  const graphId = sound.encoder && describeEncoder(sound.encoder).graphId;
  const namingModels = [['learning'], ...consoles.map((_, index) => ['consoles', index])];
  for (const [index, { modelFile }] of [{ ...sound.learning }, ...consoles].entries()) {
    const path = [...(namingModels[index] ?? []), 'modelFile'];
    if (modelFile && graphId) await attempt(path, async () => readModelFile(modelFile, graphId));
  }
  await attempt(['mqtt'], () => readCredentials(mqtt));
  for (const [index, step] of sound.notify?.entries() ?? [])
    await attempt(['notify', index], async () => destinationsOf(step)[0]?.open());
  for (const [index, { audio }] of consoles.entries()) {
    if (audio?.type === 'file')
      await attempt(['consoles', index, 'audio'], async () =>
        (await import('../../audio/audio-file.js')).openAudioFile(audio.path, audio),
      );
    if (audio?.type === 'url') await attempt(['consoles', index, 'audio'], () => readCredentials(audio));
  }
  problems.push(...(await checkSdpFiles(consoles, onRead)).map((finding) => yaml.locate(finding)));
  const respelt = roster && respellRoster(roster, sound);
  const findings = respelt
    ? [
        ...rosterDoubts(respelt, sound, timezone, nowMs),
        ...staffingDoubts(respelt, sound, timezone, { startMs: nowMs, endMs: span.endMs }),
      ]
    : [...unstaffed(sound)];
  const doubts = findings.map((finding) => yaml.locate(finding));
  const caveat = policy && caveatOf(policy.rules);
  if (caveat) doubts.push(yaml.locate({ path: ['hours', 'rules'], message: caveat }));
  // Warnings, as the agent may know these people from earlier rosters. Where it does not, it raises a fault.
  if (reading.config && problems.length === 0) {
    const known = [...operatorsIn(sound), ...(roster?.operators ?? [])];
    const { config } = reading;
    const strangers = [
      ['sleepLog', unknownIdsProblem('The sleep log', sleeps?.keys() ?? [], known, names)],
      ['web', config.web && unknownIdsProblem('The accounts file', readableAccounts(config), known, names)],
    ] as const;
    for (const [key, message] of strangers) if (message) doubts.push(yaml.locate({ path: [key], message }));
  }
  if (mayBeBoard && problems.length === 0 && !sound.consoles)
    doubts.push(
      yaml.locate({ path: ['consoles'], message: 'there are none, so only "midwatch board" can use this file.' }),
    );
  return { problems, warnings: [...(roster?.warnings ?? []), ...doubts] };
}

/** Whoever checks a config need not be the user that runs Midwatch. */
function readableAccounts(config: Config): string[] {
  try {
    return openAccounts(config).operators();
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function* unstaffed({ roster, commands, consoles = [] }: SoundSections): Generator<Finding> {
  if (roster || commands?.allow.includes('sign-in')) return;
  for (const [index, { operator }] of consoles.entries()) {
    if (operator !== undefined) continue;
    yield {
      path: ['consoles', index],
      message: 'nobody can be on duty here. Name its operator, add a roster, or allow the sign-in command.',
    };
  }
}

function* rosterDoubts(
  roster: Roster,
  { consoles = [], operators = [] }: SoundSections,
  timezone: string,
  nowMs: number,
): Generator<Finding> {
  if (roster.coverage.endMs <= nowMs) {
    yield {
      path: ['roster'],
      message: `ran out at ${formatLocal(roster.coverage.endMs, timezone)}. Live estimates will be uncertain.`,
    };
  }
  const names = namesIn({ operators });
  const named = [
    ...operators.map(({ id }, index) => ({ id, path: ['operators', index, 'id'] })),
    ...consoles.map(({ operator }, index) => ({ id: operator, path: ['consoles', index, 'operator'] })),
  ];
  for (const { id, path } of named) {
    if (id !== undefined && !roster.operators.some((listed) => names.isSame(id, listed))) {
      yield { path, message: `"${id}" is not in the roster. ${suggest(id, roster.operators)}` };
    }
  }
  const unplaced = roster.shifts.find(
    ({ console, operator }) =>
      console === undefined && !consoles.some((named) => named.operator && names.isSame(operator, named.operator)),
  );
  if (unplaced && roster.shifts.some(({ console }) => console !== undefined)) {
    const shift = `${unplaced.operator}'s shift at ${formatLocal(unplaced.startMs, timezone)}`;
    yield { path: ['roster'], message: `${shift} names no console, though others do. It shows only after a sign-in.` };
  }
}
