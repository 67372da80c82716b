export const sameParts = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((part, index) => part === b[index]);

/** Remembers one result for as long as its basis stays the same: by default, every part of it. */
export function lastResult<Result, Basis extends readonly unknown[] = readonly unknown[]>(
  isSame: (a: Basis, b: Basis) => boolean = sameParts,
): (basis: Basis, workOut: () => Result) => Result {
  let last: { basis: Basis; result: Result } | undefined;
  return (basis, workOut) => {
    if (!last || !isSame(basis, last.basis)) last = { basis, result: workOut() };
    return last.result;
  };
}

/** Remembers a result for each object that it is given, which must never change, for as long as that object lives. */
export function onceEach<Key extends object, Result extends object>(
  workOut: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, workOut(key));
    return results.get(key)!;
  };
}
