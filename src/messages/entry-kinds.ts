// Apart from the schema, so that a page can use them without loading its library.

export const LONGEST_ENTRY_TEXT = 500;

export const ABSENCE_TYPES = ['sick', 'leave'] as const;
export const MITIGATION_TYPES = [
  'break',
  'nap',
  'relief',
  'lighter-tasks',
  'second-person',
  'ride-home',
  'other',
] as const;

const TITLES = {
  sick: 'Off sick',
  leave: 'On leave',
  cover: 'Cover',
  holdover: 'Holdover',
  'swap-out': 'Swapped off',
  'swap-in': 'Swapped on',
  deviation: 'Deviation',
  break: 'Break',
  nap: 'Nap',
  relief: 'Relief',
  'lighter-tasks': 'Lighter tasks',
  'second-person': 'A second person',
  'ride-home': 'A ride home',
  other: 'Other mitigation',
} as const;

type Titled = keyof typeof TITLES;

export const titleFor = (kindOrType: Titled): string => TITLES[kindOrType];

/** What pages and reports call it. */
export const entryTitle = (entry: { readonly type: Titled } | { readonly kind: Titled }): string =>
  titleFor('type' in entry ? entry.type : entry.kind);
