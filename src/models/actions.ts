/** Those that add to a person's entries, or undo one. */
export const ENTRY_ACTIONS = ['absence', 'cover', 'holdover', 'swap', 'deviation', 'mitigation', 'undo'] as const;
export type EntryAction = (typeof ENTRY_ACTIONS)[number];

/** What a command can ask for. */
export const ACTIONS = [
  'sign-in',
  'sign-out',
  'acknowledge',
  'shelve',
  'unshelve',
  'note',
  'upset',
  ...ENTRY_ACTIONS,
] as const;
export type Action = (typeof ACTIONS)[number];
