import type { ConsoleMessage } from '../../messages/console.js';
import { TAGS, type Tag } from '../../messages/tags.js';
import type { Action } from '../../models/actions.js';
import type { CurrentValues } from '../current-values.js';
import type { Metric, Value } from './codec.js';
import { AT_REST, commandMetrics } from './command-metrics.js';

export const GOOD = { Quality: 192 };
const BAD = { Quality: 0 };
/** These describe a present state, which can go stale. The other kinds are events. */
const STATE_KINDS = ['estimate', 'health', 'forecast', 'alarms'] as const;
const TAG_BY_METRIC = new Map([...TAGS.values()].flat().map((tag) => [tag.metric, tag]));

function metricValue({ key, type, read }: Tag, payload: object | undefined): Value {
  const value = ((payload && read(payload)) ?? null) as Value | object;
  if (value === null || (key === 'levelCode' && value === 0)) return null;
  if (typeof value === 'object') return JSON.stringify(value);
  if (type === 'DateTime') return Date.parse(String(value));
  return typeof value === 'number' && !Number.isFinite(value) ? null : value;
}

/** Every metric of one kind of message. With no payload they are all unknown. */
const metricsOf = (kind: string, payload: object | undefined): Metric[] =>
  (TAGS.get(kind) ?? []).map((tag) => {
    const value = metricValue(tag, payload);
    return { name: tag.metric, type: tag.type, value, properties: value === null ? BAD : GOOD };
  });

/** One console as a Sparkplug device. It remembers what the host has been told, so as to report by exception. */
export class Device {
  private readonly told = new Map<string, Value>();
  private readonly toldPayloads = new Map<string, object | undefined>();

  constructor(
    private readonly values: CurrentValues,
    private readonly allowed: readonly Action[],
  ) {}

  birth(): Metric[] {
    this.forget();
    const lastAlarm = this.values.get('alarm')?.payload ?? this.values.openAlarms().at(-1);
    const published = [...this.changes(), ...metricsOf('alarm', lastAlarm), ...metricsOf('reply', undefined)];
    return [
      ...published.map((metric) => {
        const { description = '', unit } = TAG_BY_METRIC.get(metric.name) ?? {};
        const about = { documentation: description, readOnly: true, ...(unit && { engUnit: unit }) };
        return { ...metric, properties: { ...metric.properties, ...about } };
      }),
      ...commandMetrics(this.allowed).map(({ metric, type, description }) => ({
        name: metric,
        type,
        value: AT_REST[type],
        properties: { ...GOOD, documentation: description, readOnly: false },
      })),
    ];
  }

  /** An event goes out whole, so that each can be archived as one record. */
  report({ kind, payload }: ConsoleMessage): Metric[] {
    return kind === 'alarm' || kind === 'reply' ? metricsOf(kind, payload) : this.changes();
  }

  /** What has changed or gone stale since the host was last told. */
  changes(): Metric[] {
    return STATE_KINDS.flatMap((kind) => {
      const payload = this.values.get(kind)?.payload;
      if (this.toldPayloads.has(kind) && this.toldPayloads.get(kind) === payload) return [];
      this.toldPayloads.set(kind, payload);
      const changed = metricsOf(kind, payload).filter(({ name, value }) => this.told.get(name) !== value);
      for (const { name, value } of changed) this.told.set(name, value);
      return changed;
    });
  }

  history({ kind, payload }: ConsoleMessage): Metric[] {
    // A host may be set to write history into its live tags. Telling it everything again puts those right.
    this.forget();
    const timeMs = Date.parse(payload.time);
    return metricsOf(kind, payload).map((metric) => ({ ...metric, timeMs, historical: true }));
  }

  private forget(): void {
    this.told.clear();
    this.toldPayloads.clear();
  }
}
