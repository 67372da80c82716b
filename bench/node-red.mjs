// Tries the shipped flow in a real Node-RED. Needs Mosquitto and Chromium; VERBOSE=1 shows their logs.
// Usage: node bench/node-red.mjs FOLDER [PICTURES], after `npm install node-red@4 @flowfuse/node-red-dashboard` in FOLDER.
import { join, resolve } from 'node:path';
import { answers, shipped, tryScreen } from './scada-trial.mjs';

const modules = resolve(process.argv[2], 'node_modules');

await tryScreen(async ({ folder, write, start, port, brokerPort, login }) => {
  const flow = shipped('node-red/flow.json');
  const broker = flow.find(({ type }) => type === 'mqtt-broker');
  broker.port = `${brokerPort}`;
  write('flow_cred.json', JSON.stringify({ [broker.id]: { user: login.username, password: login.password } }));
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    httpAdminRoot: false,
    credentialSecret: false,
    nodesDir: join(modules, '@flowfuse'),
    telemetry: { enabled: false, updateNotification: false },
  };
  const files = [
    write('settings.js', `module.exports = ${JSON.stringify(settings)}`),
    write('flow.json', JSON.stringify(flow)),
  ];
  const child = start(process.execPath, join(modules, 'node-red/red.js'), '-u', folder, '-s', ...files);
  const url = `http://127.0.0.1:${port}/dashboard/midwatch`;
  await answers(url);
  return { child, url };
}, process.argv[3]);
