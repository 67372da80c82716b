// Tries the shipped project in a real FUXA. Needs Mosquitto and Chromium; VERBOSE=1 shows their logs.
// Usage: node bench/fuxa.mjs FOLDER [PICTURES], after `npm install @frangoteam/fuxa` in FOLDER.
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { answers, shipped, tryScreen } from './scada-trial.mjs';

const fuxa = resolve(process.argv[2], 'node_modules/@frangoteam/fuxa');

await tryScreen(async ({ folder, write, start, port, brokerPort, login }) => {
  mkdirSync(join(folder, '_appdata'));
  const defaults = JSON.stringify(join(fuxa, 'settings.default.js'));
  write('_appdata/settings.js', `module.exports = { ...require(${defaults}), uiHost: '127.0.0.1' }`);
  const child = start(process.execPath, join(fuxa, 'main.js'), '--userDir', folder, '--port', `${port}`);
  const url = `http://127.0.0.1:${port}/`;
  await answers(`${url}api/project`);

  // The calls that FUXA's editor makes to open a project, and to save a connection's login.
  const post = async (path, body) => {
    const headers = { 'content-type': 'application/json' };
    const answer = await fetch(`${url}api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!answer.ok) throw new Error(`FUXA refused ${path}: ${await answer.text()}`);
  };
  const project = shipped('fuxa/project.json');
  project.devices.d_midwatch.property.address = `mqtt://127.0.0.1:${brokerPort}`;
  await post('project', project);
  await post('device', {
    params: { query: 'security', name: 'd_midwatch', value: { uid: login.username, pwd: login.password } },
  });
  return { child, url };
}, process.argv[3]);
