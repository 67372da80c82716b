// A recorder's folder that is full of calls which have been heard, and then gets a new one every 10 s.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeConfig } from '../../dist/config/load-config.js';
import { CallStore } from '../../dist/store/call-store.js';
import { Database } from '../../dist/store/database.js';
import { folderSource } from '../../dist/streams/sources/folder.js';
import { printTable, rounded, withCpuMs } from './figures.mjs';
import { wavOf } from './speech.mjs';

const CALLS = 2000;
const NEW_CALL_EVERY_MS = 10_000;

export async function measure({ seconds, scratch }) {
  const path = join(scratch, 'calls');
  mkdirSync(path);
  let [written, heard] = [0, 0];
  const writeCall = () => {
    const samples = Float32Array.from({ length: 1600 }, () => 0.1 * Math.random());
    writeFileSync(join(path, `call-${written++}.wav`), wavOf(samples));
  };
  while (written < CALLS) writeCall();

  const { consoles } = makeConfig({
    site: { id: 'bench', timezone: 'UTC' },
    consoles: [{ id: 'desk', audio: { type: 'folder', path } }],
  });
  const database = Database.open(join(scratch, 'state'));
  const store = new CallStore(database, 'desk');
  const feed = folderSource({ ...consoles[0].audio, timezone: 'UTC', store, settled: async () => {} }).subscribe(
    ({ afterGap }) => (heard += Number(afterGap ?? 0)),
  );
  while (heard < CALLS) await sleep(1000);

  const secondsAMinute = async () =>
    rounded((0.06 * (await withCpuMs(() => sleep(1000 * seconds))).cpuMs) / seconds, 2);
  const quiet = await secondsAMinute();
  const recorder = setInterval(writeCall, NEW_CALL_EVERY_MS);
  const busy = await secondsAMinute();
  clearInterval(recorder);
  feed.unsubscribe();
  database.close();
  printTable(`A folder of ${CALLS} calls, s of CPU a minute`, { 'nothing new': quiet, 'a call every 10 s': busy });
}
