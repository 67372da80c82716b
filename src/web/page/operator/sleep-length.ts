import { MS_PER_MINUTE } from '../../../models/time.js';

/** With both units, as "5 h 30" could be taken for a time of waking. */
export function lengthText(lengthMs: number): string {
  const minutes = Math.round(lengthMs / MS_PER_MINUTE);
  const parts = [
    minutes >= 60 && `${Math.floor(minutes / 60)}\u00a0h`,
    (minutes < 60 || minutes % 60) && `${minutes % 60}\u00a0min`,
  ];
  return parts.filter(Boolean).join(' ');
}
