// Which readers, planting tools and channels may shape a parameter, and which only ever score one.
// It was fixed before any result was seen. Do not move anything across.
import { basename, join } from 'node:path';
import { recordingsIn } from './audio.mjs';
import { readersIn } from './features.mjs';

/** Every second reader by number: first of those with chapters from several books, then of the others with several chapters. */
const LEFT_OUT_READERS = ['121', '1284', '7021', '61', '1320', '2830', '3570', '4446', '5105', '6829', '8224'];
/** Of the readers with one utterance each, every fifth is left out. */
const LEFT_OUT_EVERY = 5;

/** Names from conditions.mjs. */
export const FITTED = {
  tools: ['WORLD', 'Rubber Band', 'atempo'],
  channels: [
    'Codec 2',
    'Codec 2, any rate',
    'GSM codec',
    'Opus',
    'Speex',
    'any headset',
    'any noise',
    'any room',
    'noisy',
    'squashed',
    'wideband',
    // Added after babble and AMR had been scored, as others of their kinds.
    'any chatter',
    'G.723.1',
  ],
};
export const LEFT_OUT = {
  tools: ['Praat'],
  channels: ['AMR', 'LPC-10', 'thin headset', 'dull headset', 'babble', 'echo'],
};

/**
 * `readers` have an `id` and the paths of their `chapters`. `strangers` are paths, of one utterance by one reader each.
 * `radio` are paths of air traffic recordings, with several people in each.
 */
export function splitOf(dataFolder) {
  const readers = readersIn(dataFolder);
  const strangers = recordingsIn(join(dataFolder, 'speech/speakers/librispeech-many'));
  const radio = recordingsIn(join(dataFolder, 'speech/radio/atc'));
  const side = (isLeftOut) => ({
    readers: readers.filter(({ id }) => LEFT_OUT_READERS.includes(id) === isLeftOut),
    strangers: strangers.filter((_, index) => (index % LEFT_OUT_EVERY === 0) === isLeftOut),
    radio: radio.filter((_, index) => (index % 2 === 1) === isLeftOut),
  });
  return { fitted: side(false), leftOut: side(true) };
}

export const readerOf = (path) => basename(path).split('-')[0];
