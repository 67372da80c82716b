import { z } from 'zod';

export const keptSchema = z.object({
  known: z.boolean().default(true).describe('The config or the roster names them'),
  listedForVoice: z.boolean().describe('The config lists them for voice analysis'),
  heldBy: z.array(z.string()).default([]).describe('The agents that have a legal hold on their records'),
  kinds: z
    .array(
      z.object({
        holds: z.string().max(200).describe('The kind of data, in words'),
        rows: z.number().describe('How many entries'),
        keptDays: z.number().meta({ unit: 'd', description: 'How long each stays' }),
      }),
    )
    .max(100)
    .describe('How much of each kind is held, and for how long'),
});

export type Kept = z.output<typeof keptSchema>;

/** The rows of each kind in all, and the longest that any agent keeps them. */
export function mergeKept(answers: readonly Kept[]): Kept {
  const kinds = new Map<string, Kept['kinds'][number]>();
  for (const { holds, rows, keptDays } of answers.flatMap((answer) => answer.kinds)) {
    const known = kinds.get(holds);
    kinds.set(holds, { holds, rows: rows + (known?.rows ?? 0), keptDays: Math.max(keptDays, known?.keptDays ?? 0) });
  }
  return {
    known: answers.some(({ known }) => known),
    listedForVoice: answers.some(({ listedForVoice }) => listedForVoice),
    heldBy: answers.flatMap(({ heldBy }) => heldBy),
    kinds: [...kinds.values()],
  };
}
