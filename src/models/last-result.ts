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
