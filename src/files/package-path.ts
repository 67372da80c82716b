import { fileURLToPath } from 'node:url';

/** A file that ships with Midwatch. This code runs two folders down, whether as source, compiled or bundled. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
