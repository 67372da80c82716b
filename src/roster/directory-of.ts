import { Directory, type Listing, type PersonDetails } from '../models/directory.js';
import type { Roster } from './roster.js';

/** The config wins over the roster, and both over what is said `elsewhere`. */
export const directoryOf = (
  config: Listing,
  roster: Pick<Roster, 'people'> | undefined,
  elsewhere?: (id: string) => PersonDetails | undefined,
): Directory => new Directory([config, { operators: roster?.people }], elsewhere);
