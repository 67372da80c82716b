// Runs in FUXA's server. FUXA's own MQTT tags cannot do this job: they take no wildcard, keep a key's last value when it
// turns null, and retain whatever they write. So this opens a connection of its own, with the settings of that one.

const BROKER = 'Midwatch broker';
const RECONNECT_MS = 2000;

/** `fuxa` loads a module as FUXA itself would. */
async function brokerSettings(fuxa) {
  const { project, settings } = fuxa('./runtime');
  const { id, property } = project.getDevice(BROKER);
  const saved = await project.getDeviceProperty({ query: 'security', name: id });
  const { uid, pwd, caCert, cert, pkey } = JSON.parse(saved?.value ?? 'null') ?? {};
  const read = (name) =>
    name && fuxa('fs').readFileSync(fuxa('path').join(settings.appDir, '_certificates', name), 'utf8');
  const login = { username: uid, password: pwd, ca: read(caCert), cert: read(cert), key: read(pkey) };
  return { url: property.address, ...Object.fromEntries(Object.entries(login).filter(([, value]) => value)) };
}

/** Call it again and again with the same `held`: it connects anew when the settings have changed. */
export async function stayConnected(fuxa, held, topics) {
  const { url, ...login } = await brokerSettings(fuxa);
  const settings = JSON.stringify([url, login]);
  if (held.settings === settings) return;
  const { state } = held;
  held.client?.removeAllListeners('close').end(true);
  state.setConnected(false);
  const client = fuxa('mqtt').connect(url, {
    ...login,
    keepalive: 20,
    reconnectPeriod: RECONNECT_MS,
    resubscribe: false,
  });
  Object.assign(held, { client, settings });
  client.on('connect', () => {
    state.setConnected(true);
    client.subscribe(topics, { qos: 1 });
  });
  client.on('close', () => state.setConnected(false));
  client.on('error', ({ message }) => {
    if (held.problem !== message) fuxa('./runtime').logger.error(`${BROKER}: ${message}`);
    held.problem = message;
  });
  client.on('message', (topic, payload, { retain }) => state.hear(topic, payload.toString(), retain, Date.now()));
}
