import { durationMs } from '../samples.js';
import type { RtpPacket } from './packet.js';
import { bytesPerTick, type PayloadFormat, tickCount, ticksBetween } from './payload.js';

/** Senders that stamp packets from a system clock are off by up to this from one packet to the next. */
export const MAX_WOBBLE_MS = 40;
export const FORMAT_REMEDY =
  "Set encoding, sampleRate and channels as the sender's SDP gives them, or give that as sdpFile";

const SRTP_REMEDY = 'Midwatch cannot read SRTP. Have the sender give it a plain RTP copy.';
const RANDOMNESS_BYTES = { fewest: 1000, most: 4000 };
/** Chi-squared over 256 cells. Random bytes give 255, and pass this less than once in ten million times. */
const MAX_RANDOM_CHI_SQUARED = 410;
const FEWEST_STEPS = 4;
/** The nearest wrong format, 16 bits for 24, is off by a third. */
const MAX_MISFIT_SHARE = 0.2;
const TRAILER_BYTES = { fewest: 4, most: 32 };

/** From one packet to the next, in ticks. */
interface Step {
  readonly held: number;
  readonly elapsed: number;
}

const total = (steps: readonly Step[], key: keyof Step): number => steps.reduce((sum, step) => sum + step[key], 0);

const counts = new Uint16Array(256);

/** In any sound, the top of a byte is uneven or follows from the sample before. In a cipher it does neither. */
function looksRandom(packets: readonly RtpPacket[], lag: number): boolean {
  counts.fill(0);
  let pairs = 0;
  for (const { payload } of packets) {
    const end = Math.min(payload.length, lag + RANDOMNESS_BYTES.most - pairs);
    for (let i = lag; i < end; i++) counts[(payload[i]! & 0xf0) | (payload[i - lag]! >> 4)]!++;
    pairs += Math.max(0, end - lag);
  }
  let squares = 0;
  for (let cell = 0; cell < counts.length; cell++) squares += counts[cell]! * counts[cell]!;
  const chiSquared = (squares * counts.length) / pairs - pairs;
  return pairs >= RANDOMNESS_BYTES.fewest && chiSquared < MAX_RANDOM_CHI_SQUARED;
}

/** Opus looks random but for its first byte, which names a mode that seldom changes. */
function hasRandomModes(packets: readonly RtpPacket[]): boolean {
  const modes = new Set(packets.map(({ payload }) => payload[0]! >> 2));
  return modes.size > Math.min(FEWEST_STEPS, packets.length / 2) && packets.length > FEWEST_STEPS;
}

/** A packet time of whole milliseconds, and always the same few bytes more than it takes. */
function hasTrailer(steps: readonly Step[], format: PayloadFormat): boolean {
  const { held, elapsed } = steps[0]!;
  const extraBytes = Math.round((held - elapsed) * bytesPerTick(format));
  const isRound = (ticks: number): boolean => Number.isInteger(durationMs(ticks, format.clockHz));
  return (
    extraBytes >= TRAILER_BYTES.fewest &&
    extraBytes <= TRAILER_BYTES.most &&
    isRound(elapsed) &&
    !isRound(held) &&
    steps.every((step) => step.held === held && step.elapsed === elapsed)
  );
}

/** The audio held over the time elapsed, where neither wobble nor pauses can explain the difference. */
function misfitRatio(steps: readonly Step[], { clockHz, encoding }: PayloadFormat): number | undefined {
  const wobble = (MAX_WOBBLE_MS * clockHz) / 1000;
  // Opus sends lone packets through a silence.
  const isAlwaysShort =
    encoding !== 'opus' && steps.every(({ held, elapsed }) => elapsed > (1 + MAX_MISFIT_SHARE) * held);
  const unbroken = isAlwaysShort
    ? steps
    : steps.filter(({ held, elapsed }) => elapsed >= -wobble && elapsed <= held + wobble);
  const [held, elapsed] = [total(unbroken, 'held'), total(unbroken, 'elapsed')];
  const excess = isAlwaysShort ? elapsed - held : held - elapsed;
  // Timestamps that stand still say nothing.
  return elapsed > 0 && excess > Math.max(wobble, MAX_MISFIT_SHARE * held) ? held / elapsed : undefined;
}

function timingProblem(ratio: number, { encoding, pcm, channels }: PayloadFormat): string {
  const misfit = 'has timestamps that do not fit the size of its packets';
  const likely = Math.round(ratio * channels);
  if (!pcm || likely < 1 || Math.abs(ratio * channels - likely) > 0.15) return `${misfit}. ${FORMAT_REMEDY}.`;
  return `${misfit}, as if it had ${likely === 1 ? 'one channel' : `${likely} channels`}. If so, set encoding: ${encoding}, channels: ${likely} and the operator's channel. Otherwise check encoding and sampleRate against the sender's SDP.`;
}

/** Why these packets, in order, would decode to noise, to a mix of legs or to the wrong length of time, if they would. */
export function findMisfit(packets: readonly RtpPacket[], format: PayloadFormat): string | undefined {
  if (format.encoding === 'opus') {
    if (hasRandomModes(packets)) return `is encrypted, or is not Opus. ${SRTP_REMEDY} Otherwise correct encoding.`;
  } else if (looksRandom(packets, bytesPerTick(format))) {
    return `carries random bytes, so it is probably encrypted. ${SRTP_REMEDY}`;
  }
  const steps: Step[] = [];
  for (let i = 1; i < packets.length; i++) {
    const before = packets[i - 1]!;
    if (packets[i]!.sequence === ((before.sequence + 1) & 0xffff))
      steps.push({ held: tickCount(before, format), elapsed: ticksBetween(before, packets[i]!) });
  }
  if (steps.length < FEWEST_STEPS) return undefined;
  if (format.encoding !== 'opus' && hasTrailer(steps, format)) {
    return `has extra bytes in each packet, as SRTP's authentication adds. ${SRTP_REMEDY}`;
  }
  const ratio = misfitRatio(steps, format);
  return ratio === undefined ? undefined : timingProblem(ratio, format);
}
