import { expect, test } from 'vitest';
import { at, firstNight, openSite } from '../../support/desk.js';
import { syntheticSpeech } from '../../support/synthetic-speech.js';

const audio = { type: 'folder', path: 'calls', sideFiles: 'trunk-recorder' };
const open = (ownRadios?: number[]) =>
  openSite(
    {
      operators: [
        { id: 'op-17', voice: true, radioIds: ownRadios },
        { id: 'op-18', voice: true, radioIds: [718] },
      ],
      consoles: [{ id: 'desk-1', operator: 'op-17', audio }],
    },
    { 'roster.csv': firstNight() },
  );
const samples = syntheticSpeech({ seconds: 12 });

test.each([
  ["the operator's radio", 'op-17', true],
  ["the console's radio", undefined, true],
  ["a colleague's radio", 'op-18', false],
])('speech from %s (%s) is scored, and is overtime: %s', async (_, operator, counts) => {
  const { desk } = await open([717]);
  const transmit = (time: string) => {
    desk.tick(time);
    for (const [part, half] of [samples.subarray(0, 96_000), samples.subarray(96_000)].entries()) {
      desk.audio({ kind: 'audio', startMs: at(time) + 6000 * part, afterGap: part === 0, samples: half, operator });
    }
    desk.audio({ kind: 'idle' });
  };
  transmit('05 05:50');
  expect(desk.estimate('05 05:52').voiceWindows > 0).toBe(counts);
  transmit('05 06:20');
  desk.tick('05 06:21');
  expect(desk.estimate('05 06:40').operator).toBe(counts ? 'op-17' : null);
});

test('an operator with no radio id is shown as unheard', async () => {
  const { desk } = await open();
  expect(desk.estimate('05 02:00').reasons).toContain('no radio id');
});
