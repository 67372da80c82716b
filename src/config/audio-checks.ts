import type { AudioOfType, AudioSettings } from './audio-schema.js';
import { isMulticast } from './multicast.js';

type KeyProblem = readonly [key: string, message: string];

interface Neighbour {
  readonly id?: string;
  readonly audio?: AudioSettings | undefined;
}

const EVERY_ADDRESS = '0.0.0.0';

/** Audio settings that contradict each other, or those of the consoles listed before. */
export function* audioProblems(audio: AudioSettings, earlier: readonly Neighbour[]): Generator<KeyProblem> {
  const channels = 'channels' in audio ? audio.channels : undefined;
  for (const key of ['channel', 'receiveChannel'] as const) {
    const number = audio[key];
    if (number !== undefined && channels !== undefined && number >= channels) {
      yield [key, `there is no channel ${number} among ${channels}. They are counted from 0.`];
    }
  }
  if (audio.receiveChannel === audio.channel) {
    yield ['receiveChannel', "is also the operator's channel. Give each leg its own."];
  }
  if (audio.type === 'url') {
    if (audio.passwordFile && !audio.username) yield ['passwordFile', 'needs a username beside it.'];
    if (audio.caFile && !audio.url.startsWith('https:')) yield ['caFile', 'is only for an https:// url. Remove it.'];
  }
  if (audio.type !== 'rtp') return;
  yield* rtpProblems(audio);
  for (const { id, audio: other } of earlier) {
    if (other?.type !== 'rtp' || other.port !== audio.port || !audio.port || !audio.address || !other.address) continue;
    if (
      other.address === audio.address
        ? hearTheSame(audio, other)
        : [audio.address, other.address].includes(EVERY_ADDRESS)
    ) {
      yield [
        'port',
        `would also carry the voice at "${id}". Give each its own address, port, sender, ssrc, pttId or channel.`,
      ];
      return;
    }
  }
}

/** Consoles may all listen to one talk group, as each picks out its own operator. */
const hearTheSame = (one: AudioOfType<'rtp'>, other: AudioOfType<'rtp'>): boolean =>
  (one.speakers === 'own' || other.speakers === 'own') &&
  (['sender', 'ssrc', 'pttId', 'channel'] as const).every(
    (key) => one[key] === undefined || other[key] === undefined || one[key] === other[key],
  );

function* rtpProblems(audio: AudioOfType<'rtp'>): Generator<KeyProblem> {
  if (audio.sdpFile === undefined) {
    for (const key of ['address', 'port'] as const) {
      if (audio[key] === undefined) yield [key, 'is missing. Give address and port, or sdpFile.'];
    }
  }
  if (audio.sdpFile !== undefined) {
    const key = (['encoding', 'payloadType', 'sampleRate', 'channels'] as const).find(
      (name) => audio[name] !== undefined,
    );
    if (key) yield [key, 'comes from sdpFile. Remove one.'];
  } else if (audio.encoding === undefined) {
    const key = (['payloadType', 'sampleRate', 'channels'] as const).find((name) => audio[name] !== undefined);
    if (key) yield [key, 'needs encoding beside it. Plain G.711 needs neither.'];
  } else if (audio.encoding.startsWith('L') && audio.sampleRate === undefined) {
    yield ['encoding', "needs sampleRate beside it, as the packets do not give it. See the sender's SDP."];
  }
  if (audio.encoding === 'G722' && (audio.channels ?? 1) > 1) yield ['channels', 'must be 1 for G722.'];
  if (audio.interface !== undefined && audio.address !== undefined && !isMulticast(audio.address)) {
    yield ['interface', 'is only for a multicast address. Remove it.'];
  }
  if (audio.pttId !== undefined && audio.ed137 === 'ignore')
    yield ['pttId', 'has no effect with ed137: ignore. Remove one.'];
}
