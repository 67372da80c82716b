export interface Progress {
  readonly label: string;
  readonly doneBytes: number;
  readonly totalBytes?: number;
  /** Set when a busy server is about to be asked again. */
  readonly waitSeconds?: number;
}

export type OnProgress = (progress: Progress) => void;

interface Output {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

export const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

/** Rewrites one line on a terminal, and prints a line for each tenth to a pipe or a log. */
export function progressPrinter(output: Output = process.stderr): OnProgress {
  const stepPercent = output.isTTY ? 1 : 10;
  let shown: string | undefined;
  return ({ label, doneBytes, totalBytes, waitSeconds }) => {
    if (waitSeconds !== undefined) {
      output.write(`${label}: the server is busy, so trying again in ${waitSeconds} s\n`);
      return;
    }
    const amount = totalBytes
      ? `${Math.floor((100 * doneBytes) / totalBytes / stepPercent) * stepPercent}% of ${megabytes(totalBytes)}`
      : megabytes(doneBytes);
    if (amount === shown) return;
    // Each line is ended and later stepped back over, so an error or Ctrl-C in between starts on a line of its own.
    const backOneLine = output.isTTY && shown !== undefined ? '\x1b[A\x1b[2K' : '';
    output.write(`${backOneLine}${label}: ${amount}\n`);
    shown = amount;
  };
}
