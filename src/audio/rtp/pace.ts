import { durationMs } from '../samples.js';
import { LONGEST_PAUSE_MS } from './liveness.js';
import { FORMAT_REMEDY } from './misfit.js';
import { type PayloadFormat, tickCount, ticksBetween } from './payload.js';
import type { Arrival } from './sequencer.js';

/** Audio may come this far ahead of twice real time. The rest is a flood, and is not worked on. */
const MAX_BURST_MS = 120_000;
const MAX_SPEED = 2;
const FLOOD_LINGERS_MS = 1000;
const LAP_MS = 2000;
/** A stall in the network and the burst after it spoil a lap or two. A wrong sample rate spoils them all. */
const PROOF_LAPS = 10;
/** Some senders keep time badly, so the lesser error counts only if the clock is steadily at another usual rate. */
const RATE_ERROR = { suspect: 1.04, certain: 1.4, steady: 1.02 };
const USUAL_RATES_HZ = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 88_200, 96_000];
const LONGEST_SPACING_MS = 1000;

const errorBetween = (a: number, b: number): number => Math.max(a / b, b / a);

/** Compares the stream's clock with real time, which alone shows a wrong sample rate. */
export class Pace {
  private previous: Arrival | undefined;
  /** When the audio so far would have ended at the highest speed. */
  private busyUntilMs = -Infinity;
  private lap = { ticks: 0, realMs: 0 };
  /** The clock's rate in the latest laps, while each was wrong in the same direction. */
  private wrongRatesHz: number[] = [];

  /** What is wrong with the pace, now that this audio has come. */
  problemWith(arrival: Arrival, format: PayloadFormat): string | undefined {
    const { previous = arrival } = this;
    this.previous = arrival;
    const ticks = ticksBetween(previous.packet, arrival.packet);
    const stepMs = durationMs(ticks, format.clockHz);
    const realMs = arrival.monotonicMs - previous.monotonicMs;
    const isUnbroken = previous.stream === arrival.stream && ticks > 0 && stepMs < LONGEST_PAUSE_MS;
    if (isUnbroken && realMs < LONGEST_SPACING_MS) this.time(ticks, realMs, format.clockHz);
    // Silence that is put back costs work too.
    const lengthMs = Math.max(
      durationMs(tickCount(arrival.packet, format), format.clockHz),
      Math.min(stepMs, LONGEST_PAUSE_MS),
    );
    if (this.isFlood(lengthMs, arrival.monotonicMs)) return `comes faster than real time. ${FORMAT_REMEDY}.`;
    const rateHz = this.trueRateHz(format.clockHz);
    return rateHz ? `runs at about ${rateHz / 1000} kHz, not ${format.clockHz / 1000}. ${FORMAT_REMEDY}.` : undefined;
  }

  private trueRateHz(clockHz: number): number | undefined {
    if (this.wrongRatesHz.length < PROOF_LAPS) return undefined;
    const ratesHz = this.wrongRatesHz.toSorted((a, b) => a - b);
    const middleHz = ratesHz.slice(2, -2);
    const usualHz = USUAL_RATES_HZ.find((hz) =>
      middleHz.every((rateHz) => errorBetween(rateHz, hz) < RATE_ERROR.steady),
    );
    const isCertain = ratesHz.every((rateHz) => errorBetween(rateHz, clockHz) > RATE_ERROR.certain);
    return usualHz ?? (isCertain ? 1000 * Math.round(ratesHz[PROOF_LAPS / 2]! / 1000) : undefined);
  }

  private time(ticks: number, realMs: number, clockHz: number): void {
    const { lap } = this;
    lap.ticks += ticks;
    lap.realMs += realMs;
    if (lap.realMs < LAP_MS) return;
    this.lap = { ticks: 0, realMs: 0 };
    const rateHz = (1000 * lap.ticks) / lap.realMs;
    const isWrong = errorBetween(rateHz, clockHz) > RATE_ERROR.suspect;
    const alike = this.wrongRatesHz.filter((earlierHz) => earlierHz > clockHz === rateHz > clockHz);
    this.wrongRatesHz = isWrong ? [...alike, rateHz].slice(-PROOF_LAPS) : [];
  }

  private isFlood(lengthMs: number, nowMs: number): boolean {
    // Refused audio counts too, up to a point, so that the fault stands for as long as the flood does.
    const limitMs = nowMs + MAX_BURST_MS / MAX_SPEED;
    const endMs = Math.max(this.busyUntilMs, nowMs) + lengthMs / MAX_SPEED;
    this.busyUntilMs = Math.min(endMs, limitMs + FLOOD_LINGERS_MS);
    return endMs > limitMs;
  }
}
