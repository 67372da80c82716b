import { consoleKey, consoleSpeller, PersonMap } from './names.js';

export const LONGEST_NAME = 128;
export const MOST_QUALIFICATIONS = 100;

/** What is said of a person, besides their duty. */
export interface PersonDetails {
  readonly name?: string;
  readonly crew?: string;
  /** Those that they are qualified for. Left out, it is not known, and none is ruled out. */
  readonly consoles?: readonly string[];
  /** Their last day at the site, such as 2027-06-30. */
  readonly until?: string;
}

export interface ConsoleDetails {
  readonly name?: string;
  readonly area?: string;
}

export type Listed<Details> = Details & { readonly id: string };
/** The name is the id where there is no other. */
export type Named<Details> = Listed<Details> & { readonly name: string };

/** A config is one, and so is a roster's list of people. */
export interface Listing {
  readonly operators?: readonly Listed<PersonDetails>[];
  readonly consoles?: readonly Listed<ConsoleDetails>[];
}

/** For each detail, the first source that gives it. Nothing else is copied, so a source may be any record. */
export const firstDetails = (sources: readonly (PersonDetails | undefined)[]): PersonDetails =>
  firstOf(sources, ['name', 'crew', 'consoles', 'until']);

function firstOf<Details>(sources: readonly (Details | undefined)[], keys: readonly (keyof Details)[]): Details {
  const entries = keys.map((key) => [key, sources.find((source) => source?.[key] !== undefined)?.[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The one place to look up a person's or a console's details. It answers for any id. */
export class Directory {
  private readonly people = new PersonMap<Listed<PersonDetails>>();
  private readonly consoles = new Map<string, Listed<ConsoleDetails>>();

  /** Earlier listings win, detail by detail. `elsewhere` gives what other agents say of a person, and comes last. */
  constructor(
    listings: readonly Listing[] = [],
    private readonly elsewhere: (id: string) => PersonDetails | undefined = () => undefined,
  ) {
    const { people, consoles } = this;
    for (const console of listings.flatMap(({ consoles = [] }) => consoles)) {
      const known = consoles.get(consoleKey(console.id));
      const details = firstOf<ConsoleDetails>([known, console], ['name', 'area']);
      consoles.set(consoleKey(console.id), { id: (known ?? console).id, ...details });
    }
    const consoleId = consoleSpeller([...consoles.values()]);
    for (const person of listings.flatMap(({ operators = [] }) => operators)) {
      const known = people.get(person.id);
      const details = firstDetails([known, { ...person, consoles: person.consoles?.map(consoleId) }]);
      people.set(person.id, { id: (known ?? person).id, ...details });
    }
  }

  /** The listings as one, from which a page makes its own directory. */
  get listing(): Required<Listing> {
    return { operators: [...this.people.values()], consoles: [...this.consoles.values()] };
  }

  readonly person = (id: string): Named<PersonDetails> => ({
    id,
    name: id,
    ...firstDetails([this.people.get(id), this.elsewhere(id)]),
  });

  /** Only what the listings say. */
  ownDetailsOf(id: string): PersonDetails {
    return firstDetails([this.people.get(id)]);
  }

  readonly console = (id: string): Named<ConsoleDetails> => ({ name: id, ...this.consoles.get(consoleKey(id)), id });
}
