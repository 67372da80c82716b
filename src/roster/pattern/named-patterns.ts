/** A cycle of shift codes, and by how many days each crew in turn begins it after the first. */
export interface Rotation {
  readonly cycle: string;
  readonly crewOffsetsDays: readonly number[];
}

const PITMAN_DAYS = 'DD--DDD--DD---';
const PITMAN_NIGHTS = PITMAN_DAYS.replaceAll('D', 'N');

/** With these offsets, four crews put exactly one on each shift of every date. */
export const NAMED_PATTERNS = {
  dupont: { cycle: 'NNNN---DDD-NNN---DDDD-------', crewOffsetsDays: [0, 7, 14, 21] },
  pitman: { cycle: PITMAN_DAYS + PITMAN_NIGHTS, crewOffsetsDays: [0, 7, 14, 21] },
  '4-on-4-off': { cycle: 'DDDD----NNNN----', crewOffsetsDays: [0, 4, 8, 12] },
  '2-2-4': { cycle: 'DDNN----', crewOffsetsDays: [0, 2, 4, 6] },
  '7-on-7-off': { cycle: 'DDDDDDD-------NNNNNNN-------', crewOffsetsDays: [0, 7, 14, 21] },
  // Shifts of 8 h that rotate forwards: early, late, night.
  continental: { cycle: 'EELLNNN--EELLLNN--EEELLNN---', crewOffsetsDays: [0, 7, 14, 21] },
} as const satisfies Record<string, Rotation>;
