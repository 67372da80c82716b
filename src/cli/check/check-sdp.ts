import { resolveLine } from '../../audio/rtp/sdp.js';
import { audioProblems } from '../../config/audio-checks.js';
import type { SoundSections } from '../../config/cross-checks.js';
import { InputError } from '../../errors.js';
import type { Finding } from '../../files/describe-issue.js';

/** Reads each SDP file, and gives the problems that show only once its address and port are known. */
export async function checkSdpFiles(
  consoles: NonNullable<SoundSections['consoles']>,
  onRead?: (file: string, lines: readonly string[]) => void,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const resolved = [...consoles];
  for (const [index, { id, audio }] of consoles.entries()) {
    if (audio?.type !== 'rtp') continue;
    const path = ['consoles', index, 'audio'];
    let complete = audio;
    try {
      if (audio.sdpFile !== undefined) {
        const { line, reading } = await resolveLine(audio);
        onRead?.(audio.sdpFile, reading);
        complete = { ...audio, address: line.address, port: line.port, sender: line.sender };
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      findings.push({ path: [...path, 'sdpFile'], message: error.message });
    }
    resolved[index] = { id, audio: complete };
    const known = new Set([...audioProblems(audio, consoles.slice(0, index))].map(([key]) => key));
    for (const [key, message] of audioProblems(complete, resolved.slice(0, index))) {
      if (!known.has(key)) findings.push({ path: [...path, key], message });
    }
  }
  return findings;
}
