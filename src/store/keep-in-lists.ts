/** Takes all other items out of each list, and then drops the lists that are empty. */
export function keepInLists<Item>(lists: Map<string, Item[]>, isKept: (item: Item) => boolean): void {
  for (const [key, list] of lists) {
    const kept = list.filter(isKept);
    if (kept.length > 0) lists.set(key, kept);
    else lists.delete(key);
  }
}
