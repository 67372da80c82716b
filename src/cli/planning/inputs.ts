import { namesIn, operatorsIn } from '../../config/known-ids.js';
import { loadConfig } from '../../config/load-config.js';
import { sleepProfileOf } from '../../config/operator-profile.js';
import type { Config } from '../../config/schema.js';
import { formatProblem, InputError } from '../../errors.js';
import { counted } from '../../files/text.js';
import { parseTimeMs, parseTimezone } from '../../files/time-text.js';
import { changesRoster } from '../../messages/entries.js';
import { byStart } from '../../models/bands.js';
import { rulesShortOfHistory } from '../../models/hours/check-hours.js';
import { describeLookAlikes, lookAlikes } from '../../models/look-alikes.js';
import { type Names, speller } from '../../models/names.js';
import { type Interval, MS_PER_DAY, overlaps } from '../../models/time.js';
import { LocalTime } from '../../reports/local-time.js';
import { directoryOf } from '../../roster/directory-of.js';
import { type Method, type Person, peopleOf } from '../../roster/planning/person.js';
import { readCaffeineLog } from '../../roster/read-caffeine-log.js';
import { readRoster } from '../../roster/read-roster.js';
import { readSleepLog } from '../../roster/read-sleep-log.js';
import { respellLog, respellRoster } from '../../roster/respell.js';
import type { Roster } from '../../roster/roster.js';
import { someIds, unknownIdsProblem } from '../../roster/unknown-ids.js';
import { withChanges, withDeviations } from '../../site/duty/changed-roster.js';
import { HISTORY_MS } from '../../site/duty/roster-history.js';
import type { PlanningOptions } from './options.js';
import { warn } from './output.js';
import type { Recorded } from './read-recorded.js';
import { NOTHING_RECORDED, overtimeOf, recordedIn } from './recorded.js';
import { DEFAULT_SETTINGS, flagValue, hoursPolicyOf, type Settings, withFlags } from './settings.js';

const LONGEST_PERIOD_DAYS = 1827;
/** Duties this far ahead still shape sleep, rest periods and the days after a what-if. */
const LOOK_AHEAD_MS = 35 * MS_PER_DAY;

/** Turns the flags, the config and the files that they name into people and a method. */
export class Inputs {
  readonly method: Method;
  readonly local: LocalTime;
  readonly rosterFile?: string;
  readonly sleepFile?: string;
  readonly configuredOperators: readonly string[];
  /** Those whom --operator names. */
  readonly wanted?: readonly string[];
  private readonly names: Names;
  /** The ids met so far, whose letter case later files take. */
  private spellings: readonly string[];

  private constructor(
    private readonly options: PlanningOptions,
    readonly settings: Settings,
    site: Pick<Method, 'timezone' | 'hours'>,
    readonly recorded: Recorded,
    readonly config?: Config,
  ) {
    this.method = { ...site, model: settings.schedule.model, levels: settings.levels };
    this.local = new LocalTime(site.timezone);
    this.configuredOperators = settings.operators.map(({ id }) => id);
    this.spellings = operatorsIn(settings);
    this.names = namesIn(settings);
    this.wanted = options.operator?.map(this.names.spell);
    this.rosterFile = options.roster ?? settings.roster?.file;
    this.sleepFile = options.sleep ?? settings.sleepLog?.file;
  }

  /** With `keepsState`, the caller closes `recorded.state`. */
  static async open(options: PlanningOptions, { keepsState = false } = {}): Promise<Inputs> {
    const config = options.config === undefined ? undefined : await loadConfig(options.config);
    const zone = options.timezone ?? config?.site.timezone;
    if (zone === undefined) {
      throw new InputError("Give the site's time zone, as in --timezone America/Chicago, or a config with -c FILE.");
    }
    const timezone = flagValue('--timezone', () => parseTimezone(zone));
    const recorded = config && options.roster === undefined ? await recordedIn(config) : NOTHING_RECORDED;
    if (!keepsState) recorded.state?.close();
    const policy = await hoursPolicyOf(options, timezone, config);
    const hasSiteRules = (options.rules ?? config?.hours?.rules) === config?.hours?.rules;
    const hours = policy && hasSiteRules ? withDeviations(policy, recorded.entries) : policy;
    return new Inputs(options, withFlags(config ?? DEFAULT_SETTINGS, options), { timezone, hours }, recorded, config);
  }

  time(flag: 'from' | 'to'): number {
    const text = this.options[flag];
    if (text === undefined) throw new InputError(`--${flag} is missing. Write it like --${flag} 2027-01-05T06:00.`);
    return flagValue(`--${flag}`, () => parseTimeMs(text, this.method.timezone));
  }

  period(): Interval {
    const [startMs, endMs] = [this.time('from'), this.time('to')];
    if (endMs < startMs) throw new InputError('--to is before --from. Swap them, or correct the date.');
    if (endMs - startMs > LONGEST_PERIOD_DAYS * MS_PER_DAY) {
      throw new InputError('--from and --to are more than five years apart. Ask for a shorter period.');
    }
    return { startMs, endMs };
  }

  /** The roster that the flags or the config name, if they name one. The config's has supervisors' changes and overtime over it. */
  async roster(period: Interval): Promise<Roster | undefined> {
    if (this.rosterFile === undefined) return undefined;
    const filed = await this.readRoster(this.rosterFile, period);
    const spell = speller(this.spellings);
    const entries = this.recorded.entries.map((entry) => ({ ...entry, operator: spell(entry.operator) }));
    const count = entries.filter((entry) => changesRoster(entry) && overlaps(entry, period)).length;
    if (count > 0) console.error(`This includes ${counted(count, 'change')} to the roster, as recorded on the board.`);
    const changed = withChanges(filed, entries);
    // One shift of cover says nothing of the other duty of someone who is not in the file.
    const listed = new Set(filed.operators);
    const shifts = changed.shifts.filter(({ operator }) => listed.has(operator));
    const overtime = overtimeOf(filed.operators, shifts, this.recorded);
    if (overtime.some((span) => overlaps(span, period)))
      console.error('This includes duty outside the roster, from sign-ins and speech.');
    return { ...changed, shifts: [...shifts, ...overtime].sort(byStart) };
  }

  /** Reads a roster with the history and the days ahead that bear on the period. */
  async readRoster(file: string, { startMs, endMs }: Interval): Promise<Roster> {
    const { roster: settings } = this.settings;
    const read = await readRoster(
      { ...settings, file, dateOrder: this.options.dateOrder ?? settings?.dateOrder },
      {
        timezone: this.method.timezone,
        names: this.names,
        span: { startMs: startMs - HISTORY_MS, endMs: endMs + LOOK_AHEAD_MS },
      },
    );
    const roster = respellRoster(read, { consoles: this.settings.consoles }, this.spellings);
    this.spellings = this.spellings.concat(roster.operators);
    this.refuseLookAlikes([]);
    for (const warning of roster.warnings) warn(formatProblem(warning));
    return roster;
  }

  /** What would make the results for `period` look better than they may be, or mean less than they seem to. */
  cautions(roster: Roster | undefined, period: Interval, name?: string): string[] {
    const { hours, model } = this.method;
    const cautions = [];
    if (this.options.caffeine !== undefined && model !== 'unified') {
      cautions.push(`The ${model} model does not respond to caffeine. Add --model unified to see its effect.`);
    }
    if (!roster) return cautions;
    if (period.startMs < roster.coverage.startMs || period.endMs > roster.coverage.endMs) {
      cautions.push(`${this.coverageText(roster, name)} Outside that no duty is known, so results are uncertain.`);
    }
    const short = hours ? rulesShortOfHistory(hours.rules, period.startMs - roster.coverage.startMs) : [];
    if (short.length > 0) {
      const ids = short.map(({ id }) => id).join(', ');
      cautions.push(
        `${name ?? 'The roster'} starts too late to hold all the earlier duty that these limits count, so an excess may be missed: ${ids}.`,
      );
    }
    return cautions;
  }

  coverageText({ coverage: { startMs, endMs } }: Roster, name = 'The roster'): string {
    return `${name} runs from ${this.local.stamp(startMs)}${endMs === Infinity ? '' : ` to ${this.local.stamp(endMs)}`}.`;
  }

  /** Everyone in the roster and the sleep log and `alsoKnown`, or those of them whom --operator names. */
  async people(roster: Roster | undefined, alsoKnown: readonly string[] = []): Promise<Person[]> {
    const { options, settings, names, sleepFile } = this;
    const context = { timezone: this.method.timezone, names };
    const dateOrder = options.dateOrder ?? settings.sleepLog?.dateOrder;
    const configured = options.sleep === undefined ? settings.sleepLog : undefined;
    const sleepSettings = {
      ...configured,
      operator: configured?.operator ?? (!configured && this.wanted?.length === 1 ? this.wanted[0] : undefined),
      nightsFiledUnder: options.sleepFiledUnder ?? configured?.nightsFiledUnder,
    };
    const sleepLog =
      sleepFile === undefined
        ? undefined
        : respellLog(await readSleepLog({ ...sleepSettings, file: sleepFile, dateOrder }, context), this.spellings);
    const known = [...this.spellings, ...(sleepLog?.keys() ?? [])];
    const caffeineLog =
      options.caffeine === undefined
        ? undefined
        : respellLog(await readCaffeineLog({ file: options.caffeine, dateOrder }, context), known);
    const everyone = peopleOf({
      roster,
      sleepLog,
      caffeineLog,
      operators: alsoKnown,
      directory: directoryOf(settings, roster),
      profileOf: (operator) => sleepProfileOf(settings as Config, operator),
    });
    this.refuseLookAlikes(sleepLog?.keys() ?? []);
    const problem =
      (roster &&
        unknownIdsProblem(
          'The sleep log',
          sleepLog?.keys() ?? [],
          [...this.spellings, ...(this.wanted ?? [])],
          names,
        )) ??
      unknownIdsProblem('The caffeine log', caffeineLog?.keys() ?? [], [...known, ...namesOf(everyone)], names);
    if (problem) throw new InputError(problem);
    return chosen(everyone, this.wanted);
  }

  private refuseLookAlikes(more: Iterable<string>): void {
    const [pair] = lookAlikes([...this.spellings, ...more], this.names);
    if (pair) throw new InputError(describeLookAlikes(pair));
  }
}

const namesOf = (people: readonly Person[]): string[] => people.map(({ operator }) => operator);

function chosen(everyone: Person[], typed?: readonly string[]): Person[] {
  const names = namesOf(everyone);
  const wanted = typed?.map(speller(names));
  const unknown = wanted?.filter((operator) => !names.includes(operator)) ?? [];
  if (unknown.length > 0) {
    throw new InputError(`--operator: no file names ${someIds(unknown)}. The files name ${someIds(names)}.`);
  }
  return everyone.filter(({ operator }) => wanted?.includes(operator) ?? true);
}
