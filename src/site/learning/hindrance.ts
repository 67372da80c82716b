import { consentsToVoice } from '../duty/consent.js';
import type { DutyParts } from '../duty/duty-parts.js';

/** Why no number of check-ins would teach this agent anything, if that is so. */
export function learningHindrance(parts: Pick<DutyParts, 'config' | 'plan' | 'records'>): string | undefined {
  const { config, plan } = parts;
  const causes = [
    !config.learning.retrain && 'Learning is switched off in the config.',
    !config.consoles.some(({ audio }) => audio) && 'None of its consoles has audio.',
    !plan.knownIds().some((id) => consentsToVoice(parts, id)) && 'Nobody has consented to voice analysis.',
  ];
  return causes.filter(Boolean).join(' ') || undefined;
}
