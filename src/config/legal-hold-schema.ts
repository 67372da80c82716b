import { z } from 'zod';
import type { Names } from '../models/names.js';

export const legalHoldsSchema = z
  .array(
    z.strictObject({
      operator: z.string().trim().min(1).max(128).optional().describe("Whose records. Left out, everyone's."),
      reason: z.string().trim().min(1).max(500).describe('The case or order. Only administrators see it.'),
    }),
  )
  .max(5000)
  .default([])
  .describe('Records that neither retention nor erase may delete. Voice and camera data are never held.');

export type LegalHolds = Readonly<z.output<typeof legalHoldsSchema>>;

/** Every id of those who are held. */
export const heldIds = (holds: LegalHolds, names: Names): string[] | 'everyone' =>
  holds.some(({ operator }) => operator === undefined)
    ? 'everyone'
    : holds.flatMap(({ operator = '' }) => names.idsOf(operator));

export const holdOn = (holds: LegalHolds, names: Names, id: string): LegalHolds[number] | undefined =>
  holds.find(({ operator }) => operator === undefined || names.isSame(operator, id));
