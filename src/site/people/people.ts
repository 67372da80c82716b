import { isSamePerson } from '../../models/names.js';
import { Person, type PersonParts } from './person.js';

/** One `Person` for each operator, shared by all of an agent's consoles. */
export class People {
  /** Counts up, so that whatever was worked out before one can be dropped. */
  erasures = 0;
  private readonly byId = new Map<string, Person>();

  constructor(private readonly parts: PersonParts) {}

  get(id: string): Person {
    const person = this.byId.get(id) ?? new Person(id, this.parts);
    this.byId.set(id, person);
    return person;
  }

  /** Most people are off duty, and their predictions would be most of the agent's memory. */
  dropIdlePredictions(): void {
    for (const person of this.byId.values()) person.dropIfIdle();
  }

  /** From memory only. */
  forget(id: string, { erased }: { erased: boolean }): void {
    for (const known of this.byId.keys()) if (isSamePerson(id, known)) this.byId.delete(known);
    if (erased) this.erasures++;
  }
}
