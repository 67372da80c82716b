import { capitalised } from '../files/text.js';

const TITLES: Readonly<Record<string, string>> = {
  fatigue: 'Unplanned fatigue',
  'check-in': 'Check-in',
  hours: 'Hours limit',
  'hours-soon': 'Hours limit ahead',
  feed: 'Audio feed',
};

/** What pages and reports call a type of alarm. */
export const alarmTitle = (type: string): string =>
  Object.hasOwn(TITLES, type) ? `${TITLES[type]}` : capitalised(type.replaceAll('-', ' '));
