import type { Legs } from '../../audio/leg-gate.js';
import { fixed, textTable } from '../../files/text.js';
import type { ChannelReading } from './channel-meter.js';
import { fail, ok, type Verdict, warn } from './diagnosis.js';
import type { Hearing } from './listen.js';

/** Just over the idle pattern of A-law, which has no zero. */
const SILENT_PEAK_DB = -70;
const FAINT_PEAK_DB = -40;

type Channel = Legs & { readonly speakers?: string };

const decibels = (value: number): string => (Number.isFinite(value) ? `${fixed(value, 0)} dBFS` : 'silent');

function levelTable(channels: readonly ChannelReading[], legs: Legs): string[] {
  const role = (channel: number): string =>
    channel === legs.channel ? 'operator' : channel === legs.receiveChannel ? 'receive' : 'unused';
  const table = textTable<ChannelReading & { channel: number }>(
    [
      { title: 'channel', numeric: true, cell: ({ channel }) => `${channel}` },
      { title: 'leg', cell: ({ channel }) => role(channel) },
      { title: 'level', numeric: true, cell: ({ levelDb }) => decibels(levelDb) },
      { title: 'peak', numeric: true, cell: ({ peakDb }) => decibels(peakDb) },
      { title: 'speech', numeric: true, cell: (row) => `${fixed(row.speechSeconds)} of ${fixed(row.seconds)} s` },
    ],
    channels.map((reading, channel) => ({ ...reading, channel })),
  );
  return channels.length === 0 ? [] : table.trimEnd().split('\n');
}

function judgeLevels({ channels, scored }: Hearing, { channel, receiveChannel, speakers }: Channel): Verdict {
  const own = channels[channel];
  if (!own || !scored) return fail(`channel ${channel} gave no audio. Check channel and channels.`);
  const talking = channels.flatMap(({ speechSeconds }, index) => (speechSeconds > 0 && index !== channel ? index : []));
  if (own.speechSeconds === 0 && talking.length > 0) {
    return warn(
      `there is speech on channel ${talking.join(' and ')} but none on ${channel}. If that was the operator, change channel.`,
    );
  }
  if (own.peakDb < SILENT_PEAK_DB) {
    return warn(`channel ${channel} is silent. Talk while this runs, and check the mute, the cable and the gain.`);
  }
  if (own.speechSeconds === 0 && own.sound) return warn(`there was sound but no speech: ${own.sound.cause}`);
  if (own.isClipping) return warn(`channel ${channel} is clipping. Turn the gain down.`);
  if (own.speechSeconds === 0) return warn('no speech was heard. Run this again while the operator talks.');
  if (scored.speechSeconds === 0) {
    return warn(
      "all speech was dropped as the other side's. If it was the operator's, swap the legs or lower the sidetone.",
    );
  }
  if (own.peakDb < FAINT_PEAK_DB) return warn(`channel ${channel} is faint. Turn the gain up.`);
  const fate =
    speakers === 'shared' ? "was heard, of which only an enrolled operator's turns count" : 'would be scored';
  const heard = `${fixed(scored.speechSeconds)} s of speech ${fate}`;
  return receiveChannel === undefined && talking.length > 0 && channels.length === 2
    ? warn(`${heard}, and channel ${talking[0]} has speech too. If that is the other side, set receiveChannel.`)
    : ok(heard);
}

export const judgeAudio = (hearing: Hearing, legs: Channel): Verdict => ({
  ...(hearing.verdict ?? judgeLevels(hearing, legs)),
  details: [hearing.source, ...levelTable(hearing.channels, legs)],
});
