/**
 * A bounded queue that several owners share. They take turns, and when it is full the owner with the most waiting
 * loses its oldest item. So a quiet owner is served in full, and busy ones share what is left evenly.
 */
export class FairQueue<Item> {
  /** In order of turn. An owner keeps its place when it loses an item, and goes to the back when it is served. */
  private readonly lines = new Map<string, Item[]>();
  private size = 0;

  constructor(private readonly limit: number) {}

  add(owner: string, item: Item): void {
    const line = this.lines.get(owner) ?? [];
    line.push(item);
    this.lines.set(owner, line);
    this.size++;
  }

  /** Removes and returns one item if there are too many. Among equals, the owner whose turn is furthest off loses. */
  shed(): Item | undefined {
    if (this.size <= this.limit) return undefined;
    this.size--;
    return [...this.lines.values()].reduce((longest, line) => (line.length >= longest.length ? line : longest)).shift();
  }

  /** Removes and returns each owner's items up to the last one that is too old. Owners keep their turns. */
  expire(isTooOld: (item: Item) => boolean): Item[] {
    const removed: Item[] = [];
    for (const line of this.lines.values())
      if (line.length > 0) removed.push(...line.splice(0, line.findLastIndex(isTooOld) + 1));
    this.size -= removed.length;
    return removed;
  }

  next(): Item | undefined {
    for (const [owner, line] of this.lines) {
      if (line.length === 0) continue;
      this.lines.delete(owner);
      this.lines.set(owner, line);
      this.size--;
      return line.shift();
    }
    return undefined;
  }
}
