import { catchError, defer, EMPTY, interval, merge, Observable, switchMap, tap } from 'rxjs';
import type { AudioEvent } from '../../audio/events.js';
import { type RtpLine, RtpReceiver } from '../../audio/rtp/receiver.js';
import { resolveLine } from '../../audio/rtp/sdp.js';
import type { AudioOfType } from '../../config/audio-schema.js';
import { endWithFault } from './from-feed.js';
import { now } from './pacing.js';
import { restartWithBackoff } from './restart-with-backoff.js';
import { datagrams, type UdpEndpoint } from './udp.js';

const ADVANCE_EVERY_MS = 100;

/** Feeds a receiver from the network and the clock. Errors if the port cannot be opened. */
export function driveReceiver(endpoint: UdpEndpoint, receiver: RtpReceiver): Observable<unknown> {
  const from = (port: number): Observable<unknown> =>
    datagrams({ ...endpoint, port }).pipe(
      tap(({ bytes, sender }) => receiver.receive(bytes, sender, now(), port !== endpoint.port)),
    );
  // RTCP goes to the odd port above an even one. It is only a sign of life, so the line works without it.
  const control$ = endpoint.port % 2 === 0 ? from(endpoint.port + 1).pipe(catchError(() => EMPTY)) : EMPTY;
  const clock$ = interval(ADVANCE_EVERY_MS).pipe(tap(() => receiver.advance(performance.now())));
  return merge(from(endpoint.port), control$, clock$);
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
