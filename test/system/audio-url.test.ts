import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { urlSource } from '../../src/streams/sources/url.js';
import type { UrlSettings } from '../../src/streams/sources/url-connection.js';
import { agreementDb, decoded } from '../audio/support.js';
import { eventually, listen } from '../streams/sources/support.js';
import { converted, ffmpeg, stereoSpeech } from '../support/ffmpeg.js';
import { scratchFolder } from '../support/folders.js';
import { rtspServer } from '../support/rtsp-server.js';
import { freePort } from '../support/service.js';

// The waits between restarts have a test of their own.
vi.mock('../../src/models/back-off.js', () => ({ backOffMs: () => 100 }));

const PASSWORD = `s3cret '@:/%41+"#$&é`;
const withPassword = (password = PASSWORD) => ({
  username: 'desk',
  passwordFile: join(scratchFolder({ password: `${password}\r\n` }), 'password'),
});

function tap(url: string, changes: Partial<UrlSettings> = {}) {
  const settings = { url, channel: 0, reconnectAfter: 30_000, ...changes };
  const feed = listen(urlSource(settings));
  return { ...feed, settings, untilIdle: () => eventually(() => expect(feed.events.at(-1)?.kind).toBe('idle')) };
}

async function httpServer(listener: RequestListener, tls?: object) {
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http${tls ? 's' : ''}://127.0.0.1:${(server.address() as AddressInfo).port}/desk`, close };
}

const childrensArguments = () => execFileSync('ps', ['-ww', '-o', 'args=', '--ppid', `${process.pid}`]).toString();

describe('RTSP', () => {
  test('is quiet but alive, hears a transmission at its time, shows no login, and notices its server go', async () => {
    const server = await rtspServer({ login: ['desk', PASSWORD] });
    const call = converted(stereoSpeech(), '-t 1 -ac 1 -c:a pcm_mulaw', 'call.wav');
    const feed = tap(`${server.url}?token=t0ken`, withPassword());
    await feed.untilIdle();
    expect(childrensArguments()).toMatch(/^ffmpeg .*concat/m);
    expect(childrensArguments()).not.toMatch(/s3cret|t0ken/);

    const beganMs = Date.now();
    await server.transmit(call, '-c:a copy');
    await feed.untilSamples(16_000);
    await feed.untilIdle();
    expect(feed.samples()).toEqual((await decoded(call)).samples);
    expect(feed.chunks()[0].startMs).toBeGreaterThan(beganMs - 200);
    expect(feed.faults()).toEqual([]);

    server.close();
    await feed.untilFaults(1);
  });

  test('renews a quiet session with no fault, over UDP too, and so finds a server that has hung', async () => {
    const server = await rtspServer({ overTcp: false });
    const feed = tap(server.url, { reconnectAfter: 200 });
    await eventually(() => expect(server.state.plays).toBe(2));
    expect(feed.faults()).toEqual([]);
    server.state.isHung = true;
    feed.settings.answerWithinMs = 300;
    await feed.untilFaults(1);
    expect(feed.faults()[0]).toContain('did not answer within');
  });

  test('hears once a recording that each session plays again', async () => {
    const server = await rtspServer();
    const call = converted(stereoSpeech(), '-ss 1 -t 0.4 -ac 1 -c:a pcm_mulaw', 'call.wav');
    const feed = tap(server.url);
    for (const plays of [1, 2]) {
      await eventually(() => expect(server.state.plays).toBe(plays));
      feed.settings.reconnectAfter = 30_000;
      await server.transmit(call, '-c:a copy');
      feed.settings.reconnectAfter = 200;
    }
    await feed.untilFaults(1);
    expect(feed.faults()[0]).toContain('plays the same recording at each connection');
    expect(feed.samples()).toEqual((await decoded(call)).samples);
  });

  test('names a refused login and a closed port, with no secret', async () => {
    const server = await rtspServer({ login: ['desk', 'another'] });
    const feeds = [server.url, `rtsp://127.0.0.1:${await freePort()}/desk`].map((url) =>
      tap(`${url}?token=t0ken`, withPassword()),
    );
    await Promise.all(feeds.map((feed) => feed.untilFaults(1)));
    const faults = feeds.map((feed) => feed.faults()[0]);
    expect(faults).toEqual([expect.stringContaining('401'), expect.stringContaining('Connection refused')]);
    expect(faults.join()).not.toMatch(/s3cret|t0ken/);
  });
});

describe('HTTP', () => {
  test("gives one channel of ffmpeg's own server, and a fault once that has gone", async () => {
    const [speech, url] = [stereoSpeech(), `http://127.0.0.1:${await freePort()}/desk`];
    const sender = spawn('ffmpeg', ['-nostdin', '-re', '-i', speech, ...'-f wav -listen 1'.split(' '), url]);
    onTestFinished(() => void sender.kill('SIGKILL'));
    const feed = tap(url, { channel: 1 });
    await feed.untilSamples(8000);
    const { length } = feed.faults();
    sender.kill('SIGKILL');
    await feed.untilFaults(length + 1);
    const reference = (await decoded(speech, 1)).samples.subarray(0, 4000);
    expect(feed.samples().subarray(0, 4000)).toEqual(reference);
  });

  test('with a login and its own CA, is quiet but alive between transmissions, each at its time', async () => {
    const folder = scratchFolder();
    const [key, caFile] = [join(folder, 'key'), join(folder, 'ca')];
    const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=radio -addext subjectAltName=IP:127.0.0.1'.split(' ');
    execFileSync('openssl', [...request, '-keyout', key, '-out', caFile], { stdio: 'ignore' });
    let listener: ServerResponse;
    const server = await httpServer(
      ({ headers }, response) => {
        listener = response;
        const isKnown = headers.authorization === `Basic ${Buffer.from(`desk:${PASSWORD}`).toString('base64')}`;
        response.writeHead(isKnown ? 200 : 401).flushHeaders();
      },
      { key: readFileSync(key), cert: readFileSync(caFile) },
    );
    const stranger = tap(server.url, withPassword());
    const feed = tap(server.url, { ...withPassword(), caFile });
    await stranger.untilFaults(1);
    stranger.subscription.unsubscribe();
    await feed.untilIdle();
    expect(stranger.faults()[0]).toMatch(/certificate.*caFile/);
    expect(childrensArguments()).not.toContain('s3cret');

    const call = converted(stereoSpeech(), '-t 1 -ac 1 -b:a 64k -write_xing 0 -id3v2_version 0', 'call.mp3');
    for (const runs of [1, 2]) {
      const beganMs = Date.now();
      listener.write(readFileSync(call));
      await feed.untilRuns(runs);
      await feed.untilIdle();
      expect(feed.chunks().findLast(({ afterGap }) => afterGap).startMs).toBeGreaterThan(beganMs - 200);
    }
    expect(
      agreementDb(feed.samples().subarray(1105 * 2), (await decoded(call)).samples.subarray(0, 8000)),
    ).toBeGreaterThan(30);
    expect(feed.faults()).toEqual([]);
    server.close();
    await feed.untilFaults(1);
  });

  test('hears once a recording of no stated length, and listens again when the address goes live', async () => {
    const [first, second] = ['-ss 1 -t 0.3', '-ss 2 -ar 48000'].map((part) =>
      ffmpeg(stereoSpeech(), `${part} -f wav -`),
    );
    let connections = 0;
    const server = await httpServer((_, response) => {
      response.write(++connections < 4 ? first : second);
      if (connections < 4) response.end();
    });
    const feed = tap(server.url);
    await feed.untilFaults(3);
    await feed.untilRuns(2);
    const untilLive = feed.events.slice(
      0,
      feed.events.findLastIndex(({ kind }) => kind === 'fault'),
    );
    expect([connections, untilLive.reduce((sum, event) => sum + (event.samples?.length ?? 0), 0)]).toEqual([4, 4800]);
    expect(feed.faults().at(-1)).toContain('plays the same recording at each connection');
  });

  test('says what is wrong with an address that gives no live audio', async () => {
    const mono = ffmpeg(stereoSpeech(), '-t 0.3 -ac 1 -f wav -');
    let recordingsSent = 0;
    const cases: [RequestListener, RegExp, object?][] = [
      [(_, response) => response.writeHead(401).end(), /401 Unauthorized. Check username and passwordFile/],
      [(_, response) => response.writeHead(401, { 'www-authenticate': 'Digest realm="r"' }).end(), /Digest/],
      [(_, response) => response.writeHead(302, { location: '/other' }).end(), /Redirects are not followed/],
      [(_, response) => response.end('<html>Sign in</html>'), /not a page or a playlist/],
      [(_, response) => response.end('#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n/part\n'), /or a playlist/],
      [(_, response) => response.end(), /ended as soon as it began/],
      [(_, response) => response.end(mono), /has no channel 1/, { receiveChannel: 1 }],
      [(_, response) => response.flushHeaders(), /has sent no audio for 1 s/, { noDataAfter: 1000 }],
      [(_, response) => response.end(mono, () => recordingsSent++), /was a recording/],
    ];
    await Promise.all(
      cases.map(async ([listener, cause, settings]) => {
        const feed = tap(`${(await httpServer(listener)).url}?token=t0ken`, { ...withPassword(), ...settings });
        await feed.untilFaults(1);
        expect(feed.faults()[0]).toMatch(cause);
        expect(feed.faults()[0]).not.toMatch(/s3cret|t0ken/);
        if (!cause.test('was a recording')) feed.subscription.unsubscribe();
      }),
    );
    await sleep(400);
    expect(recordingsSent).toBe(1);
  });
});
