import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt, { type MqttClient } from 'mqtt';
import type { Addresses } from '../../agent.js';
import { InputError } from '../../errors.js';
import { downloadModel } from '../../inference/install.js';
import { modelFolder } from '../../inference/model-folder.js';
import { progressPrinter } from '../../inference/progress.js';
import { createLogger } from '../../log.js';
import { consoleTopic } from '../../messages/topics.js';
import { openAccounts } from '../../store/accounts/accounts.js';
import { type AgentParts, replay } from '../replay/replay.js';
import { learnFromSimulatedHistory } from './demo-history.js';
import { MessagePrinter } from './message-printer.js';
import { nightShift, SHIFT_MS } from './night-shift.js';
import { simulatePastWeek } from './past-week.js';
import { HEARD, roomConfig, roomRecordings, START_MS } from './room.js';

const USUAL_PORTS = { broker: 1883, web: 8480 };
const SHORTEST_SLEEP_MS = 20;
const BANNER =
  'Demo with a made-up roster, a simulated past week and synthetic speech. It says nothing about accuracy.';

const INTRODUCTION = `
Midwatch demo: a control room with four desks, from 18:00 to 06:00, through the real pipeline.
The roster is made up and ${HEARD.operator}'s speech is SYNTHETIC: a text-to-speech voice, slowed on purpose late in the shift.
A voice model first learns from a SYNTHETIC history of 60 shifts, made from those same calls.
The week before, in the board's Report and on its charts, is SIMULATED.
This shows that the pipeline responds to such a change. It says nothing about accuracy on real fatigue.
`;

const LEGEND = `KSS is the Karolinska Sleepiness Scale, 1 (alert) to 9 (fighting sleep), with its 80% interval.
"index" is how far the synthetic voice's embedding and markers have moved the sleepy way, and "adds" is what that adds.
"model" is what the learned model adds. The larger of the two counts, and only the model's can alarm.
`;

const ENDING = `
The demo has ended, and its pages and broker have stopped. For more time to look: npm run demo -- --over 20m`;

/** Plays a night over `playMs`, serves its board, and prints what an MQTT subscriber receives. */
export async function runDemo(playMs: number, signal: AbortSignal): Promise<void> {
  const stateDir = await mkdtemp(join(tmpdir(), 'midwatch-demo-'));
  const config = roomConfig({
    stateDir,
    brokerPort: await freePort(USUAL_PORTS.broker),
    webPort: await freePort(USUAL_PORTS.web),
  });
  const printer = new MessagePrinter();
  let subscriber: MqttClient | undefined;
  let beganMs = 0;

  const onStart = async ({ brokerUrl, boardUrl }: Addresses, agent: AgentParts): Promise<void> => {
    console.log(INTRODUCTION);
    await learnFromSimulatedHistory(
      { ...agent.retraining, database: agent.database },
      HEARD.operator,
      nightShift(HEARD.console, START_MS),
      async (samples) => {
        const result = await agent.embed(samples);
        return typeof result === 'string' ? null : result;
      },
    );
    console.log(`${agent.parts.learning.statuses()[0]?.summary}\n`);
    const pin = String(randomInt(100_000, 1_000_000));
    await openAccounts(config).add('operator', HEARD.operator, pin);
    const own = ['estimate', 'forecast', 'health'].map((kind) => consoleTopic(config.site.id, HEARD.console, kind));
    subscriber = await mqtt.connectAsync(brokerUrl, { reconnectPeriod: 0 });
    subscriber.on('message', (topic, payload) => printer.print(topic, JSON.parse(payload.toString())));
    await subscriber.subscribeAsync([...own, consoleTopic(config.site.id, '+', 'alarm')], { qos: 1 });
    console.log(`  Supervisor's board: ${boardUrl}   (for more time to look: npm run demo -- --over 20m)`);
    console.log(`  Operator's page:    ${boardUrl}/operator   (sign in as ${HEARD.operator} with the PIN ${pin})`);
    console.log(`  Broker:             ${brokerUrl}, topics ${consoleTopic(config.site.id, '+', '#')}\n`);
    console.log(`Below is what a subscriber receives for ${HEARD.console}, with every desk's alarms.\n${LEGEND}`);
    beganMs = performance.now();
  };
  const afterStep = async (timeMs: number): Promise<void> => {
    const earlyMs = beganMs + (playMs * (timeMs - START_MS)) / SHIFT_MS - performance.now();
    if (earlyMs > SHORTEST_SLEEP_MS) await sleep(earlyMs);
  };

  try {
    const connected = { banner: BANNER, simulated: true, onStart };
    await replay(config, roomRecordings(), {
      log: createLogger('error'),
      signal,
      prepare: simulatePastWeek,
      afterStep,
      connected,
    });
    printer.finish();
  } finally {
    subscriber?.end(true);
    await rm(stateDir, { recursive: true });
  }
  console.error(ENDING);
}

export async function fetchModelIfPossible(): Promise<void> {
  try {
    await downloadModel(modelFolder(), progressPrinter());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.log(`${error.message}\nThe demo goes on without the voice model, from the schedule and the voice markers.`);
  }
}

/** `wanted`, or else any that is free. */
async function freePort(wanted: number): Promise<number> {
  const server = createServer();
  try {
    await once(server.listen(wanted, '127.0.0.1'), 'listening');
  } catch (error) {
    if (wanted === 0) throw error;
    return freePort(0);
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
