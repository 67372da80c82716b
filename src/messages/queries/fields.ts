import { z } from 'zod';

// A key that ends in Ms is in milliseconds, and a time counts from 1970 UTC.

export const span = { startMs: z.number().describe('Its start'), endMs: z.number().describe('Its end') };
export const maybeNumber = z.number().nullable();
export const maybeText = z.string().nullable();
export const console = z.string().describe('The console');
export const operator = z.string().describe('The person');
export const agent = z.string().describe('The agent that answers');
