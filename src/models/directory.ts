import { consoleKey, PersonMap } from './names.js';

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
  private readonly people = new PersonMap<PersonDetails>();
  private readonly consoles = new Map<string, ConsoleDetails>();

  /** Earlier listings win, detail by detail. `elsewhere` gives what other agents say of a person, and comes last. */
  constructor(
    listings: readonly Listing[] = [],
    private readonly elsewhere: (id: string) => PersonDetails | undefined = () => undefined,
  ) {
    const { people, consoles } = this;
    for (const person of listings.flatMap(({ operators = [] }) => operators))
      people.set(person.id, firstDetails([people.get(person.id), person]));
    for (const { id, ...details } of listings.flatMap(({ consoles = [] }) => consoles))
      consoles.set(consoleKey(id), firstOf<ConsoleDetails>([consoles.get(consoleKey(id)), details], ['name', 'area']));
  }

  readonly person = (id: string): Named<PersonDetails> => ({
    id,
    name: id,
    ...firstDetails([this.people.get(id), this.elsewhere(id)]),
  });

  /** Only what the listings say. */
  ownDetailsOf(id: string): PersonDetails | undefined {
    return this.people.get(id);
  }

  readonly console = (id: string): Named<ConsoleDetails> => ({ id, name: id, ...this.consoles.get(consoleKey(id)) });
}
