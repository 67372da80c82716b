import { catchError, defer, EMPTY, ignoreElements, interval, merge, Observable, share, switchMap, tap } from 'rxjs';
import type { AudioEvent } from '../../audio/events.js';
import { type RtpLine, RtpReceiver } from '../../audio/rtp/receiver.js';
import { resolveLine } from '../../audio/rtp/sdp.js';
import type { AudioOfType } from '../../config/audio-schema.js';
import { inSlices } from '../operators/in-slices.js';
import { endWithFault } from './from-feed.js';
import { restartWithBackoff } from './restart-with-backoff.js';
import { collectDatagrams, type Datagram, type UdpEndpoint } from './udp.js';

/** Packets are only stamped as they come, and worked on together, which takes far less than waking all the code for each. */
const WORK_EVERY_MS = 80;
const turns$ = interval(WORK_EVERY_MS).pipe(share(), inSlices('urgent'));

/** Feeds a receiver from the network and the clock. Errors if the port cannot be opened. */
export function driveReceiver(endpoint: UdpEndpoint, receiver: RtpReceiver): Observable<unknown> {
  const { port } = endpoint;
  return defer(() => {
    const inbox: Datagram[] = [];
    // RTCP goes to the odd port above an even one. It is only a sign of life, so the line works without it.
    const control$ = port % 2 === 0 ? collectDatagrams({ ...endpoint, port: port + 1 }, inbox) : EMPTY;
    const work = (): void => {
      for (const datagram of inbox.splice(0))
        receiver.receive(datagram.bytes, datagram.sender, datagram, datagram.port !== port);
      receiver.advance(performance.now());
    };
    const working$ = turns$.pipe(tap(work), ignoreElements());
    return merge(collectDatagrams(endpoint, inbox), control$.pipe(catchError(() => EMPTY)), working$);
  });
}

const receive = (line: RtpLine & UdpEndpoint): Observable<AudioEvent> =>
  new Observable<AudioEvent>((subscriber) => {
    const receiver = new RtpReceiver(line, performance.now(), (event) => subscriber.next(event));
    subscriber.add(() => receiver.close());
    return driveReceiver(line, receiver).subscribe({ error: (error) => subscriber.error(error) });
  });

/** One console's audio from RTP. Never errors or completes: a failure is a fault event, then another try. */
export const rtpSource = (settings: AudioOfType<'rtp'>): Observable<AudioEvent> =>
  defer(() => resolveLine(settings)).pipe(
    switchMap(({ line }) => receive(line)),
    endWithFault(),
    restartWithBackoff(),
  );
