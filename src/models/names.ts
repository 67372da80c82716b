/** East Asian keyboards type ASCII's characters at twice the width. */
export const inPlainWidth = (text: string): string => text.replace(/[！-～]+/g, (wide) => wide.normalize('NFKC'));

/** What people are compared and looked up by. Never shown: what is published keeps the id's spelling. */
export const personKey = (id: string): string => (/[^ -~]/.test(id) ? inPlainWidth(id).normalize() : id).toLowerCase();

/** The same for consoles. */
export const consoleKey = (id: string): string => id.toLowerCase();

/** Takes `Desk 1` for `desk-1`. */
export const looseConsoleKey = (id: string): string => consoleKey(id).replace(/[\s_\p{Pd}]/gu, '');

export const isSamePerson = (id: string, other: string | null | undefined): boolean =>
  typeof other === 'string' && personKey(id) === personKey(other);

/** One entry for each person, under any spelling of their id. It lists keys, not spellings. */
export class PersonMap<Value> extends Map<string, Value> {
  override get(id: string): Value | undefined {
    return super.get(personKey(id));
  }

  override has(id: string): boolean {
    return super.has(personKey(id));
  }

  override set(id: string, value: Value): this {
    return super.set(personKey(id), value);
  }

  override delete(id: string): boolean {
    return super.delete(personKey(id));
  }
}

export type Speller = (id: string) => string;

/** Gives an id the spelling of the first known id that has the same key. */
export function speller(known: Iterable<string>, keyOf = personKey): Speller {
  const spellings = new Map([...known].map((id) => [keyOf(id), id] as const).reverse());
  const usual = new Map([...spellings.values()].map((id) => [id, id]));
  return (id) => usual.get(id) ?? spellings.get(keyOf(id)) ?? id;
}

/** Also reads `Desk 1` as `desk-1`, and a console's name as its id, unless two known consoles could be meant. */
export function consoleSpeller(consoles: readonly { readonly id?: string; readonly name?: string }[] = []): Speller {
  const byCase = speller(
    consoles.flatMap(({ id }) => id ?? []),
    consoleKey,
  );
  const [byId, byName] = (['id', 'name'] as const).map((field) => {
    const ids = new Map<string, string | undefined>();
    for (const { id, [field]: text } of consoles)
      if (text) ids.set(looseConsoleKey(text), ids.has(looseConsoleKey(text)) ? undefined : id);
    return ids;
  });
  const spell: Speller = (text) =>
    (byId?.has(looseConsoleKey(text)) ? byId : byName)?.get(looseConsoleKey(text)) ?? byCase(text);
  const usual = new Map(consoles.flatMap(({ id }) => (id === undefined ? [] : [[id, spell(id)] as const])));
  return (text) => usual.get(text) ?? spell(text);
}

/** Gives ids that have the same key one spelling: the commonest or, in a tie, the first. */
export function usualSpellings(ids: Iterable<string>, keyOf = personKey): Speller {
  const counts = new Map<string, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  const commonestFirst = [...counts].sort(([, a], [, b]) => b - a).map(([id]) => id);
  return speller(commonestFirst, keyOf);
}

export interface ListedPerson {
  readonly id?: string;
  readonly aliases?: readonly string[];
}

/** Which ids are one person. Only letter case, width and aliases join ids: a wrong guess would mix two people's data for good. */
export class Names {
  private readonly byId = new PersonMap<readonly [string, ...string[]]>();

  /** A listed id is never taken for another person's alias. */
  constructor(readonly listed: readonly ListedPerson[] = []) {
    const people = listed.flatMap(({ id, aliases = [] }) => (id === undefined ? [] : { id, aliases }));
    for (const { id } of people) this.byId.set(id, [id]);
    for (const { id, aliases } of people) {
      const ids = [id, ...aliases.filter((alias) => !this.byId.has(alias))] as const;
      for (const each of ids) this.byId.set(each, ids);
    }
  }

  /** The listed id of whoever goes by this one. Any other is left as it is. */
  readonly spell: Speller = (id) => this.idsOf(id)[0];

  /** The person's id, and then their aliases. */
  idsOf(id: string): readonly [string, ...string[]] {
    return (this.byId.size > 0 && this.byId.get(id)) || [id];
  }

  isListed(id: string): boolean {
    return this.byId.has(id);
  }

  isSame(id: string, other: string): boolean {
    return isSamePerson(this.spell(id), this.spell(other));
  }

  /** Every listed id and alias. */
  all(): string[] {
    return [...new Set(this.byId.values())].flat();
  }
}

let collator: Intl.Collator | undefined;

/** Puts `desk-2` before `desk-10`. */
export function byName(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

/** By code unit, so that every machine sorts alike whatever its locale. */
export const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);
