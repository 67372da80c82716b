// How soon an own channel with no baseline is found to carry several voices, and how often one voice is taken for several.
import { MS_PER_SECOND } from '../../dist/models/time.js';
import { speechSecondsIn, windowsIn } from '../../dist/models/voice/window.js';
import { windowsOf } from '../../testkit/voice/features.mjs';
import { enrolledConsole, START_MS } from './enrolled-console.mjs';

const WINDOWS = windowsIn(180);
const TURN_WINDOWS = 4;
const STARTS_APART_WINDOWS = windowsIn(45);
const LEAST_WINDOWS = windowsIn(60);

async function secondsToFault(windows, setting) {
  const { tick, speak, database } = await enrolledConsole(undefined, setting);
  tick(START_MS);
  const first = windows.slice(0, WINDOWS).findIndex((window, index) => {
    const endMs = START_MS + speechSecondsIn(index + 2) * MS_PER_SECOND;
    speak({ ...window, startMs: endMs - 3 * MS_PER_SECOND, endMs });
    return tick(endMs).some(({ payload }) => payload.faults?.includes('several-voices'));
  });
  database.close();
  return first < 0 ? Infinity : speechSecondsIn(first + 1);
}

const takingTurns = (voices) =>
  Array.from({ length: WINDOWS }, (_, index) => {
    const turn = Math.floor(index / TURN_WINDOWS);
    const own = voices[turn % voices.length];
    return own[(Math.floor(turn / voices.length) * TURN_WINDOWS + (index % TURN_WINDOWS)) % own.length];
  });

const fromEach = (all) => all.map((_, first) => [...all.slice(first), ...all.slice(0, first)]);

export async function measure(setting) {
  const { encoder, readers, radio } = setting;
  const heard = async (paths, options) => {
    const all = [];
    for (const path of paths) all.push(await windowsOf(path, 'untouched', { encoder, ...options }));
    return all;
  };
  const found = async (runs) => {
    const seconds = [];
    for (const windows of runs) seconds.push(await secondsToFault(windows, setting));
    const within = (limit) => seconds.filter((each) => each <= limit).length;
    return `${within(90)} within 90 s and ${within(180)} within 3 minutes, of ${runs.length}`;
  };
  const alone = (await heard(readers.flatMap(({ chapters }) => chapters))).flatMap((windows) =>
    windows.flatMap((_, from) =>
      from % STARTS_APART_WINDOWS === 0 && from + LEAST_WINDOWS <= windows.length ? [windows.slice(from)] : [],
    ),
  );
  const groups = fromEach(await heard(readers.map(({ chapters }) => chapters[0])));
  const inTurn = (count) => groups.map((voices) => takingTurns(voices.slice(0, count)));
  return [
    ['Taken for several voices: one reader', await found(alone)],
    ['... two readers in turn', await found(inTurn(2))],
    ['... five readers in turn', await found(inTurn(5))],
    ['... air traffic radio', await found(fromEach(await heard(radio, { seconds: 70 })).map((calls) => calls.flat()))],
  ];
}
