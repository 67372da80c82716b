// The voice figures of docs/evidence/voice.md, on readers, a planting tool and channels that no fit has seen.
// Needs ffmpeg, SoX, Praat and the voice model. Usage: node bench/voice-table.mjs DATA_FOLDER [PART...]
import { Argument, program } from 'commander';
import { encoderSchema } from '../dist/config/encoder-schema.js';
import { openEncoder } from '../dist/inference/encoder.js';
import { splitOf } from '../testkit/voice/split.mjs';

/** Each is a file in bench/voice whose `measure` prints its details and returns its rows. */
const PARTS = ['sensitivity', 'false-alarms', 'promotion', 'speakers', 'several-voices', 'shared-channel', 'speed'];

program
  .argument('<data>', 'the evaluation data')
  .addArgument(new Argument('[parts...]').choices(PARTS).default(PARTS))
  .option('--encoder <json>', 'the encoder section of a config', '"whisper"')
  .option('--seeds <count>', 'promotion: simulated sites for each row', Number, 100)
  .parse();

const [dataFolder, parts] = program.processedArgs;
const encoderSettings = JSON.parse(program.opts().encoder);
const encoder = await openEncoder(encoderSchema.parse(encoderSettings));
const setting = { ...program.opts(), dataFolder, encoder, encoderSettings, ...splitOf(dataFolder).leftOut };

const rows = [];
for (const part of parts) rows.push(...(await (await import(`./voice/${part}.mjs`)).measure(setting)));
console.log(`\n${encoder.graphId}. A planted change shows sensitivity, never accuracy on real fatigue.`);
console.table(Object.fromEntries(rows.map(([what, result]) => [what, { result }])));
