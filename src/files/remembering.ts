/** Works out `read` once for each text. A large file repeats a few texts many times. */
export function remembering<Result>(read: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined || results.has(text)) return known as Result;
    const result = read(text);
    results.set(text, result);
    return result;
  };
}

/** A copy of a slice of a file's text. The slice is slow to compare, and keeps the whole file in memory. */
export const detached = (slice: string): string => Buffer.from(slice).toString();
