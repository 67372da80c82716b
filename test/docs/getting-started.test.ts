import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { jsonLines } from '../support/cli.js';
import { freePort, startAgent, subscribe } from '../support/service.js';
import { blockWith, readersFolder, shell } from './manual.js';

const PAGE = 'docs/getting-started.md';

/** A page's agent on a free port. It finds no recorder program, so it never opens a real microphone. */
async function runAgentOf(page: string, changes: object = {}) {
  const folder = readersFolder(page);
  const port = await freePort();
  const settings = { ...parse(blockWith(page, 'consoles:')), embeddedBroker: { port }, ...changes };
  startAgent(folder, settings, { PATH: folder, MIDWATCH_MODEL_DIR: folder });
  const subscriber = await subscribe(`mqtt://127.0.0.1:${port}`);
  const publishAsIn = async (source: string, words: string) => {
    const args = (await shell(blockWith(source, words), folder)).stdout.split('\n');
    const [topic, message] = ['-t', '-m'].map((flag) => args[args.indexOf(flag) + 1]);
    await subscriber.client.publishAsync(topic, message, { qos: 1 });
  };
  return { ...subscriber, publishAsIn };
}

describe('getting started', () => {
  it('has a config and a roster that pass the check', async () => {
    const { code, stdout } = await shell('midwatch check -c agent.yaml', readersFolder(PAGE));
    expect([code, stdout]).toEqual([0, expect.stringContaining('no problems found')]);
  });

  it('scores the voice of the recording after three minutes, and calls nothing normal without a roster', async () => {
    const command = `${blockWith(PAGE, 'midwatch replay').trim()} --format json`;
    const estimates = jsonLines((await shell(command, readersFolder(PAGE))).stdout)
      .filter(({ topic }) => topic.endsWith('/estimate'))
      .map(({ payload }) => payload);
    const firstScored = estimates.find(({ voiceState }) => voiceState === 'scoring');
    expect(Math.round((Date.parse(firstScored.time) - Date.parse(estimates[0].time)) / 60_000)).toBe(3);
    expect(new Set(estimates.map(({ quality }) => quality))).toEqual(new Set(['uncertain']));
    expect(estimates.map(({ level }) => level)).not.toContain('normal');
  });

  it('serves its pages, alarms without a microphone, goes on estimating, and obeys the commands shown', async () => {
    const port = await freePort();
    const agent = await runAgentOf(PAGE, { web: { port }, alarms: { faultDelay: '1s' } });
    const feedIs = (wanted: string) =>
      agent.next('/desk-1/alarms', ({ alarms }) =>
        alarms.some(({ alarm, state }) => alarm === 'feed/desk-1' && state === wanted),
      );
    await feedIs('unacknowledged');
    await Promise.all([feedIs('acknowledged'), agent.publishAsIn(PAGE, 'acknowledge\\"')]);

    const [reply, estimate] = await Promise.all([
      agent.next('/desk-1/reply', ({ action }) => action === 'sign-in'),
      agent.next('/desk-1/estimate'),
      agent.publishAsIn('docs/mqtt.md', 'sign-in'),
    ]);
    expect(reply.accepted).toBe(true);
    expect(estimate).toMatchObject({ operator: 'op-17', kss: expect.any(Number) });
    expect(Date.parse(estimate.validUntil) - Date.parse(estimate.time)).toBe(90_000);

    for (const path of ['/', '/operator']) {
      const { status, headers } = await fetch(`http://127.0.0.1:${port}${path}`);
      expect([status, headers.get('content-type')]).toEqual([200, expect.stringContaining('text/html')]);
    }
  });
});
