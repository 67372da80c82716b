import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type EncoderSettings, encoderSchema } from '../../config/encoder-schema.js';
import { learningSchema } from '../../config/learning-schema.js';
import { loadConfig } from '../../config/load-config.js';
import { voiceSchema } from '../../config/voice-schema.js';
import { fileErrorCause, InputError } from '../../errors.js';
import { counted, fixed } from '../../files/text.js';
import { formatUtc } from '../../files/time-text.js';
import type { FoldKind } from '../../models/learning/folds.js';
import { MS_PER_MINUTE } from '../../models/time.js';
import { MODEL_FORMAT, REGRESSION_TARGETS, TARGETS, type Target } from '../../site/learning/model-file.js';
import { modelJson } from '../../store/learned-models.js';
import { renderJson, renderPage, renderText } from '../render.js';
import type { Section } from '../section.js';
import { classNeed, classSections } from './class-sections.js';
import { studyOfRecordings } from './from-recordings.js';
import { studyOfState } from './from-state.js';
import { FORMS, liveSection, type Tried, tryTarget } from './live-forms.js';
import { dataSection, effectText, modelCard } from './model-card.js';
import { predictionsCsv } from './predictions-csv.js';
import { FEWEST_SAMPLES, regressionSections } from './regression-section.js';
import type { Study } from './study.js';
import { type Corpus, obstacleTo } from './table-needs.js';

const PREDICTIONS_FILE = 'predictions.csv';
const FEWEST_PEOPLE_TO_SPLIT = 3;
const FOLD_NOTES: Readonly<Record<FoldKind, string>> = {
  person: 'Folds hold out whole people.',
  shift: 'Folds hold out whole shifts, of people who are also in training.',
  random: 'OPTIMISTIC: random folds put the same person and sitting on both sides.',
};

export interface StudyOptions {
  readonly config?: string;
  readonly table?: string;
  readonly measurements?: string;
  readonly timezone?: string;
  readonly encoder?: EncoderSettings['model'];
  readonly longTalk?: number;
  readonly cache?: string;
  readonly out: string;
  readonly format: 'table' | 'json';
}

export interface EvaluationOptions extends StudyOptions {
  readonly folds?: FoldKind;
  readonly repeats: number;
  readonly layers?: readonly number[];
}

const cannotWrite =
  (folder: string) =>
  (error: unknown): never => {
    throw new InputError(`Cannot write in ${folder}: ${fileErrorCause(error)}. Give another folder with --out.`);
  };

interface Purpose {
  readonly layers?: readonly number[];
  readonly withAcoustic: boolean;
  /** Throws if hearing these recordings would be of no use. */
  check(corpus: Corpus, longTalkMs: number): void;
}

async function openStudy(options: StudyOptions, { check, ...extras }: Purpose) {
  const { table, measurements, cache, encoder } = options;
  const config = options.config === undefined ? undefined : await loadConfig(options.config);
  const longTalkMs = options.longTalk ?? (config?.learning ?? learningSchema.parse({})).longTalk;
  if (table === undefined) {
    if (!config) throw new InputError("Give a table of recordings with --table, or an agent's config with -c.");
    if (measurements || cache || encoder || extras.layers) {
      throw new InputError(
        'Stored shifts have no audio, so --measurements, --encoder, --layers and --cache need --table.',
      );
    }
    return { longTalkMs, study: await studyOfState(config, longTalkMs, Date.now()) };
  }
  await mkdir(options.out, { recursive: true }).catch(cannotWrite(options.out));
  const study = await studyOfRecordings({
    ...extras,
    table,
    measurements,
    timezone: options.timezone ?? config?.site.timezone,
    encoder: encoder === undefined && config ? config.encoder : encoderSchema.parse(encoder),
    speechExpiresMs: (config?.voice ?? voiceSchema.parse({})).speechExpiresAfter,
    longTalkMs,
    cacheFolder: cache,
    onCorpus: (corpus) => check(corpus, longTalkMs),
    onProgress: console.error,
  });
  return { longTalkMs, study };
}

async function publish(
  { out, format }: StudyOptions,
  sections: readonly Section[],
  tried: readonly Tried[],
  more: Record<string, string | Iterable<string>>,
): Promise<void> {
  console.log((format === 'json' ? renderJson : renderText)(sections));
  const files = {
    ...more,
    'report.html': renderPage('Midwatch voice evidence', sections),
    'model-card.md': modelCard(sections, tried, formatUtc(Date.now()).slice(0, 10)),
  };
  await mkdir(out, { recursive: true }).catch(cannotWrite(out));
  for (const [name, text] of Object.entries(files)) {
    // It holds people's ids and ratings.
    const mode = name === PREDICTIONS_FILE ? 0o600 : undefined;
    await writeFile(join(out, name), text, { mode }).catch(cannotWrite(out));
    console.error(`Wrote ${join(out, name)}`);
  }
}

const LIVE_RULE =
  "For a live form, a rating or label counts only on 30 s of speech or more, after that person's first 3 minutes.";
const needOf = (target: Target): string => `${target} needs ${FORMS[target].needs}`;
const foundIn = ({ people, speechMinutes }: Study): string =>
  `Found ${fixed(speechMinutes, 1)} minutes of speech from ${counted(people, 'speaker')}.`;
const needsOf = (targets: readonly Target[], study: Study): string =>
  [foundIn(study), ...study.remarks, LIVE_RULE, ...targets.map((target) => `  ${needOf(target)}`)].join('\n');

/** Without a target, it takes the first that the data allow. */
export async function trainVoice(options: StudyOptions & { readonly target?: Target }): Promise<void> {
  const targets = options.target ? [options.target] : TARGETS;
  const check: Purpose['check'] = (corpus, longTalkMs) => {
    const obstacles = targets.map((target) => obstacleTo(target, corpus, longTalkMs));
    if (obstacles.includes(undefined)) return;
    const lines = targets.map((target, index) => `  ${target}: ${obstacles[index]}`);
    const remedy = 'Add what is missing. "midwatch evaluate voice" needs no baseline, and also takes short clips.';
    throw new InputError([`There is nothing to train on in ${options.table}.`, ...lines, remedy].join('\n'));
  };
  const { study } = await openStudy(options, { withAcoustic: false, check });
  const target = targets.find((each) => study.examples[each].length > 0);
  const tried = target && tryTarget(target, study);
  if (!tried) throw new InputError(`There is nothing to train on in ${study.source}.\n${needsOf(targets, study)}`);
  const kind = REGRESSION_TARGETS.some((each) => each === target) ? 'regression' : 'classifier';
  const model = {
    format: MODEL_FORMAT,
    encoder: study.graphId,
    target,
    passed: tried.passed,
    [kind]: tried.model,
  };
  await publish(options, [dataSection(study), liveSection([tried])], [tried], { 'model.json': modelJson(model) });
  console.error(
    `${effectText(tried)}\nTo score with it, name model.json as modelFile, under learning or under a console.`,
  );
}

function foldsOf({ folds }: EvaluationOptions, people: number): FoldKind {
  if (folds === 'person' && people < 2)
    throw new InputError('There is one speaker, so none can be held out. Use --folds shift.');
  return folds ?? (people >= FEWEST_PEOPLE_TO_SPLIT ? 'person' : 'shift');
}

export async function evaluateVoice(options: EvaluationOptions): Promise<void> {
  let obstacles: (string | undefined)[] = [];
  const { study, longTalkMs } = await openStudy(options, {
    layers: options.layers,
    withAcoustic: true,
    check: (corpus, longTalkMs) => {
      foldsOf(options, new Set(corpus.sittings.map(({ person }) => person)).size);
      obstacles = TARGETS.map((target) => obstacleTo(target, corpus, longTalkMs));
    },
  });
  const folds = foldsOf(options, study.people);
  console.error('Fitting the models');
  const tried = TARGETS.flatMap((target) => tryTarget(target, study) ?? []);
  const classes = classSections(study, longTalkMs / MS_PER_MINUTE, folds, FOLD_NOTES[folds]);
  const protocol = { folds, repeats: folds === 'random' ? options.repeats : 1 };
  const regressions = regressionSections(study.samples, protocol, FOLD_NOTES[folds]);
  const results = [...(tried.length > 0 ? [liveSection(tried)] : []), ...classes, ...regressions];
  const lacks = TARGETS.map((target, i) =>
    obstacles[i] ? `For ${target}, ${obstacles[i]}.` : `The target ${needOf(target)}.`,
  );
  const absent = [
    tried.length === 0 && `No live form could be tried. ${lacks.join(' ')} ${LIVE_RULE}`,
    classes.length === 0 &&
      `There is no table of classes: it needs fresh and tired labels, or sittings longer than --long-talk, with ${classNeed(folds)}.`,
    options.layers !== undefined &&
      !classes.some(({ id }) => id === 'layers') &&
      `There is no table of layers: it needs 60 s of speech in a row in one class, with ${classNeed(folds)}.`,
    regressions.length === 0 &&
      `There is no table of regressions: it needs ${FEWEST_SAMPLES} passages with a rating or score that varies, from two ${folds === 'person' ? 'speakers' : 'sittings'} or more.`,
  ].filter((remark) => remark !== false);
  const remarks = [...study.remarks, ...absent];
  if (results.length === 0)
    throw new InputError([`There is nothing to evaluate in ${study.source}.`, foundIn(study), ...remarks].join('\n'));
  const files = { [PREDICTIONS_FILE]: predictionsCsv(results) };
  await publish(options, [dataSection({ ...study, remarks }), ...results], tried, files);
}
