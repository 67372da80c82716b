import { createSocket, type Socket } from 'node:dgram';
import { isIPv4 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { defer, finalize, Observable, share } from 'rxjs';
import type { Moment } from '../../audio/samples.js';
import { isMulticast } from '../../config/multicast.js';
import { InputError, messageOf } from '../../errors.js';

export interface UdpEndpoint {
  readonly address: string;
  readonly port: number;
  /** For multicast: the name or address of the interface to join on. */
  readonly interface?: string | undefined;
  readonly sender?: string | undefined;
}

export interface Datagram extends Moment {
  /** Where it arrived. */
  readonly port: number;
  readonly bytes: Buffer;
  readonly sender: string;
}

/** Rides out a busy spell of the agent. The system may grant less. */
const RECEIVE_BUFFER_BYTES = 2 ** 20;
/** Enough for a room whose lines all begin at once. An agent that is further behind loses packets, and not all its memory. */
const LONGEST_BACKLOG_MS = 10_000;

const JOIN_REMEDY = 'Set interface to the one on the radio network, and check that it is up.';
const REMEDIES: Readonly<Record<string, string>> = {
  EADDRINUSE: 'Another program has that port, perhaps a running agent. Stop it, or choose another port.',
  EADDRNOTAVAIL: "Give one of this machine's own addresses or a multicast group; the other end goes in sender.",
  EACCES: 'Choose a port from 1024 up.',
};

/** Routers forward groups in 232/8 only to those who name the source. */
const sourceToJoin = ({ address, sender }: UdpEndpoint): string | undefined =>
  address.startsWith('232.') ? sender : undefined;

function interfaceAddress(name: string | undefined): string | undefined {
  if (name === undefined || isIPv4(name)) return name;
  const address = networkInterfaces()[name]?.find(({ family }) => family === 'IPv4')?.address;
  if (address === undefined) throw new InputError(`there is no interface ${name} with an IPv4 address`);
  return address;
}

function join(socket: Socket, endpoint: UdpEndpoint): void {
  const source = sourceToJoin(endpoint);
  const local = interfaceAddress(endpoint.interface);
  if (source === undefined) socket.addMembership(endpoint.address, local);
  else socket.addSourceSpecificMembership(source, endpoint.address, local);
}

const listen = (endpoint: UdpEndpoint, inboxes: readonly Datagram[][]): Observable<never> =>
  new Observable((subscriber) => {
    const { address, port } = endpoint;
    const fail = (error: unknown, remedy: string): void =>
      subscriber.error(new InputError(`Cannot listen on ${address}:${port} (${messageOf(error)}). ${remedy}`));
    // Sharing a unicast port would take the packets away from the program that has it.
    const socket = createSocket({
      type: 'udp4',
      reuseAddr: isMulticast(address),
      recvBufferSize: RECEIVE_BUFFER_BYTES,
    });
    socket.on('error', (error: NodeJS.ErrnoException) =>
      fail(error, REMEDIES[error.code ?? ''] ?? 'Check the network.'),
    );
    socket.on('message', (bytes, { address: sender }) => {
      const datagram = { port, bytes, sender, wallMs: Date.now(), monotonicMs: performance.now() };
      for (const inbox of inboxes)
        if (datagram.monotonicMs - (inbox[0] ?? datagram).monotonicMs < LONGEST_BACKLOG_MS) inbox.push(datagram);
    });
    // Bound to the wildcard, it would also hear every other group on this port.
    socket.bind(port, address, () => {
      try {
        if (isMulticast(address)) join(socket, endpoint);
      } catch (error) {
        fail(error, JOIN_REMEDY);
      }
    });
    return () => socket.close();
  });

/** A unicast port can be opened only once, and several consoles may each want a channel or a sender from it. */
const listening = new Map<string, { inboxes: Datagram[][]; open$: Observable<never> }>();

/**
 * Adds what arrives at an address or group to `inbox`, for as long as it is subscribed to. It sends nothing, and errors
 * with an `InputError` if it cannot listen.
 */
export const collectDatagrams = (endpoint: UdpEndpoint, inbox: Datagram[]): Observable<never> =>
  defer(() => {
    const key = [endpoint.address, endpoint.port, endpoint.interface, sourceToJoin(endpoint)].join(' ');
    const inboxes = listening.get(key)?.inboxes ?? [];
    const open$ =
      listening.get(key)?.open$ ??
      listen(endpoint, inboxes).pipe(
        finalize(() => listening.delete(key)),
        share(),
      );
    listening.set(key, { inboxes, open$ });
    inboxes.push(inbox);
    return open$.pipe(finalize(() => inboxes.splice(inboxes.indexOf(inbox), 1)));
  });
