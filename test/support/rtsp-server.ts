import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { udpSocket } from '../streams/sources/support.js';

const md5 = (...parts: string[]) => createHash('md5').update(parts.join(':')).digest('hex');

/** A push-to-talk gateway on loopback. It answers RTSP, with a Digest login if given one, and relays ffmpeg's RTP. */
export async function rtspServer({ login = [] as string[], media = '0', overTcp = true } = {}) {
  const sockets = new Set<Socket>();
  const players = new Map<Socket, (packet: Buffer) => void>();
  const state = { plays: 0, isHung: false };
  const relay = await udpSocket();
  relay.on('message', (packet) => {
    for (const send of players.values()) send(packet);
  });

  function isAllowed(method: string, request: string) {
    const field = (name: string) => new RegExp(`${name}="([^"]*)"`).exec(request)?.[1];
    const [username, password] = login;
    return !username || field('response') === md5(md5(username, 'radio', password), 'n1', md5(method, field('uri')));
  }

  const server = createServer((socket) => {
    sockets.add(socket);
    let send = (packet: Buffer) =>
      void socket.write(Buffer.concat([Buffer.of(36, 0, packet.length >> 8, packet.length & 255), packet]));
    socket.on('error', () => {}).on('close', () => players.delete(socket));
    socket.on('data', (bytes) => {
      const request = bytes.toString('latin1');
      const [, method] = /([A-Z_]+) rtsp:/.exec(request) ?? [];
      if (!method || state.isHung) return;
      const reply = (status: string, header = 'Session: 1', body = '') =>
        socket.write(
          `RTSP/1.0 ${status}\r\n${/CSeq: \d+/.exec(request)}\r\n${header}\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
        );
      if (!isAllowed(method, request)) reply('401 Unauthorized', 'WWW-Authenticate: Digest realm="radio", nonce="n1"');
      else if (method === 'DESCRIBE') {
        const sdp = `v=0\r\ns=Desk\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=audio 0 RTP/AVP ${media}\r\na=control:audio\r\n`;
        reply('200 OK', 'Content-Type: application/sdp', sdp);
      } else if (method === 'SETUP') {
        const [, port] = /client_port=(\d+)/.exec(request) ?? [];
        if (port) send = (packet) => relay.send(packet, Number(port), '127.0.0.1');
        if (!port && !overTcp) reply('461 Unsupported Transport');
        else reply('200 OK', `Session: 1\r\n${/Transport: .*/.exec(request)}`);
      } else reply('200 OK');
      if (method !== 'PLAY') return;
      players.set(socket, send);
      state.plays++;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  return {
    url: `rtsp://127.0.0.1:${(server.address() as AddressInfo).port}/desk`,
    state,
    close,
    /** Plays a file to every listener, at its own pace. */
    transmit: (path: string, args: string) =>
      promisify(execFile)('ffmpeg', [
        ...['-nostdin', '-v', 'error', '-re', '-i', path, ...args.split(' ')],
        ...['-rtpflags', 'skip_rtcp', '-f', 'rtp', `rtp://127.0.0.1:${relay.address().port}`],
      ]),
  };
}
