import type { Config } from '../config/schema.js';
import { csvText } from '../files/text.js';
import { SCREEN_METRICS, TAGS } from '../messages/tags.js';
import { consoleTopic } from '../messages/topics.js';
import { commandMetrics } from './sparkplug/command-metrics.js';
import { nodeName } from './sparkplug/topics.js';

const COLUMNS = [
  'console',
  'topic',
  'key',
  'group',
  'node',
  'device',
  'metric',
  'type',
  'unit',
  'access',
  'description',
  'screen',
];

/** The tags of every console, as lines of CSV. The Sparkplug columns are empty when Sparkplug is off. */
export function* tagListCsv(config: Config, isScreenOnly: boolean): Generator<string> {
  const line = (cells: readonly string[]): string => `${cells.map(csvText).join(',')}\n`;
  const { groupId, nodeId } = nodeName(config);
  const isOn = config.mqtt?.sparkplug !== undefined;
  const isWanted = ({ metric }: { metric: string }): boolean => !isScreenOnly || SCREEN_METRICS.has(metric);
  const mark = (metric: string): string => (SCREEN_METRICS.has(metric) ? 'yes' : '');
  const reads = [...TAGS.values()].flat().filter((tag) => isWanted(tag) && (isOn || tag.key !== undefined));
  const writes = isOn ? commandMetrics(config.commands.allow).filter(isWanted) : [];
  yield line(COLUMNS);
  for (const { id } of config.consoles) {
    const sparkplug = (metric: string): string[] => (isOn ? [groupId, nodeId, id, metric] : ['', '', '', '']);
    for (const { kind, key, metric, type, unit = '', description } of reads) {
      const json = key === undefined ? ['', ''] : [consoleTopic(config.site.id, id, kind), key];
      yield line([id, ...json, ...sparkplug(metric), type, unit, 'read', description, mark(metric)]);
    }
    for (const { metric, type, key, description } of writes) {
      const unit = key === 'minutes' ? 'min' : '';
      yield line([id, '', '', ...sparkplug(metric), type, unit, 'write', description, mark(metric)]);
    }
  }
}
