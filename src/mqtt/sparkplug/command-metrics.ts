import type { Action } from '../../models/actions.js';

export const REBIRTH = 'Node Control/Rebirth';
/** What a command metric reads as. Writing it asks for nothing, as when a push button is released. */
export const AT_REST = { String: '', Boolean: false, Double: 0 } as const;

export interface CommandMetric {
  readonly metric: string;
  readonly type: keyof typeof AT_REST;
  readonly description: string;
  /** Undefined for a metric that only adds to another in the same payload. */
  readonly action?: Action;
  /** The key of the command that takes the written value. */
  readonly key?: string;
  readonly fixed?: object;
}

const command = (
  name: string,
  type: CommandMetric['type'],
  description: string,
  meaning: Pick<CommandMetric, 'action' | 'key' | 'fixed'>,
): CommandMetric => ({ metric: `Command/${name}`, type, description, ...meaning });

export const COMMAND_METRICS = [
  command('signIn', 'String', 'Write an operator, who takes over the console', { action: 'sign-in', key: 'operator' }),
  command('join', 'String', 'Write an operator, who joins those at the console', {
    action: 'sign-in',
    key: 'operator',
    fixed: { join: true },
  }),
  command('signOut', 'String', 'Write an operator to sign out', { action: 'sign-out', key: 'operator' }),
  command('signOutAll', 'Boolean', 'Write true to sign everyone out', { action: 'sign-out' }),
  command('acknowledge', 'String', 'Write an alarm to acknowledge', { action: 'acknowledge', key: 'alarm' }),
  command('acknowledgeAll', 'Boolean', 'Write true to acknowledge every alarm', { action: 'acknowledge' }),
  command('shelve', 'String', 'Write an alarm to shelve', { action: 'shelve', key: 'alarm' }),
  command('unshelve', 'String', 'Write an alarm to bring back', { action: 'unshelve', key: 'alarm' }),
  command('noteOn', 'String', 'Write an alarm, together with a note to record on it', { action: 'note', key: 'alarm' }),
  command('upsetMinutes', 'Double', 'Write how long an upset lasts; 0 ends it', { action: 'upset', key: 'minutes' }),
  command('shelveMinutes', 'Double', 'How long to shelve; write it together with shelve', { key: 'minutes' }),
  command('by', 'String', 'Who acts; write it together with a command', { key: 'by' }),
  command('note', 'String', 'Why; write it together with a command', { key: 'note' }),
  command('id', 'String', 'Comes back in the reply; write it together with a command', { key: 'id' }),
];

export const commandMetrics = (allowed: readonly Action[]): CommandMetric[] =>
  COMMAND_METRICS.filter(({ action }) => (action ? allowed.includes(action) : allowed.length > 0));
